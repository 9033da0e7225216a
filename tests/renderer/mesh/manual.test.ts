import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { fixturePage } from '../../support/fixture-page.js';

const fixture = fixturePage(new URL('./recorder.ts', import.meta.url));
const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

test.each(['mesh', 'particles'])('the example in docs/systems/%s.md draws blue at the centre', async (system) => {
  const [, contents] = readFileSync(inRepository(`docs/systems/${system}.md`), 'utf8').match(/```js\n(.*?)```/s);
  const alias = { [`framegate/renderer/${system}`]: inRepository(`renderer/${system}/index.ts`) };
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: inRepository('') },
    alias,
    bundle: true,
    write: false,
  });

  await fixture.reload();
  await fixture.page.setContent('<canvas width="33" height="33"></canvas>');
  await fixture.page.addScriptTag({ content: outputFiles[0].text });
  const color = await fixture.page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return globalThis.fixture.pixelAt(document.querySelector('canvas').getContext('webgl2'), 16, 16);
  });
  expect(color).toBe('blue');
  expect(fixture.logs.filter((line) => !line.includes('ReadPixels'))).toEqual([]);
});
