import { applyEdits, format, modify } from 'jsonc-parser';

/** Adds a script to the text of a valid package.json, and leaves every other character as it was. */
export function withScript(json: string, name: string, command: string): string {
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? '  ';
  const style = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  // Given the style, `modify` would lay out the line before the new one again too.
  const edits = modify(json, ['scripts', name], command, {});
  const added = applyEdits(json, edits);
  const layout = edits.flatMap(({ offset, content }) => {
    const closesAtOnce = added[offset + content.length] === '}';
    return format(added, { offset: offset - 1, length: content.length + (closesAtOnce ? 2 : 1) }, style);
  });
  return applyEdits(added, layout);
}
