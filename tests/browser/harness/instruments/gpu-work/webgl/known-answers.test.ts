import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { fixturePage } from '../../../../../support/fixture-page.js';

const client = fileURLToPath(new URL('./shader-client.js', import.meta.url));
const page = fixturePage(new URL('./scenes.js', import.meta.url), {
  plugins: [
    { name: 'client', setup: (build) => build.onResolve({ filter: /shader-client/ }, () => ({ path: client })) },
  ],
});
const restart = async (options = {}) => {
  await page.reload();
  await page.call('start', options);
};

const METERED = ['frame.fragments', 'frame.targetBytes', 'frame.shaderOps', 'frame.sampledBytes'];
const ALL = 16 * 16;
/** Each scene's fragments, and how many `sin`s its shaders run. */
const BOTH = [
  ['layers', 3 * ALL, 3 * ALL],
  ['front to back', ALL, ALL],
  ['back to front, and again after a clear', 4 * ALL, 4 * ALL],
  ['a draw that hides itself', ALL, ALL],
  ['a target without depth', 2 * ALL, 2 * ALL],
  ['scissor and viewport', 64 + 8, 64 + 8],
  ['stencil', 4, 4],
  ['a loop that each pixel leaves at its own time', ALL, 16 * ((16 * 17) / 2)],
  ['branches, by vector width', ALL, 64 * 3 + 64 * 2 + 64 + 16],
  ['the preprocessor', ALL, 2 * ALL],
  ['discard', 192 + 64, 64 + 192 * 2 + 64],
  ['uniforms, in arrays and structs', 2 * ALL, (15 + 16) * ALL],
  ['a loop that reads an earlier pass', 2 * ALL, 4 * ALL],
  ['instances, of a vertex shader without branches', 7 * ALL, 7 * 3 * 2],
  ['a vertex loop, indexed', ALL, 5 * 5 + 10],
  ['multi-draw', 3 * ALL, 3 * ALL + 6],
  ['points and lines', 2 * 16 + 16, 2 * 16 + 16],
  ['the faces of a cube, which share a depth buffer', 6 * ALL, 6 * ALL],
  ['several outputs', ALL, 4 * ALL],
  ['a program that is deleted while in use', 2 * ALL, 2 * ALL],
  ['more work than a float can sum', ALL, (4099 * 32 + 1) * ALL],
];
const WEBGL2 = [
  ['while, do and switch', ALL, 5 * ALL + 16 * 3],
  ['gl_FragDepth', ALL + 192, 192],
  ['a depth-only pass into two layers of a mip level', 2 * 64, 0],
  ['multisampling, whose depth is resolved and drawn against', ALL, ALL],
  ['a uniform block', ALL, 5 * ALL],
  ['two views, each with its own depth', 3 * ALL, 2 * 3 * 2 + 2 * ALL],
];

describe.each([
  [1, false, BOTH],
  [2, true, [...BOTH, ...WEBGL2]],
])('WebGL %s, looking for causes: %s', (version, explains, answers) => {
  beforeAll(() => restart({ explains }));

  it.each(answers)('%s', async (scene, fragments, shaderOps) => {
    expect(await page.call('run', scene, version)).toMatchObject({ fragments, shaderOps, problems: [] });
  });

  it('names a shader that cannot be metered, and loses the counts that it would add to', async () => {
    expect(await page.call('run', 'shaders that cannot be metered', version)).toMatchObject({
      lost: [...METERED, 'frame.compiledOps'],
      problems: [
        'the fragment shader of Water could not be metered (unknown syntax)',
        expect.stringMatching(
          /^the fragment shader of Fire could not be metered \(its metered copy does not link: ERROR/,
        ),
        'the size of Water could not be metered (unknown syntax)',
      ],
    });
  });
});

it('names a target that is too large to meter, and the limit', async () => {
  await restart();
  expect(await page.call('run', 'a target past the limit', 2)).toMatchObject({
    lost: METERED,
    problems: [expect.stringContaining('8192×4097 has more pixels than the limit of 8192×4096')],
  });
});

describe('a page', () => {
  beforeAll(() => restart({ explains: true }));

  it('has one fragment a pixel on an antialiased canvas', async () => {
    expect(await page.call('run', 'front to back', 2, { antialias: true })).toMatchObject({ fragments: ALL });
  });

  it('records its transform feedback once', async () => {
    const found = await page.call('run', 'transform feedback without the rasteriser', 2);
    expect(found).toMatchObject({ fragments: 0, shaderOps: 4, problems: [], result: [0, 1, 2, 0, 1, 2] });
  });

  it('has the draws counted that come just before it loses its context', async () => {
    expect(await page.call('run', 'a context that the page loses', 2)).toMatchObject({ fragments: ALL, lost: [] });
  });

  it('loses its counts when the meter throws, and draws on', async () => {
    expect(await page.call('run', 'a fault in the meter', 2)).toMatchObject({
      lost: METERED,
      problems: ['metering stopped (a fault)'],
      result: [255, 255, 255, 255],
    });
    await restart({ explains: true });
  });

  it('has known work estimated and new work metered, between full frames', async () => {
    expect(await page.call('estimates')).toEqual([2 * ALL, 3 * ALL, 102 * ALL]);
  });

  it('is tested against the depth that an earlier frame left', async () => {
    expect(await page.call('keptDepth')).toEqual([ALL, ALL]);
  });

  it("has its work shared among the shader's functions", async () => {
    const pixels = 515 ** 2;
    expect(await page.call('functions')).toMatchObject({
      fragments: pixels,
      shaderOps: 4 * pixels,
      passes: [{ name: 'canvas 515×515', draws: 1, fragments: pixels, shaderOps: 4 * pixels }],
      functions: { 'a() in the fragment shader': pixels, 'b() in the fragment shader': 3 * pixels },
    });
  });

  it("has its copies and its storage counted, and none of the meter's", async () => {
    await restart();
    expect(await page.call('bytes')).toEqual([
      ['storage', 0, 4 * (64 + 16 + 4)],
      ['mipmap', 4 * (16 + 4), 0],
      ['copy', 24, 0],
      ['image', 0, 64],
      ['first mipmap', 20, 20],
      ['second mipmap', 20, 0],
      ['cube', 0, 6 * 4 * 8],
      ['buffer', 0, 32],
      ['buffer copy', 12, 0],
      ['readPixels', 16, 0],
      ['two antialiased draws', 4 * ALL, 0],
      ['toDataURL', 4 * ALL, 0],
      ['drawImage', 4 * ALL, 0],
      ['resize', 0, 8 * ALL],
      ['renderbuffers', 0, 5 * 4 * ALL],
      ['resolve', 4 * ALL, 0],
    ]);
  });

  it('sees the same state, queries, sources, errors and pixels as without the meter', async () => {
    const metered = [await page.call('seen', 1), await page.call('seen', 2)];
    expect(page.logs.filter((line) => /INVALID|GL_/.test(line))).toEqual([]);
    await restart({ metered: false });
    expect(metered).toEqual([await page.call('seen', 1), await page.call('seen', 2)]);
    expect(metered[1]).toMatchObject({ error: 0, answers: [true, true, true, true, false, true] });
  });
});
