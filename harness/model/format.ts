const numberFormat = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat('en-US', options);
const TWO_DECIMALS = numberFormat({ maximumFractionDigits: 2 });
const THREE_DIGITS = numberFormat({ maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  // Adding zero turns -0 into 0.
  const size = Math.abs(value);
  return (size < 1 ? THREE_DIGITS : TWO_DECIMALS).format((size < 10_000 ? value : Math.round(value)) + 0);
}

/** A number to `digits` significant digits, or to its units if those are more. */
export function formatDigits(value: number, digits: number): string {
  const whole = Math.abs(value).toFixed(0).length;
  return numberFormat({ maximumSignificantDigits: Math.min(21, Math.max(digits, whole)) }).format(value + 0);
}

export function formatBytes(bytes: number): string {
  const size = Math.abs(bytes);
  // A mean over frames can be a fraction. It is shown whole, and never as nothing.
  if (size < 100_000) return `${formatNumber(Math.round(bytes) || Math.sign(bytes))} B`;
  return size < 1e6 ? `${THREE_DIGITS.format(bytes / 1e3)} kB` : `${THREE_DIGITS.format(bytes / 1e6)} MB`;
}

/** Times are always in milliseconds, so that two of them compare at a glance. */
export function formatMs(ms: number): string {
  return `${THREE_DIGITS.format(ms)} ms`;
}

/** A ratio as a signed percentage: 1.29 is "+29%". */
export function formatRatio(ratio: number): string {
  const percent = (ratio - 1) * 100;
  return `${percent < 0 ? '-' : '+'}${Math.abs(percent).toFixed(Math.abs(percent) < 10 ? 1 : 0)}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}
