import { metricInfo } from '../instruments/metrics.js';
import { amountOf, type Group, isStartup, type Part } from './finding-groups.js';

/** Counts from this rank on, such as bindings, come with a cost more than they are one. */
const MINOR_RANK = 7;
const MINOR_WEIGHT = 1 / 4;
/** A part may head the sentence if it weighs this much of the heaviest. */
const HEAVY_ENOUGH = 1 / 2;

const infoOf = ({ finding }: Part) => metricInfo(finding.metric ?? '');
const isMinor = (part: Part) => (infoOf(part)?.rank ?? 0) >= MINOR_RANK;

/** How much of its metric a part now makes, from 0 to 1. The floor keeps a small rise from nothing small. */
function weightOf(part: Part): number {
  const amount = Math.abs(amountOf(part));
  const whole = Math.max(Math.abs(part.finding.head ?? 0), amount) + (infoOf(part)?.gate?.floor ?? 0);
  return whole > 0 ? (isMinor(part) ? MINOR_WEIGHT : 1) * (amount / whole) : 0;
}

/**
 * The part that a cause's sentence states: `placed`, which has the user's line, unless another matters far more.
 * What every frame pays comes before what is paid once, and a count before a time.
 */
export function headlineOf(group: Group, placed: Part): Part {
  const [founder] = group;
  const isRival = (part: Part) => isStartup(part) === isStartup(founder) && part.finding.kind !== 'timing';
  const rivals = [...(isMinor(placed) ? [] : [placed]), ...group].filter(isRival);
  const heaviest = Math.max(...rivals.map(weightOf));
  return rivals.find((part) => weightOf(part) >= HEAVY_ENOUGH * heaviest) ?? placed;
}
