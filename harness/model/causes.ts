export interface SourceLine {
  file: string;
  line: number;
  /** The code there, which identifies the line wherever it moves. */
  text: string;
}

export interface SiteCause {
  method: string;
  amount: number;
  /** Absent when no script of the page was on the stack. */
  at?: SourceLine;
  /** The nearest line of the user's own code, when `at` is inside a package. */
  via?: SourceLine;
}

export interface ObjectCause {
  name: string;
  /** False when `name` only describes the object. */
  named: boolean;
  amount: number;
  /** The user's line that added the object, or else its path in the scene. */
  origin: SourceLine | string;
}

/** A share of a count in some other division of it, such as by pass. `kind` is one word. */
export interface PartCause {
  kind: string;
  name: string;
  amount: number;
}

/** Script work: a statement of the user's, with the package code beneath it, or a package's function by itself. */
export type CodeCause = {
  name: string;
  at: SourceLine;
  shape: number;
  amount: number;
} & (
  | {
      kind: 'line';
      /** Given for a line that calls a package, to tell whether it runs more often or only costs more. */
      ownOps?: number;
    }
  | { kind: 'function'; callers: { at: SourceLine; amount: number }[] }
);

/** Where each count came from, by metric and in the metric's unit. Amounts are above zero. */
export type Causes = Record<
  string,
  { sites: SiteCause[]; objects: ObjectCause[]; parts?: PartCause[]; code?: CodeCause[] }
>;

/** What a baseline keeps of its causes: one line per gated metric, with no path or line number in it. */
export type CauseDigest = Record<string, string>;
