import type { Command, Option } from 'commander';
import { group } from 'd3-array';
import { createProgram } from '../../harness/cli/program.js';
import { code, page, table } from './markdown.js';

/** Help is plain text, in which Markdown would take `<out>` for a tag and `*` for emphasis. */
const CODE_IN_HELP = /`.*?`|(<\w+>|\*\.|--)[\w./-]*\w|<\w+>/g;
const marked = (text: string) => text.replace(CODE_IN_HELP, (word) => code(word.replaceAll('`', '')));
const sentence = (text: string) => marked(text).replace(/^./, (first) => first.toUpperCase());

function flagRow({ flags, description, mandatory, argChoices, defaultValue }: Option): string[] {
  const choices = argChoices ? `: ${argChoices.map(code).join(' or ')}` : '';
  const usual = defaultValue === undefined ? '' : ` (default: ${defaultValue})`;
  return [code(flags), `${sentence(description)}${choices}${usual}${mandatory ? ' (required)' : ''}`];
}

const flagsOf = (command: Command) => command.options.filter(({ hidden }) => !hidden);
const isSame = (a: Option, b: Option) => a.flags === b.flags && a.description === b.description;
const flagTable = (rows: string[][]) => (rows.length > 0 ? table(['Argument', 'Meaning'], rows) : '');

/** What a command's help says between its flags and its examples. */
function remarksOf(command: Command): string {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return marked(help.slice(command.helpInformation().length, help.indexOf('Examples:')).trim());
}

function commandSection(command: Command, ownFlags: Option[]): string[] {
  const args = command.registeredArguments.map((each) => [code(each.name()), sentence(each.description)]);
  return [
    `## ${command.name()}`,
    `${sentence(command.description())}.`,
    flagTable([...args, ...ownFlags.map(flagRow)]),
    remarksOf(command),
  ];
}

export function cliPage(): string {
  const program = createProgram();
  const { commands } = program;
  const takers = (flag: Option) => commands.filter((command) => flagsOf(command).some((each) => isSame(each, flag)));
  const ownFlags = (command: Command) => flagsOf(command).filter((flag) => takers(flag).length === 1);
  const shared = commands.flatMap((command) =>
    flagsOf(command).filter((flag) => takers(flag).length > 1 && takers(flag)[0] === command),
  );
  const namesOf = (some: Command[]) => some.map((command) => code(command.name())).join(', ');
  const byTakers = group(shared, (flag) => namesOf(takers(flag)));
  return page('Commands', [
    'Commands take their own flags and the [shared ones](#shared-flags). `framegate COMMAND --help` adds examples.',
    remarksOf(program),
    ...commands.flatMap((command) => commandSection(command, ownFlags(command))),
    '## Shared flags',
    ...[...byTakers].flatMap(([names, flags]) => [`For ${names}:`, flagTable(flags.map(flagRow))]),
  ]);
}
