/** What can follow "://" in a URL that the browser has normalised, short of the pattern language's own signs. */
const AUTHORITY = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!$&'()+,;=%:@[]/"];

/**
 * Wildcard patterns that match every http(s) URL but those of `origin`. The DevTools protocol has no "except", so
 * there is one for each way in which a URL can first differ. The page's own requests then never wait on Node.
 */
export function foreignPatterns(origin: string): string[] {
  const { protocol, host } = new URL(origin);
  const own = `${host}/`;
  return [
    protocol === 'http:' ? 'https://*' : 'http://*',
    ...[...own].flatMap((expected, index) =>
      AUTHORITY.filter((each) => each !== expected).map((each) => `${protocol}//${own.slice(0, index)}${each}*`),
    ),
  ];
}
