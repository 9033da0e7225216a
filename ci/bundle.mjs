// The bundles in dist/, and the licences of the packages that they hold.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ORIGINAL_CALLS } from './original-calls.mjs';

const CHUNKS = 'bundles/programs';
/** Puppeteer loads these only to download a browser or to drive Firefox. */
const NEVER_LOADED = ['chromium-bidi', 'extract-zip', 'tar-fs', 'yargs'];

/**
 * Puppeteer imports its downloader's proxy support at once, and that is half of the code.
 * @type {import('esbuild').Plugin}
 */
const withoutProxyAgent = {
  name: 'without-proxy-agent',
  setup(bundler) {
    bundler.onResolve({ filter: /^proxy-agent$/ }, ({ path }) => ({ path, namespace: 'omitted' }));
    bundler.onLoad({ filter: /^/, namespace: 'omitted' }, () => ({ contents: 'export const ProxyAgent = undefined;' }));
  },
};

/**
 * esbuild follows an import with a computed path only to files of that very extension.
 * @type {import('esbuild').Plugin}
 */
const withInstruments = {
  name: 'with-instruments',
  setup(bundler) {
    bundler.onLoad({ filter: /instruments.selection\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('/index.js`', '/index.ts`'),
      loader: 'ts',
    }));
  },
};

/**
 * A package that ships no licence file names its licence in its manifest.
 * @param {string} folder
 */
function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file) return readFileSync(join(folder, file), 'utf8');
  const { license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return `${license}, by ${author?.name ?? author}\n`;
}

/**
 * A bundle is a copy of the packages in it, so their licences go beside it.
 * @param {string} bundle
 * @param {import('esbuild').Metafile} metafile
 */
function writeLicences(bundle, { outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const texts = [...folders]
    .sort()
    .map((folder) => `${folder.replace(/.*node_modules\//, '')}\n\n${licenceOf(folder)}`);
  if (texts.length > 0) writeFileSync(`dist/bundles/${bundle}.licences.txt`, texts.join('\n\n'));
}

/**
 * The code that installs the probe with the page half of each instrument.
 * @param {string} probe
 */
export function probeEntry(probe) {
  const halves = readdirSync('harness/instruments')
    .map((id) => ({ id, path: `./harness/instruments/${id}/page/index.ts` }))
    .filter(({ path }) => existsSync(path));
  const contents = [
    `import { installProbe } from './${probe}';`,
    ...halves.map(({ path }, index) => `import * as half${index} from '${path}';`),
    `installProbe({ ${halves.map(({ id }, index) => `'${id}': half${index}`)} });`,
  ].join('\n');
  return { contents, resolveDir: '.' };
}

/**
 * @param {string} name
 * @param {string | import('esbuild').StdinOptions} entry
 */
export async function bundlePageCode(name, entry) {
  const { metafile } = await build({
    ...(typeof entry === 'string' ? { entryPoints: [entry] } : { stdin: entry }),
    outfile: `dist/bundles/${name}.js`,
    bundle: true,
    format: 'iife',
    target: 'es2022',
    minify: name === 'report',
    ...(name === 'probe' && ORIGINAL_CALLS),
    legalComments: 'eof',
    metafile: true,
  });
  writeLicences(name, metafile);
}

/** @type {import('esbuild').BuildOptions} */
export const PROGRAM_OPTIONS = {
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  external: ['esbuild', ...NEVER_LOADED],
  // Its main file is UMD, whose imports a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [withoutProxyAgent, withInstruments],
  // For the CommonJS packages in it.
  define: { __filename: 'import.meta.filename' },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};

/**
 * Node takes as long to load a program's modules one by one as a small page takes to count.
 * @param {{ in: string, out: string }[]} entryPoints
 */
export async function bundlePrograms(entryPoints) {
  rmSync(join('dist', CHUNKS), { recursive: true, force: true });
  const { metafile } = await build({
    ...PROGRAM_OPTIONS,
    entryPoints,
    outdir: 'dist',
    outbase: '.',
    chunkNames: `${CHUNKS}/[name]-[hash]`,
    legalComments: 'eof',
    metafile: true,
  });
  writeLicences('programs', metafile);
}
