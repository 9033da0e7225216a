type Lifetime = 'localStorage' | 'sessionStorage';

/** A sandboxed frame has no storage, and throws at the first touch. The values then last as long as the page. */
const values = new Map<string, string>();

export function remember(lifetime: Lifetime, key: string, value: string): void {
  values.set(key, value);
  try {
    window[lifetime].setItem(`framegate ${key}`, value);
  } catch {}
}

export function recall(lifetime: Lifetime, key: string): string | null {
  try {
    return values.get(key) ?? window[lifetime].getItem(`framegate ${key}`);
  } catch {
    return null;
  }
}
