/**
 * Work that comes back at even intervals falls in the measured frames once more or once less, according to when it
 * began. Given a count's value in each frame, this gives the other means that the same work could have had.
 */
export function meansInOtherPhases(values: readonly number[]): number[] {
  const level = values.reduce((least, value) => Math.min(least, value), Infinity);
  const peaks = values.flatMap((value, frame) => (value > level ? { frame, extra: value - level } : []));
  const [first, last] = [peaks[0], peaks.at(-1)];
  if (!first || !last || first === last) return [];
  const span = last.frame - first.frame;
  const gaps = peaks.length - 1;
  // A period is seldom a whole number of frames, so each peak may be a frame from its place.
  const isEven = peaks.every(
    ({ frame, extra }, index) => extra === first.extra && Math.abs(frame - first.frame - (index * span) / gaps) < 1,
  );
  const [shortest, longest] = [Math.max(1, span - 1) / gaps, (span + 1) / gaps];
  if (!isEven || first.frame > longest || values.length - 1 - last.frame > longest) return [];
  // A period that divides the frames falls in them equally often, whenever it begins.
  if (span * peaks.length === values.length * gaps) return [];
  return [peaks.length - 1, peaks.length + 1]
    .filter((times) => times >= Math.floor(values.length / longest) && times <= Math.ceil(values.length / shortest))
    .map((times) => level + (times * first.extra) / values.length);
}
