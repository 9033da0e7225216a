import { Master } from './material.js';
import { MaterialError } from './material-error.js';

const FORMAT = 'framegate-material';
const VERSION = 1;

/** A master as a JSON document, its functions included. */
export function saveMaster(master: Master): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...master.definition }, null, 2)}\n`;
}

/** `source` names the document in messages; pass its file name or URL. */
export function loadMaster(json: string, source = 'The material document'): Master {
  try {
    const { format, version, ...definition }: Record<string, unknown> = { ...JSON.parse(json) };
    if (format !== FORMAT) throw new MaterialError(`it lacks "format": "${FORMAT}". Write it with saveMaster.`);
    if (version !== VERSION) {
      const remedy = typeof version === 'number' && version > VERSION ? 'Upgrade framegate.' : 'Save it again.';
      throw new MaterialError(
        `its version is ${JSON.stringify(version)}, and this release reads ${VERSION}. ${remedy}`,
      );
    }
    return new Master(definition);
  } catch (cause) {
    if (!(cause instanceof MaterialError || cause instanceof SyntaxError)) throw cause;
    throw new MaterialError(`${source} cannot be loaded: ${cause.message}`, { cause });
  }
}
