import { expect, test } from 'vitest';
import { inProcess } from '../../../support/in-process.js';
import { casesOf, leanConfig, PAINTER } from '../../../support/pages.js';
import { createRepository } from '../../../support/repository.js';

/** The files of a built Storybook. Each story is source with `draw(count)` at hand. */
function storybook(stories) {
  const entries = Object.keys(stories).map((id) => [id, { id, title: 'Shop', name: id, type: 'story' }]);
  return {
    'site/index.html': '<p>The sidebar',
    'site/index.json': JSON.stringify({
      v: 5,
      entries: Object.fromEntries([...entries, ['docs', { id: 'docs', type: 'docs' }]]),
    }),
    'site/painter.js': PAINTER,
    'site/iframe.html': '<body><script type="module" src="./preview.js"></script>',
    'site/preview.js': `import { addCanvas, loop, painter } from './painter.js';
      const draw = (count) => { const { paint } = painter(addCanvas()); loop(() => paint(count)); };
      ({ ${Object.entries(stories).map(([id, body]) => `${id}() { ${body} }`)} })[new URLSearchParams(location.search).get('id')]();`,
  };
}
const verdicts = (project) =>
  Object.fromEntries(project.result().cases.map(({ params, verdict }) => [params.story, verdict]));

test('each story that draws is a case, and one that draws nothing is left out unless it drew before', async () => {
  const button = `document.body.insertAdjacentHTML('beforeend', '<img src="missing.png">')`;
  const project = inProcess(
    createRepository({
      'framegate.config.js': leanConfig(`gate: 'counts', targets: [{ target: 'site', stories: true }]`),
      ...storybook({ crate: 'draw(1)', late: 'setTimeout(() => draw(1), 1000)', button }),
    }),
  );
  const { status, stdout } = await project.framegate('run', '--update', '--counts-only');
  expect([status, Object.keys(casesOf(project))], stdout).toEqual([0, ['site/story=crate', 'site/story=late']]);
  expect(stdout).toContain('Left out a story that draws nothing: button.');

  const lacking = `painter(addCanvas()); fetch('missing.glb').then(({ ok }) => ok && draw(1))`;
  project.write(
    storybook({ crate: 'draw(2)', late: 'throw new Error("Gone")', added: 'draw(1)', thrown: 'null.a', lacking }),
  );
  await project.framegate('compare', '--base', 'main', '--counts-only');
  expect(verdicts(project)).toEqual({ crate: 'fail', late: 'error', added: 'new', thrown: 'error', lacking: 'error' });
});
