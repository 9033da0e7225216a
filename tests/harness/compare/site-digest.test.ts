import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { siteDigest } from '../../../harness/compare/site-digest.js';
import { openSite } from '../../../harness/targets/site.js';
import { createProject } from '../../support/project.js';

const SOURCES = { 'page.js': `import 'modern'; import 'common'; console.log('page');`, 'level.json': '1' };
const installed = createProject({
  ...SOURCES,
  'node_modules/modern/package.json': '{}',
  'node_modules/modern/index.js': 'console.log(import.meta.url);',
  'node_modules/common/index.js': 'module.exports = 1;',
});

/** The digest after a browser has loaded the page's script and an asset. */
async function digestOf({ root }, path = undefined) {
  const site = await openSite({ kind: 'script', path: 'page.js', name: 'page', page: { path } }, { root }, {});
  for (const file of ['/@framegate/page.js', '/level.json']) {
    await (await fetch(new URL(file, site.url), { headers: { 'sec-fetch-dest': 'empty' } })).text();
  }
  site.close();
  expect(site.served.size).toBe(2);
  return siteDigest(site, root);
}

function borrowing(changes) {
  const project = createProject({ ...SOURCES, ...changes });
  symlinkSync(installed.path('node_modules'), project.path('node_modules'), 'junction');
  return project;
}

test('where the packages lie makes no difference', async () => {
  expect(await digestOf(borrowing({}))).toBe(await digestOf(installed));
});

test('a change to code, to an asset or to the query does', async () => {
  const digests = [
    await digestOf(installed),
    await digestOf(installed, '?n=2'),
    await digestOf(borrowing({ 'page.js': SOURCES['page.js'].replace("'page'", "'pager'") })),
    await digestOf(borrowing({ 'level.json': '2' })),
  ];
  expect(new Set(digests).size).toBe(digests.length);
});

test('a URL has none, so it is always timed', async () => {
  const site = await openSite({ kind: 'url', path: 'http://127.0.0.1/', name: 'url', page: {} }, { root: '.' }, {});
  expect(siteDigest(site, '.')).toBeUndefined();
});
