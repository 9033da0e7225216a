import {
  AnimationClip,
  Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  NumberKeyframeTrack,
  type Object3D,
  QuaternionKeyframeTrack,
  type TypedArray,
  VectorKeyframeTrack,
} from 'three';
import type { Animation, Track } from './template.js';

const TARGETS = {
  position: ['position', VectorKeyframeTrack],
  rotation: ['quaternion', QuaternionKeyframeTrack],
  scale: ['scale', VectorKeyframeTrack],
  weights: ['morphTargetInfluences', NumberKeyframeTrack],
} as const;

/** A clip with keys of its own, bound to these objects by identity, so that names may repeat or be missing. */
export function createClip({ name, duration, tracks }: Animation, objects: readonly Object3D[]): AnimationClip {
  const bound = tracks.map((track) => createTrack(track, objects));
  return new AnimationClip(name, duration, bound);
}

function createTrack(track: Track, objects: readonly Object3D[]): KeyframeTrack {
  const [property, Kind] = TARGETS[track.property];
  const name = `${objects[track.object]?.uuid}.${property}`;
  const mode = track.interpolation === 'step' ? InterpolateDiscrete : InterpolateLinear;
  const made = new Kind(name, track.times, track.values, mode);
  return track.interpolation === 'cubic' ? Object.assign(made, { createInterpolant: createSpline }) : made;
}

function createSpline(this: KeyframeTrack, result?: TypedArray): Interpolant {
  const Kind = this instanceof QuaternionKeyframeTrack ? RotationSpline : Spline;
  return new Kind(this.times, this.values, this.getValueSize() / 3, result);
}
// By this mark three's `makeClipAdditive` and `GLTFExporter` know that keys come with tangents.
createSpline.isInterpolantFactoryMethodGLTFCubicSpline = true;

const [IN_TANGENT, VALUE, OUT_TANGENT] = [0, 1, 2];

/** glTF's cubic Hermite spline. three keeps its own inside the loader. */
class Spline extends Interpolant {
  #read(key: number, field: number, component: number): number {
    return this.sampleValues[(3 * key + field) * this.valueSize + component] ?? 0;
  }

  override copySampleValue_(key: number): TypedArray {
    for (let at = 0; at < this.valueSize; at++) this.resultBuffer[at] = this.#read(key, VALUE, at);
    return this.resultBuffer;
  }

  override interpolate_(next: number, start: number, time: number, end: number): TypedArray {
    const span = end - start;
    const t = (time - start) / span;
    const blend = t * t * (3 - 2 * t);
    for (let at = 0; at < this.valueSize; at++) {
      const ends = (1 - blend) * this.#read(next - 1, VALUE, at) + blend * this.#read(next, VALUE, at);
      const slopes = (1 - t) * this.#read(next - 1, OUT_TANGENT, at) - t * this.#read(next, IN_TANGENT, at);
      this.resultBuffer[at] = ends + span * t * (1 - t) * slopes;
    }
    return this.resultBuffer;
  }
}

class RotationSpline extends Spline {
  override interpolate_(next: number, start: number, time: number, end: number): TypedArray {
    const result = super.interpolate_(next, start, time, end);
    const length = Math.hypot(result[0] ?? 0, result[1] ?? 0, result[2] ?? 0, result[3] ?? 0) || 1;
    for (let at = 0; at < 4; at++) result[at] = (result[at] ?? 0) / length;
    return result;
  }
}
