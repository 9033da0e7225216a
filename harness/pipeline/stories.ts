// Most stories of a Storybook are buttons and forms, which make no case.
import type { HTTPRequest } from 'puppeteer-core';
import { STORY_ERROR, shows } from '../browser/landing.js';
import { NeverStarted } from '../browser/page-start.js';
import type { Session } from '../browser/session.js';
import type { Tab } from '../browser/tab.js';
import { FramegateError } from '../model/errors.js';
import type { PlannedCase } from '../model/planned-case.js';
import { Baselines } from '../store/baselines.js';
import type { RunContext } from './run-context.js';
import { allowingFaults, visit } from './visit.js';

type Context = Pick<RunContext, 'pool' | 'reuse' | 'project' | 'progress'>;

const MOST_NAMED = 5;

export const isStory = ({ kind, params }: PlannedCase) => kind === 'page' && 'story' in params;

/** An answer is not `isSure` if it may be down to chance, as when a story has made a context and not drawn with it. */
async function lookAt({ pool }: Context, planned: PlannedCase, watch?: (tab: Tab) => void) {
  let isBroken = false;
  let lacksFile = false;
  const listen = (tab: Tab) => {
    watch?.(tab);
    const failed = (request: HTTPRequest) => {
      isBroken ||= /^(document|script)$/.test(request.resourceType());
      lacksFile = true;
    };
    tab.page.on('pageerror', () => (isBroken = true));
    tab.page.on('response', (reply) => reply.status() >= 400 && failed(reply.request()));
    tab.page.on('requestfailed', () => (lacksFile = true));
  };
  const look = async ({ hasDrawn, surfaces, tab }: Session, stoppedBy?: FramegateError) => {
    const hasCanvas = surfaces.length > 0;
    const mayDraw = isBroken || (hasCanvas && lacksFile) || (stoppedBy && !(stoppedBy instanceof NeverStarted));
    const isBlank = !hasDrawn && !mayDraw && !(await tab.guard(shows(tab.client, STORY_ERROR)));
    return { isBlank, isSure: hasDrawn || (isBlank && !hasCanvas) };
  };
  return pool.counting((browser) => visit(browser, allowingFaults(planned), look, listen));
}

/** Whether a story runs, and draws nothing. One that is broken may be meant to draw, so counting it must tell why. */
export async function isBlank(context: Context, planned: PlannedCase): Promise<boolean> {
  const question = ['blank', planned.settings.viewport, String(planned.settled)];
  const work = (watch?: (tab: Tab) => void) => lookAt(context, planned, watch);
  try {
    const recalled = planned.prepare ? undefined : await context.reuse?.recall(planned.site, question, work);
    if (recalled?.value.isSure) await recalled.keep();
    return (recalled?.value ?? (await work())).isBlank;
  } catch {
    return false;
  }
}

/**
 * Leaves out the stories that draw nothing and have no baseline, unless `isDue` says that one should draw. It is an error if
 * nothing is left, except in a shard.
 */
export async function withoutBlankStories(
  context: Context,
  cases: readonly PlannedCase[],
  { shard, isDue }: { shard?: unknown; isDue?(planned: PlannedCase): boolean } = {},
): Promise<{ cases: PlannedCase[]; notes: string[] }> {
  const baselines = new Baselines(context.project.root);
  const stories = cases.filter(isStory);
  // A story's actions share its site.
  const bySite = [...new Map(stories.toReversed().map((each) => [each.site, each])).values()].reverse();
  const blank = new Map<unknown, unknown>();
  const sift = async (planned: PlannedCase) => {
    if (await baselines.findLikely(context.pool.gpu, planned)) return;
    const isLeftOut = !isDue?.(planned) && (await isBlank(context, planned));
    if (isLeftOut) blank.set(planned.site, planned.params.story);
    context.progress(`looked at ${planned.id}${isLeftOut ? ': it draws nothing' : ''}`);
  };
  await Promise.all(bySite.map(sift));
  const kept = cases.filter(({ site }) => !blank.has(site));
  if (kept.length === 0 && blank.size > 0 && !shard) {
    throw new FramegateError(
      `Nothing was measured, since no story of ${stories[0]?.scenario} draws. If they wait for a click, add a \`prepare\` step to the config.`,
    );
  }
  const names = [...blank.values()].sort();
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const note = `Left out ${names.length === 1 ? 'a story that draws' : `${names.length} stories that draw`} nothing: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`;
  return { cases: kept, notes: names.length > 0 ? [note] : [] };
}
