import type { Upload } from '../resources/uploads.js';
import { hashOf, hashOfData, mix, unique } from './hashes.js';

interface Region extends Pick<Upload, 'layer' | 'start' | 'end'> {
  hash: number;
}

/** Past this many, a resource's regions are forgotten, so that the search for overlaps stays short. */
const MOST_REGIONS = 2048;

/** What one texture or buffer holds, as a hash. Equal hashes mean equal contents; unequal ones may too. */
export class Contents {
  hash = unique();
  /** The regions whose bytes are known. None overlaps another. */
  readonly #regions = new Map<string, Region>();

  forget(): void {
    this.hash = unique();
    this.#regions.clear();
  }

  /** Says whether those bytes were there already. */
  write({ data, from, length, layer, start, end, layout }: Upload): boolean {
    const key = `${layer} ${start} ${end}`;
    const hash = hashOf(key + layout, hashOfData(data, from, length));
    const known = this.#regions.get(key);
    if (known?.hash === hash) return true;
    if (this.#regions.size > MOST_REGIONS) this.forget();
    if (known) this.hash ^= known.hash;
    else this.#dropOverlaps({ layer, start, end });
    this.#regions.set(key, { layer, start, end, hash });
    this.hash ^= hash;
    return false;
  }

  /** A clear or a draw, with all of its inputs in `hash`. */
  render(hash: number, startsAfresh: boolean): void {
    this.hash = mix(startsAfresh ? 0 : this.hash, hash);
    this.#regions.clear();
  }

  #dropOverlaps({ layer, start, end }: Omit<Region, 'hash'>): void {
    for (const [key, other] of this.#regions) {
      if (other.layer !== layer || other.end <= start || other.start >= end) continue;
      this.#regions.delete(key);
      this.hash = mix(this.hash, unique());
    }
  }
}
