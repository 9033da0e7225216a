import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quotation } from '../../../../harness/judge/diagnosis-wording.js';
import { hideSecrets, noteSecrets, urlName } from '../../../../harness/model/url-names.js';
import { isFormerId, shownId } from '../../../../harness/store/older/case-ids.js';

const CDN = 'https://cdn.example';

test.each([
  ['/a?z=1&access_token=abc&b=%2f', '/a?z=1&access_token=REDACTED&b=%2f'],
  ['/a?apiKey=a&KEY=b4X&subscription-key=c', '/a?apiKey=REDACTED&KEY=REDACTED&subscription-key=REDACTED'],
  ['/a?X-Amz-Date=1&X-Amz-Signature=f', '/a?X-Amz-Date=REDACTED&X-Amz-Signature=REDACTED'],
  ['/a?t=eyJhbGciOi.eyJzdWIi.c2ln', '/a?t=REDACTED'],
  ['/a?q=FAKEqueryTok123456', '/a?q=REDACTED'],
  ['/a?FAKEbareTok123456', '/a?REDACTED'],
  ['/a#access_token=abc&state=1', '/a#access_token=REDACTED&state=1'],
  ['/a#/view/FAKEfragmentTokenXYZ?sig=abc', '/a#/view/REDACTED?sig=REDACTED'],
  ['/a?model=https%3A%2F%2Fh%2Fm.glb%3Ftoken%3Dabc', '/a?model=https%3A%2F%2Fh%2Fm.glb%3Ftoken%3DREDACTED'],
  ['/a;jsessionid=abc/b', '/a;jsessionid=REDACTED/b'],
  ['/tiles/FAKEpathTokenXYZ/3/4/5.png', '/tiles/REDACTED/3/4/5.png'],
  ['/tiles/faketoken123456789/a', '/tiles/REDACTED/a'],
  ['/tiles/FakePathToken123/a', '/tiles/REDACTED/a'],
  ['/sdk/FAKEpathTokenXYZ.js', '/sdk/REDACTED.js'],
  ['/v1/Zq8vN2xK7pLm4Rt9Wc3b/style.json', '/v1/REDACTED/style.json'],
  ['/v1/k3j4h5g6f7d8s9a0q1w2e3r4/style.json', '/v1/REDACTED/style.json'],
  ['/token/0123456789abcdef0123/a', '/token/REDACTED/a'],
  ['/v1/sk_live_madeupmadeup/a', '/v1/REDACTED/a'],
])('%s is named %s', (given, name) => expect(urlName(CDN + given)).toBe(CDN + name));

test.each([
  '/a?keyframe=3&author=ann&token&key=',
  '/shop?sku=1204&key=north&pass=depth#chair',
  '/three@0.170.0/examples/jsm/loaders/KTX2Loader.js?v=3f2a1b9c3f2a1b9c',
  '/Models/MetalRoughSpheresNoTextures/glTF-Binary/TokenModel2.glb',
  '/design-tokens/SecretRoom/XRSessionManager.js',
  '/props/Key_NormalGL_1024.png',
  '/props/SecretRoom_Lightmap001.ktx2',
  '/js/auth-D4f9Xk2a.js',
  '/assets/react-three-fiber.esm-BxKp3_aZ.js',
  '/v4/mapbox.terrain-rgb/14/12558/6127@2x.pngraw',
  '/b/3f786850e387550fdab836ed7e6dc881de23001b/123e4567-e89b-12d3-a456-426614174000/scene.gltf',
  '/_next/static/Zq8vN2xK7pLm4Rt9Wc3bA/_buildManifest.js',
  '/models/hT5yB1nQ8dXs2Fk6Jv0e/scene.json?assetId=hT5yB1nQ8dXs2Fk6Jv0e',
  '/s/roboto/v30/KFOmCnqEu92Fr1Mu4mxK.woff2',
  '/textures/PavingStones131_2K-JPG/PavingStones131_2K-JPG_NormalGL.jpg',
])('%s keeps its name', (path) => expect(urlName(CDN + path)).toBe(CDN + path));

test('a name is its own name, and never has a login', () => {
  const urls = fc.webUrl({ withQueryParameters: true, withFragments: true, authoritySettings: { withUserInfo: true } });
  const property = fc.property(urls, (url) => {
    const name = urlName(url);
    expect([urlName(name), new URL(name).username]).toEqual([name, '']);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([
  [`at f (${CDN}/sdk.js?key=Abc123:10:5)`, `at f (${CDN}/sdk.js?key=REDACTED:10:5)`],
  [`WebSocket to 'wss://me:pw@h/feed?token=a' failed.`, `WebSocket to 'wss://h/feed?token=REDACTED' failed.`],
  ['fetch(data.json?token=abc) is slow.', 'fetch(data.json?token=REDACTED) is slow.'],
  ['No /api/FAKEtextTokenXYZ/a.', 'No /api/REDACTED/a.'],
  ['/var/folders/zyxvpxvq6csfxvn7n0a1b2c3/T/a.json', '/var/folders/zyxvpxvq6csfxvn7n0a1b2c3/T/a.json'],
])('the message %s becomes %s', (given, shown) => expect(hideSecrets(given)).toBe(shown));

test('a secret that a URL had is hidden where a message repeats it, whole or cut', () => {
  urlName(`${CDN}/a?token=Pn4xW7qB2vLk9Ts3Yd6h`);
  expect(hideSecrets('Bad Pn4xW7qB2vLk9Ts3Yd6h, or Pn4xW7qB2v…')).toBe('Bad REDACTED, or REDACTED…');
});

test.each([
  ["load('/tiles/Gx7pQ2mV9kZc4Nw8Rb1t/' + name)", "load('/tiles/REDACTED/' + name)"],
  ["new Map({ accessToken: 'abcd1234efgh' })", "new Map({ accessToken: 'REDACTED' })"],
  ["if (key === 'ArrowLeft') sort({ key: 'renderOrder' })", "if (key === 'ArrowLeft') sort({ key: 'renderOrder' })"],
  [`${'draw(); '.repeat(6)}f('FAKEcodeTokenXYZ123')`, `${'draw(); '.repeat(6)}f('REDACTED'…`],
])('the line %s is quoted as %s', (line, quoted) => expect(quotation(line)).toBe(` \`${quoted}\``));

test.each([
  ['host-app-token=any-value/action=orbit', 'host-app-token=REDACTED/action=orbit', true],
  ['host-app-token=abc-level=2', 'host-app-token=REDACTED-level=2', true],
  ['host-FAKEoldTokenXYZ1-app', 'host-REDACTED-app', true],
  ['host-app-token=abc-level=2', 'host-app-token=REDACTED', false],
  ['host-about-app', 'host-REDACTED-app', false],
  ['host-key=north', 'host-key=REDACTED', false],
])('%s was once the id of %s: %s', (stored, id, wanted) => {
  expect(isFormerId(stored, id)).toBe(wanted);
  if (wanted) expect(shownId(stored)).toBe(id);
});

test("a scenario's params are no secrets", () => expect(shownId('deferred/pass=shadow')).toBe('deferred/pass=shadow'));

test('hides a secret that is too long for a regular expression, as a saved game in local storage is', () => {
  const saved = JSON.stringify(Array.from({ length: 20_000 }, (_, at) => at));
  noteSecrets([saved]);
  expect(hideSecrets(`It has ${saved}.`)).toBe('It has REDACTED.');
});
