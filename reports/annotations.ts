import type { Case, Finding, Run } from '../harness/model/result.js';
import { caseErrors, nameCases, remarks } from './digest.js';
import { repositoryPath } from './links.js';
import { clip, describeFinding, plainLine } from './wording.js';

/** GitHub shows this many annotations of each level for one step. */
const MOST_PER_LEVEL = 10;

const escapeData = (text: string) => text.split('\n').map(plainLine).join('\n').replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => plainLine(text).replace(/[%:,]/g, encodeURIComponent);

function command(level: string, properties: Record<string, string | number>, message: string): string {
  const list = Object.entries(properties).map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${level} ${list.join(',')}::${escapeData(clip(message, 4000))}\n`;
}

/** The line that a reviewer can change: where the objects were added, else the nearest call in the repository. */
function blamedLine(run: Run, { objects = [], sites = [] }: Finding): { file: string; line: number } | undefined {
  const ownSites = sites.map((site) => (site.via ? undefined : site));
  const candidates = [ownSites[0], objects[0]?.site, ...sites.map((site) => site.via ?? site)];
  for (const candidate of candidates) {
    const file = candidate && repositoryPath(run.commit, candidate.file);
    if (file) return { file, line: candidate.line };
  }
  return undefined;
}

/** GitHub Actions workflow commands, worst first, which put each finding on its source line. */
export function annotations(run: Run): string {
  const title = (cases: Case[]) => `framegate: ${clip(nameCases(cases), 200)}`;
  const ofRole = (role: 'failure' | 'accepted', level: string) =>
    remarks(run.cases, role).flatMap(({ findings, cases }) =>
      findings.map((finding) =>
        command(level, { ...blamedLine(run, finding), title: title(cases) }, describeFinding(finding, cases[0])),
      ),
    );
  const errors = [
    ...(run.error === undefined ? [] : [command('error', { title: 'framegate could not measure' }, run.error)]),
    ...caseErrors(run.cases).map(({ text, cases }) => command('error', { title: title(cases) }, text)),
    ...ofRole('failure', 'error'),
  ];
  return [errors, ofRole('accepted', 'warning')].flatMap((level) => level.slice(0, MOST_PER_LEVEL)).join('');
}
