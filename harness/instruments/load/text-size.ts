const MAP_LINK = /(?:\/\/|\/\*)[#@] sourceMappingURL=(?:data:[\w/;=-]+,[\w+/=%.~-]+|[^\s"'`<*]+)(?: ?\*\/)?/g;
/** esbuild heads each module with its path, which depends on where the packages are installed. */
const MODULE_HEADING = /^ *\/\/ .*\n/gm;

/** The bytes of a text, less its source maps and what differs between checkouts of one commit. */
export function textSize(body: Uint8Array, { isOwnBundle }: { isOwnBundle: boolean }): number {
  // One character a byte, whatever the encoding.
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString('latin1');
  const text = bytes.replace(MAP_LINK, '').replaceAll('\r\n', '\n');
  return (isOwnBundle ? text.replace(MODULE_HEADING, '') : text).length;
}
