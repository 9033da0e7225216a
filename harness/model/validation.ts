import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { FramegateError } from './errors.js';
import { suggest } from './suggestion.js';

/** An object schema that refuses an unknown key and suggests the right one. */
export function settingsObject<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `Unknown key "${key}".${suggest(key, Object.keys(shape))}`).join(' ')
        : undefined,
  });
}

function describeIssue(issue: z.core.$ZodIssue, outerPath: PropertyKey[] = []): string[] {
  const path = [...outerPath, ...issue.path];
  if (issue.code === 'invalid_union') {
    // The branch whose type matched holds the real complaint.
    const meant = issue.errors.find((each) => !each.some(({ code, path }) => code === 'invalid_type' && !path.length));
    if (meant) return meant.flatMap((inner) => describeIssue(inner, path));
  }
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return [path.length > 0 ? `${toDotPath(path)}: ${message}` : message];
}

/** Parses, or throws an error that starts with `source` and names each place that is wrong. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: string,
  remedy?: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => describeIssue(issue)).slice(0, 10);
  const lines = [`${source} is not valid:`, ...problems.map((problem) => `  ${problem}`), ...(remedy ? [remedy] : [])];
  throw new FramegateError(lines.join('\n'));
}
