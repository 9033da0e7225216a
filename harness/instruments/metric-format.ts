import { formatBytes, formatDigits, formatMs, formatNumber } from '../model/format.js';
import { metricInfo } from './metrics.js';

const SUFFIXES = { count: '', bytes: ' B', ms: ' ms' };
/** This many digits tell any two numbers apart. */
const MOST_DIGITS = 17;

/** A value with its metric's unit. */
export function formatValue(metric: string, value: number): string {
  const unit = metricInfo(metric)?.unit;
  if (unit === 'ms') return formatMs(value);
  return unit === 'bytes' ? formatBytes(value) : formatNumber(value);
}

/** "1 → 100", with as many more digits as it takes where rounding would make the two look alike. */
export function formatChange(metric: string, base: number, head: number): string {
  let [from, to] = [formatValue(metric, base), formatValue(metric, head)];
  const suffix = SUFFIXES[metricInfo(metric)?.unit ?? 'count'];
  for (let digits = 3; from === to && base !== head && digits <= MOST_DIGITS; digits++) {
    [from, to] = [formatDigits(base, digits) + suffix, formatDigits(head, digits) + suffix];
  }
  return `${from} → ${to}`;
}
