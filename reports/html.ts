import { gzipSync } from 'node:zlib';
import type { Trends } from '../harness/judge/trends.js';
import type { Measurement, Run } from '../harness/model/result.js';
import { worstFirst } from './digest.js';
import { escapeMarkup } from './markup.js';
import { headline, tally } from './outcome.js';

/** Pictures outweigh all else, so past this many characters the cases that matter least go without. */
const PICTURE_BUDGET = 4_000_000;

/** Nothing may be fetched, whatever a result holds. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const imageBytes = (side?: Measurement) =>
  (side?.heatMaps ?? []).reduce((sum, { png }) => sum + png.length, side?.picture?.length ?? 0);

function withinPictureBudget(run: Run): Run {
  let used = 0;
  const kept = new Set(
    worstFirst(run.cases).filter(({ head, base }) => {
      used += imageBytes(head) + imageBytes(base);
      return used <= PICTURE_BUDGET;
    }),
  );
  const bare = (side?: Measurement) => side && { ...side, picture: undefined, heatMaps: undefined };
  const cases = run.cases.map((each) =>
    kept.has(each) ? each : { ...each, head: bare(each.head), base: bare(each.base) },
  );
  return { ...run, cases };
}

/** The whole report as one file. `app` is the bundle of reports/html/. */
export function htmlReport(run: Run, trends: Trends, app: { script: string; style: string }): string {
  const runJson = JSON.stringify(withinPictureBudget(run)).replaceAll('<', '\\u003c');
  const packedTrends = gzipSync(JSON.stringify(trends), { level: 4 }).toString('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(headline(run))} · framegate</title>
<link rel="icon" href="data:,">
<style>${app.style}</style>
</head>
<body>
<noscript>${escapeMarkup(tally(run))}. This report needs JavaScript; summary.md beside it has the findings.</noscript>
<script type="application/json" id="run">${runJson}</script>
<script type="application/gzip" id="packed-trends">${packedTrends}</script>
<script>${app.script}</script>
</body>
</html>
`;
}
