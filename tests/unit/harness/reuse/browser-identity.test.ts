import { expect, test } from 'vitest';
import { identifyBrowser } from '../../../../harness/reuse/browser-identity.js';
import { EntryStore } from '../../../../harness/reuse/entry-store.js';
import { createProject } from '../../../support/project.js';

test('a launcher that has not changed is asked again once a newer version lies beside the one that it started', async () => {
  const snap = createProject({ launcher: 'Starts the newest', 'versions/1/bin/chrome': 'One' });
  const cache = createProject();
  let newest = 1;
  const client = { send: async () => ({ arguments: [snap.path(`versions/${newest}/bin/chrome`)] }), detach() {} };
  const browser = { version: async () => `Chrome/${newest}`, target: () => ({ createCDPSession: async () => client }) };
  const pool = { executable: snap.path('launcher'), counting: (work) => work({ ask: (ask) => ask(browser) }) };
  const identify = () => identifyBrowser(pool, new EntryStore(cache.root), { isStartDue: false }).identity;

  expect((await identify()).version).toBe('Chrome/1');
  snap.write({ [`versions/${++newest}/bin/chrome`]: 'Two' });
  const { version, files } = await identify();
  expect([version, files[1].path]).toEqual(['Chrome/2', snap.path('versions/2/bin/chrome')]);
});
