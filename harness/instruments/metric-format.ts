import { formatBytes, formatMs, formatNumber } from '../model/format.js';
import { metricInfo } from './metrics.js';

/** A value with its metric's unit. */
export function formatValue(metric: string, value: number): string {
  const unit = metricInfo(metric)?.unit;
  if (unit === 'ms') return formatMs(value);
  return unit === 'bytes' ? formatBytes(value) : formatNumber(value);
}

/** "1 → 100", with exact figures where rounding would make the two look alike. */
export function formatChange(metric: string, base: number, head: number): string {
  const [from, to] = [formatValue(metric, base), formatValue(metric, head)];
  return from === to && base !== head ? `${base} → ${head}` : `${from} → ${to}`;
}
