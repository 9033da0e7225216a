import { CALLS_AND_PICTURE } from './pages.js';
import { createProject } from './project.js';

/** A project with a copy of the renderer systems and their scenarios, to break. */
export function copyOfSystems() {
  const config = `export default ${JSON.stringify({ instruments: CALLS_AND_PICTURE })};`;
  return createProject({ 'framegate.config.ts': config }).copy('renderer', 'scenarios').linkModules();
}

/** Counts the cases that match a filter. With no baselines, only the scenarios' own expectations can fail. */
export async function gate(project, target, ...filters) {
  const flags = filters.flatMap((filter) => ['--filter', filter]);
  const { status } = await project.framegate('run', target, '--counts-only', ...flags);
  const { cases } = project.result();
  const failing = cases.flatMap(({ findings }) => findings.filter(({ fails }) => fails));
  return {
    status,
    cases,
    failing,
    errors: cases.flatMap(({ error }) => error ?? []),
    failed: [...new Set(failing.map(({ metric, kind }) => metric ?? kind))].sort(),
    values: (metric) => Object.fromEntries(cases.map(({ id, head }) => [id, head?.metrics[metric]])),
  };
}
