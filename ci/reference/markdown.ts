export const code = (text: string) => `\`${text}\``;

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

export function page(title: string, blocks: string[]): string {
  return `${['<!-- Made by `npm run docs`. -->', `# ${title}`, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}
