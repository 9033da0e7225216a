import { BaseSequencer } from 'vitest/node';

/** Folders whose short files take minutes. Started last, one of them would leave the other core idle. */
const SLOW = /tests.(scenarios|action|docs|harness.(bisect|compare))/;

export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}
