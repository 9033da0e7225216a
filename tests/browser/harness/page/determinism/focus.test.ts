import { expect, test } from 'vitest';
import { inProcess } from '../../../../support/in-process.js';
import { casesOf, leanConfig, PAINTER, pageScript } from '../../../../support/pages.js';
import { createProject } from '../../../../support/project.js';

/** Left to the browser, one load in three starts without it. */
const LOADS = 8;

test('a page has the focus from its first line, in every load', async () => {
  const targets = Array.from({ length: LOADS }, (_, index) => ({ target: 'index.html', name: `load-${index}` }));
  const project = inProcess(
    createProject({
      'painter.js': PAINTER,
      'index.html':
        '<script>window.hadFocus = document.hasFocus()</script><script type="module" src="game.js"></script>',
      'game.js': pageScript('loop(() => paint(hadFocus ? 2 : 1));'),
      'framegate.config.js': leanConfig(`targets: ${JSON.stringify(targets)}`),
    }),
  );
  await project.framegate('run', '--counts-only', '--no-cache');
  const draws = Object.values(casesOf(project)).map(({ error, head }) => error ?? head.metrics['frame.draws']);
  expect(draws).toEqual(Array(LOADS).fill(2));
});
