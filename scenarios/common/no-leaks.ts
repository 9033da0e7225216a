/** Expects of the cases that match `where` that the heap grows neither from frame to frame nor over set-ups. */
export function noLeaks<const Where extends object>(where: Where) {
  return [
    { where, metric: 'frame.heapKept', equals: 0 },
    { where, metric: 'teardown.heapKept', equals: 0 },
  ] as const;
}
