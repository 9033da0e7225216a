import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../../support/project.js';

test("the manual's example does what its comments say", () => {
  const manual = readFileSync(join(REPOSITORY, 'docs/systems/shared-graph.md'), 'utf8');
  const [, example] = manual.match(/```ts\n(.*?)```/s);
  const { outputFiles } = buildSync({
    stdin: { contents: `${example}\nexport { red, blue };`, loader: 'ts', resolveDir: REPOSITORY },
    alias: { 'framegate/renderer/shared-graph': join(REPOSITORY, 'renderer/shared-graph/index.ts') },
    bundle: true,
    globalName: 'example',
    write: false,
  });
  const { red, blue } = new Function(`${outputFiles[0].text}; return example;`)();
  expect([red.leaves.tint.getHex(), blue.leaves.tint.getHex()]).toEqual([0xff0000, 0x0000ff]);
  expect(blue.clone().colorNode).toBe(blue.colorNode);
  expect(red.colorNode).not.toBe(blue.colorNode);
});
