import { beforeAll, expect, test } from 'vitest';
import { inProcess } from '../../../support/in-process.js';
import { casesOf, only, PAINTER, pageScript } from '../../../support/pages.js';
import { createProject } from '../../../support/project.js';

/** It resizes a box in each frame, and draws once more for each time that an observer has told it so since the last. */
const observed = (make, resize) => `
  const box = ${make};
  let [told, width] = [0, 10];
  new ResizeObserver(() => told++).observe(box);
  loop(() => { paint(1 + told); told = 0; width++; ${resize}; });`;
const DIV = "document.body.appendChild(document.createElement('div'))";
const SHEET = 'const sheet = new CSSStyleSheet(); document.adoptedStyleSheets = [sheet];';

const OBSERVED = {
  attribute: observed(DIV, "box.style.width = width + 'px'"),
  shadow: observed(
    `${DIV}.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div'))`,
    "box.style.width = width + 'px'",
  ),
  sheet: SHEET + observed(DIV, "sheet.replaceSync('div { width: ' + width + 'px }')"),
  rule: `${SHEET} sheet.insertRule('div {}'); const { style } = sheet.cssRules[0]; ${observed(DIV, "style.width = width + 'px'")}`,
};
/** Real frames pass during each `wait`, since the clock is held for replies. It draws as often as `expression` says. */
const acrossRealFrames = (script, expression) => `
  const wait = async () => { for (let i = 0; i < 30; i++) await fetch('/painter.js'); };
  const box = ${DIV};
  box.style.cssText = 'position: fixed; top: 0; width: 10px; height: 10px';
  const heard = [];
  ${script}
  loop(() => paint(${expression}));`;
const replaced = (Observer) =>
  acrossRealFrames(
    `const first = new ${Observer}(() => heard.push('first'));
    first.observe(box);
    wait().then(() => { first.disconnect(); new ${Observer}(() => heard.push('second')).observe(box); });`,
    "heard.join() === 'second' ? 3 : 1",
  );
const changedBack = (Observer, property, away, back) =>
  acrossRealFrames(
    `new ${Observer}(() => heard.push('told')).observe(box);
    setTimeout(async () => { box.style.${property} = '${away}'; await wait(); box.style.${property} = '${back}'; }, 100);`,
    'heard.length === 1 ? 3 : 1',
  );
const BETWEEN_FRAMES = {
  'resize-replaced': replaced('ResizeObserver'),
  'intersection-replaced': replaced('IntersectionObserver'),
  'resize-undone': changedBack('ResizeObserver', 'width', '20px', '10px'),
  'intersection-undone': changedBack('IntersectionObserver', 'top', '-99px', '0'),
  'resized-twice': acrossRealFrames(
    `new ResizeObserver((entries) => heard.push(...entries.map(({ contentRect }) => contentRect.width))).observe(box);
    setTimeout(async () => { box.style.width = '20px'; await wait(); box.style.width = '30px'; }, 100);`,
    "heard.join() === '10,30' ? 3 : 1",
  ),
};
const PAGES = {
  ...OBSERVED,
  ...BETWEEN_FRAMES,
  framed: `const frame = document.body.appendChild(document.createElement('iframe'));
    let [told, width] = [0, 20];
    frame.onload = () => new frame.contentWindow.ResizeObserver(() => told++).observe(frame.contentDocument.body);
    frame.srcdoc = '<p>';
    loop(() => { paint(1 + told); told = 0; frame.style.width = ++width + 'px'; });`,
  moving: `const box = ${DIV};
    let [told, isIn] = [0, true];
    box.style.cssText = 'position: fixed; width: 10px; height: 10px';
    new IntersectionObserver(() => told++).observe(box);
    loop(() => { paint(1 + told); told = 0; box.style.top = (isIn = !isIn) ? '0' : '-99px'; });`,
  fading: `let isShown = false;
    const cover = ${DIV};
    cover.style.transition = 'opacity 50ms';
    cover.ontransitionend = () => (isShown = true);
    let frame = 0;
    loop(() => { if (++frame === 3) cover.style.opacity = 0; paint(isShown ? 5 : 1); });`,
  // It leaves the clearing to the browser, so only the last frame's triangle may show.
  uncleared: `let frame = 0;
    const x = gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'x');
    loop(() => { gl.uniform1f(x, ++frame < 26 ? 0.3 : -0.9); gl.drawArrays(gl.TRIANGLES, 0, 3); });`,
  cleared: 'loop(() => paint(1));',
};

const project = inProcess(
  createProject({
    'painter.js': PAINTER,
    'framegate.config.js': `export default ${JSON.stringify({
      frames: { warmup: 20, measure: 6 },
      viewport: { width: 64, height: 64 },
      instruments: only('calls', 'picture', 'gpu-work'),
      targets: Object.keys(PAGES).map((name) => `${name}.js`),
    })};`,
    ...Object.fromEntries(Object.entries(PAGES).map(([name, body]) => [`${name}.js`, pageScript(body)])),
  }),
);

let cases;
beforeAll(async () => {
  await project.framegate('run', '--counts-only');
  cases = casesOf(project);
});

test.each(Object.keys(OBSERVED))('an observer runs after each frame that changes layout through %s', (name) => {
  expect(cases[name].head.metrics['frame.draws']).toBe(2);
});

test.each(['framed', 'moving'])('an observer of a %s box runs after each frame', (name) => {
  expect(cases[name].head.metrics['frame.draws']).toBe(2);
});

test.each(Object.keys(BETWEEN_FRAMES))('an observer hears nothing of what lay between two frames: %s', (name) => {
  expect(cases[name].head.metrics['frame.draws']).toBe(3);
});

test('frames keep pace with a transition that the page waits for', () => {
  expect(cases.fading.head.metrics['frame.draws']).toBe(5);
});

test('the browser clears a canvas before a frame that is looked at', () => {
  expect(cases.uncleared.head.picture).toBe(cases.cleared.head.picture);
});
