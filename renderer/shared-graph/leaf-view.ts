import type { LeafRecord } from './leaf.js';

type Assign = (name: string, given: unknown) => void;

/**
 * A material's `leaves`: an accessor for each of its values. A proxy would be simpler, but V8 cannot inline a trap, and
 * applications set leaves in every frame. The methods are static, so that a leaf may have any name.
 */
export class LeafView {
  /** Views with the same accessors have one shape in V8. */
  static readonly #accessors = new Map<string, PropertyDescriptor>();
  readonly #values: LeafRecord;
  readonly #assign: Assign;

  static {
    // Only a name that has no accessor yet gets this far.
    const newNames = new Proxy(
      {},
      {
        set(_, name, given, view: LeafView) {
          view.#assign(String(name), given);
          LeafView.expose(view, [String(name)]);
          return true;
        },
      },
    );
    Object.setPrototypeOf(LeafView.prototype, newNames);
  }

  constructor(values: LeafRecord, assign: Assign) {
    this.#values = values;
    this.#assign = assign;
    LeafView.expose(this, Object.keys(values));
  }

  static expose(view: LeafView, names: readonly string[]): void {
    for (const name of names) {
      const accessor = LeafView.#accessors.get(name) ?? {
        get(this: LeafView) {
          return this.#values[name];
        },
        set(this: LeafView, given: unknown) {
          const values = this.#values;
          // A number for a number is what animation sets, and needs no copy and no other graph.
          if (typeof given === 'number' && typeof values[name] === 'number') values[name] = given;
          else this.#assign(name, given);
        },
        enumerable: true,
        configurable: true,
      };
      LeafView.#accessors.set(name, accessor);
      Object.defineProperty(view, name, accessor);
    }
  }

  /** Whether `delete` has taken the accessor of a leaf that still has a value. Nothing tells the view when it does. */
  static hasDeleted(view: LeafView): boolean {
    const values = view.#values;
    for (const name in values) {
      if (!Object.hasOwn(view, name) && values[name] !== undefined) return true;
    }
    return false;
  }
}
