import { once } from 'node:events';
import { createServer } from 'node:http';
import { decodedMappings, encodedMappings, presortedDecodedMap, TraceMap } from '@jridgewell/trace-mapping';
import { transformSync } from 'esbuild';
import { expect, it, vi } from 'vitest';
import { Lines } from '../../../../harness/sources/lines.js';
import { SourceResolver } from '../../../../harness/sources/source-maps.js';
import { remoteSite } from '../../../../harness/targets/remote-site.js';

const SITE = 'http://127.0.0.1:1';
const SOURCE = 'type Gl = WebGLRenderingContext;\n\nexport function check(context: Gl) {\n  context.getError();\n}\n';
const ORIGINAL = { file: 'src/check.ts', line: 4, text: 'context.getError();', inPackage: false };

/** A built site in dist/. `find` locates the first call of a method in one of its files. */
function builtSite(files, mapHeaders = {}) {
  const reads = [];
  const resolver = new SourceResolver({
    async read(url) {
      reads.push(url);
      return files[url.slice(SITE.length)];
    },
    mapHeaderOf: (url) => mapHeaders[url.slice(SITE.length)],
    fileOf: (url) => (url.startsWith(SITE) ? `dist${url.slice(SITE.length)}` : url),
  });
  const find = (path, method = 'getError') => {
    const before = files[path].slice(0, files[path].indexOf(`${method}(`)).split('\n');
    return resolver.locate(SITE + path, before.length, before.at(-1).length + 1);
  };
  return { resolver, reads, find };
}

const compile = (sourcefile, sourcemap) => transformSync(SOURCE, { loader: 'ts', minify: true, sourcefile, sourcemap });

function linked(source, changes = {}, more = {}) {
  const { code, map } = compile(source, 'external');
  return builtSite({
    '/assets/app.js': `${code}//# sourceMappingURL=app.js.map\n`,
    '/assets/app.js.map': JSON.stringify({ ...JSON.parse(map), ...changes }),
    ...more,
  });
}

it('follows a linked map above the served folder, and reads each file once', async () => {
  const { find, reads, resolver } = linked('../../src/check.ts');
  expect(await Promise.all([find('/assets/app.js'), find('/assets/app.js')])).toEqual([ORIGINAL, ORIGINAL]);
  expect(reads).toHaveLength(2);
  expect(resolver.notes()).toEqual([]);
});

it("keeps the first caller's copy of a script in place of its own, and no copy of another text", async () => {
  const code = 'gl.getError();';
  const { resolver } = builtSite({ '/app.js': code });
  const copies = ['gl.finish();', code, code].map((text) => new Lines(text));
  const reads = copies.map((copy) => vi.spyOn(copy, 'get'));
  for (const copy of copies) expect((await resolver.locate(`${SITE}/app.js`, 1, 4, copy)).text).toBe(code);
  expect(reads.map(({ mock }) => mock.calls.length)).toEqual([0, 2, 0]);
});

it.each([
  ['check.ts', { sourceRoot: '../../src' }, 'src/check.ts', false],
  ['webpack://shop/./src/check.ts?a1b2', {}, 'src/check.ts', false],
  ['webpack://@acme/shop/./src/check.ts', {}, 'src/check.ts', false],
  ['webpack:///src/check.ts', {}, 'src/check.ts', false],
  ['webpack://_N_E/../../../src/client/check.ts', {}, '../../../src/client/check.ts', false],
  ['..\\..\\src\\check.ts', {}, 'src/check.ts', false],
  ['../../node_modules/.pnpm/a@1/node_modules/a/check.ts', {}, 'node_modules/a/check.ts', true],
  ['../../my_node_modules/check.ts', {}, 'my_node_modules/check.ts', false],
  ['../../lib/check.ts', { ignoreList: [0] }, 'lib/check.ts', true],
  ['../../vendor/check.ts', {}, 'vendor/check.ts', true],
])('places the source %s', async (source, changes, file, inPackage) => {
  expect(await linked(source, changes).find('/assets/app.js')).toEqual({ ...ORIGINAL, file, inPackage });
});

it('reads a source that the map does not embed, from its own site only', async () => {
  const bare = { sourcesContent: undefined };
  const served = linked('check.ts', bare, { '/assets/check.ts': SOURCE });
  expect((await served.find('/assets/app.js')).text).toBe(ORIGINAL.text);
  const elsewhere = linked('https://example.com/check.ts', bare);
  expect((await elsewhere.find('/assets/app.js')).line).toBe(4);
  expect(elsewhere.reads).toHaveLength(2);
});

it('follows an inline map, in a script or in a document', async () => {
  const { code } = compile('../src/check.ts', 'inline');
  const html = `<!doctype html>\r\n<script>\n  gl.finish();\n</script>\n<p>é</p><script type="module">${code}</script>`;
  const { find } = builtSite({ '/app.js': code, '/index.html': html });
  expect(await find('/app.js')).toEqual(ORIGINAL);
  expect(await find('/index.html')).toEqual(ORIGINAL);
  expect(await find('/index.html', 'finish')).toMatchObject({ file: 'dist/index.html', line: 3, text: 'gl.finish();' });
});

