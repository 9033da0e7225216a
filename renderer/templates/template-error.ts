/** Bad input to scene templates. The message names the place, and whatever was loaded before is untouched. */
export class TemplateError extends Error {
  override name = 'TemplateError';
}

export function refuse(path: string, problem: string): never {
  throw new TemplateError(`${path}: ${problem}.`);
}

/** The item that `index`, found at `path`, points to in the list called `listName`. */
export function itemAt<Item>(list: readonly Item[], index: unknown, listName: string, path: string): Item {
  const item = typeof index === 'number' ? list[index] : undefined;
  return item ?? refuse(path, `${JSON.stringify(index)} is not an index into ${listName}, which holds ${list.length}`);
}

/** Any error, as one whose message starts with the name of the template or file. */
export function errorIn(subject: string, cause: unknown): TemplateError {
  return new TemplateError(`${subject}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
}
