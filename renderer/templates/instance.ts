import { type AnimationAction, type AnimationClip, AnimationMixer, type Group, LoopOnce, LoopRepeat } from 'three';
import { createClip } from './clips.js';
import type { SceneObjects } from './objects.js';
import type { Animation, Template } from './template.js';
import { refuse } from './template-error.js';

export interface PlayOptions {
  /** Where to start, in seconds. Default 0. */
  time?: number;
  /** Default 1; a negative speed plays backwards. */
  speed?: number;
  /** Default true. Without it, the instance holds the last pose. */
  loop?: boolean;
  /** Seconds over which this clip takes over from the one before. Default 0. */
  fade?: number;
}

/** One copy of a template, with its own objects, skeletons and clips. */
export class TemplateInstance {
  readonly template: Template;
  /** Move, hide or reparent this to do so to the whole instance. */
  readonly root: Group;
  /** In the order of the template's `objects`. */
  readonly objects: Readonly<SceneObjects['objects']>;
  readonly cameras: Readonly<SceneObjects['cameras']>;
  readonly lights: Readonly<SceneObjects['lights']>;
  /** For blending and events. The library's `update` advances it. */
  readonly mixer: AnimationMixer;
  readonly #skeletons: SceneObjects['skeletons'];
  readonly #clips = new Map<Animation, AnimationClip>();
  #onRemove: (() => void) | undefined;

  constructor(template: Template, made: SceneObjects, onRemove: () => void) {
    this.template = template;
    this.root = made.root;
    this.objects = made.objects;
    this.cameras = made.cameras;
    this.lights = made.lights;
    this.mixer = new AnimationMixer(made.root);
    this.#skeletons = made.skeletons;
    this.#onRemove = onRemove;
  }

  get removed(): boolean {
    return !this.#onRemove;
  }

  /** In the order of the template's `animations`. Each is made when it is first needed. */
  get clips(): AnimationClip[] {
    return this.template.animations.map((animation) => this.#clip(animation));
  }

  /** Plays the animation with this name or index, in place of any other. */
  play(which: string | number = 0, { time = 0, speed = 1, loop = true, fade = 0 }: PlayOptions = {}): AnimationAction {
    if (this.removed) refuse('play', 'this instance was removed; instantiate another');
    for (const [name, value] of Object.entries({ time, speed, fade })) {
      if (!Number.isFinite(value)) refuse('play', `${name} must be a finite number, not ${value}`);
    }
    const action = this.mixer.clipAction(this.#clip(this.#animation(which)));
    for (const clip of this.#clips.values()) {
      const other = this.mixer.existingAction(clip);
      if (other === action) continue;
      if (fade > 0 && other?.isScheduled()) other.fadeOut(fade);
      else other?.stop();
    }
    action.reset().setLoop(loop ? LoopRepeat : LoopOnce, Number.POSITIVE_INFINITY);
    // A clip of one key has no length, and three would divide by that to wrap the time.
    const { duration } = action.getClip();
    if (duration === 0) action.loop = LoopOnce;
    action.clampWhenFinished = true;
    action.time = loop && duration > 0 ? ((time % duration) + duration) % duration : time;
    action.timeScale = speed;
    if (fade > 0) action.fadeIn(fade);
    return action.play();
  }

  /** Stops every clip, which restores the pose from before they played. */
  stop(): void {
    this.mixer.stopAllAction();
  }

  /** Takes the instance out of the scene and frees what is its alone. Idempotent. */
  remove(): void {
    const onRemove = this.#onRemove;
    if (!onRemove) return;
    this.#onRemove = undefined;
    this.root.removeFromParent();
    for (const owned of [...this.#skeletons, ...this.lights]) owned.dispose();
    onRemove();
  }

  #animation(which: string | number): Animation {
    const { animations } = this.template;
    const found = typeof which === 'number' ? animations[which] : animations.find(({ name }) => name === which);
    if (found) return found;
    const names = animations.map(({ name }) => JSON.stringify(name)).join(', ') || 'none';
    return refuse('play', `there is no animation ${JSON.stringify(which)}; this template has ${names}`);
  }

  #clip(animation: Animation): AnimationClip {
    const clip = this.#clips.get(animation) ?? createClip(animation, this.objects);
    this.#clips.set(animation, clip);
    return clip;
  }
}
