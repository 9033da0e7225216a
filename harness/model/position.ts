import * as z from 'zod';

/** A place in a script, as a page's call stack gives it. The line and the column count from 1. */
export type Position = [url: string, line: number, column: number];

export const positionSchema = z.tuple([z.string(), z.number(), z.number()]);
