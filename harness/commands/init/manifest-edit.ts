/** The offsets of an object's braces. */
type Span = { open: number; close: number };

/** The top-level object of a JSON text, and the object under its key `name`. */
function findObjects(json: string, name: string): { top: Span; member?: Span } {
  const opens: { at: number; key?: string }[] = [];
  let key: string | undefined;
  let member: Span | undefined;
  for (const { 0: token, index } of json.matchAll(/"(?:\\.|[^"\\])*"|[{}]/g)) {
    if (token === '{') opens.push({ at: index, key });
    else if (token !== '}') key = JSON.parse(token);
    else {
      const opened = opens.pop();
      if (opens.length === 1 && opened?.key === name) member = { open: opened.at, close: index };
    }
  }
  return { top: { open: json.indexOf('{'), close: json.lastIndexOf('}') }, member };
}

/** Adds a script to the text of a valid package.json, and leaves every other character as it was. */
export function withScript(json: string, name: string, command: string): string {
  const { top, member } = findObjects(json, 'scripts');
  const inside = ({ open, close }: Span) => json.slice(open + 1, close);
  const spaceOf = (span: Span) => (inside(span).trim() ? /^\s*/.exec(inside(span))?.[0] : undefined);
  const outer = spaceOf(top) ?? '\n  ';
  const inner = outer + (/\n([ \t]*)$/.exec(outer)?.[1] ?? '');
  const append = (span: Span, entry: string, before: string, after: string) => {
    const content = inside(span).trimEnd();
    const head = json.slice(0, span.open + 1);
    return content
      ? `${head}${content},${spaceOf(span)}${entry}${json.slice(head.length + content.length)}`
      : `${head}${before}${entry}${after}${json.slice(span.close)}`;
  };
  const script = `${JSON.stringify(name)}: ${JSON.stringify(command)}`;
  return member
    ? append(member, script, inner, outer)
    : append(top, `"scripts": {${inner}${script}${outer}}`, outer, '\n');
}