const { code: CODE, map: MAP } = compile('../src/check.ts', 'external');
const reversed = () => {
  const mappings = decodedMappings(new TraceMap(MAP)).map((line) => line.toReversed());
  return JSON.stringify({
    ...JSON.parse(MAP),
    mappings: encodedMappings(presortedDecodedMap({ ...JSON.parse(MAP), mappings })),
  });
};
const indexed = (map) =>
  JSON.stringify({ version: 3, sections: [{ offset: { line: 1, column: 3 }, map: JSON.parse(map) }] });
const LINKED = `${CODE}//# sourceMappingURL=other.map\n`;

it.each([
  ['beside its script, with no link', { '/app.js': CODE, '/app.js.map': MAP }],
  ['beside its script, whose link leads nowhere', { '/app.js': LINKED, '/app.js.map': MAP }],
  [
    'linked in a block comment',
    { '/app.js': `${CODE}/*# sourceMappingURL=other.map */\n/* end */`, '/other.map': MAP },
  ],
  [
    'named by a header',
    { '/app.js': `${CODE}//# sourceMappingURL=no.map`, '/other.map': MAP },
    { '/app.js': 'other.map' },
  ],
  ['with unsorted segments', { '/app.js': LINKED, '/other.map': reversed() }],
  ['in sections', { '/app.js': `a;\nbc;${LINKED}`, '/other.map': indexed(MAP) }],
  ['in sections with unsorted segments', { '/app.js': `a;\nbc;${LINKED}`, '/other.map': indexed(reversed()) }],
  ['after a byte order mark and a guard', { '/app.js': LINKED, '/other.map': `\uFEFF)]}'\n${MAP}` }],
])('uses a map %s', async (_, files, mapHeaders = {}) => {
  const { find, resolver } = builtSite(files, mapHeaders);
  expect([await find('/app.js'), resolver.notes()]).toEqual([ORIGINAL, []]);
});

it("does not take a server's page for a map that nothing links to", async () => {
  const { find, resolver } = builtSite({ '/app.js': CODE, '/app.js.map': '<!doctype html>' });
  expect([(await find('/app.js')).file, resolver.notes()]).toEqual(['dist/app.js', []]);
});

it("reads a map by its header from the user's server, with the target's login", async () => {
  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('me:p@ss')}`) return response.writeHead(401).end();
    response.writeHead(200, url === '/js/app.js' ? { SourceMap: '/js/m' } : {}).end(url === '/js/m' ? MAP : CODE);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const resolver = new SourceResolver(remoteSite(`http://me:p%40ss@${host}/`, undefined));
  const found = await resolver.locate(`http://${host}/js/app.js`, 1, CODE.indexOf('getError') + 1);
  server.close().closeAllConnections();
  expect(found).toEqual(ORIGINAL);
});

it('takes a written script as it is, even one that mentions maps', async () => {
  const { find, resolver } = builtSite({ '/app.js': 'const tail = `\n//# sourceMappingURL=x.map\n`;\ngl.getError();' });
  expect(await find('/app.js')).toEqual({ file: 'dist/app.js', line: 4, text: 'gl.getError();', inPackage: false });
  expect(resolver.notes()).toEqual([]);
});

it('says how to add maps to minified code, and identifies its calls without the variable names', async () => {
  const minified = (name) =>
    `${`${name}.clear(0);`.repeat(60)}${name}.drawArrays(${name}.LINES,0,${name}n);${name}.flush()`;
  const { find, resolver } = builtSite({ '/a.js': minified('e'), '/b.js': minified('Qt') });
  expect((await find('/a.js', 'drawArrays')).text).toBe('drawArrays(_.LINES,0,_)');
  expect((await find('/b.js', 'drawArrays')).text).toBe('drawArrays(_.LINES,0,_)');
  expect(resolver.notes()).toEqual([
    expect.stringMatching(/^dist\/a.js and 1 more have no source map.*build.sourcemap/),
  ]);
});

it.each([undefined, '{"version":3,', '<!doctype html>', 'null', '{"version":3,"mappings":7}'])(
  'keeps the built line and says why, when the map is %s',
  async (map) => {
    const { find, resolver } = linked('check.ts', {}, { '/assets/app.js.map': map });
    expect(await find('/assets/app.js')).toMatchObject({ file: 'dist/assets/app.js', line: 1 });
    expect(resolver.notes()).toEqual([expect.stringContaining('source map of dist/assets/app.js cannot be read')]);
  },
);

it('takes a versioned file on a CDN for a package, even when it cannot be read', async () => {
  const url = 'https://example.com/three@0.170.0/three.js';
  expect(await builtSite({}).resolver.locate(url, 9, 1)).toEqual({ file: url, line: 9, text: '', inPackage: true });
});
