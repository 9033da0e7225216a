import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { fixturePage } from '../../support/fixture-page.js';
import { gltfServer } from './gltf-server.js';

const fixture = fixturePage(new URL('./pixels.ts', import.meta.url));
const publish = gltfServer();
const resolveDir = fileURLToPath(new URL('../../..', import.meta.url));

test("the manual's example does what its comments say", async () => {
  const [, example] = readFileSync(`${resolveDir}docs/systems/templates.md`, 'utf8').match(/```js\n(.*?)```/s);
  const { outputFiles } = await build({
    stdin: { contents: `${example}\nexport { scene, robot };`, resolveDir },
    alias: { 'framegate/renderer/templates': './renderer/templates/index.ts' },
    absWorkingDir: resolveDir,
    bundle: true,
    format: 'esm',
    write: false,
  });
  const script = outputFiles[0].text.replace('robot.glb', await publish('LINEAR keys', 'glb'));

  const seen = await fixture.page.evaluate(async (script) => {
    const load = new Function('url', 'return import(url)');
    const { scene, robot } = await load(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    scene.updateMatrixWorld();
    const draws = scene.getObjectsByProperty('isInstancedMesh', true).map(({ count }) => count);
    return { draws, height: robot.objects[0].position.y };
  }, script);
  expect(seen.draws).toEqual([200, 3]);
  // The keys take it from -1 at 0.2 s to 1 at 0.7 s.
  expect(seen.height).toBeCloseTo(-1 + 4 * (0.2 + 1 / 60));
});
