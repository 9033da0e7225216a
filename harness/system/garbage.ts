import { Session } from 'node:inspector/promises';

/** Parsing a shorter text leaves too little garbage to be worth a collection. */
const LARGE_TEXT = 10e6;

/** V8 lets garbage grow to several times what is alive. This frees it now, and gives the memory back to the system. */
export async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}

/** For between two steps of reading a text of this length, so that their garbage does not add up. */
export async function collectIfLarge(length: number): Promise<void> {
  if (length >= LARGE_TEXT) await collectGarbage();
}
