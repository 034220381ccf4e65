// What driver/ needs from whoever runs it, Node or a page's worker, and what it gives them.
import type { Channel, Engine } from '../../../npm/engine/engine.js';

export interface Realm {
  /** Evaluates an expression there. */
  compile(text: string): any;
}

export interface Setting {
  /** How to run what is not modelled. */
  advice: string;
  /** How deeply a script's calls may nest, with room left for the engine's. */
  mostFrames: number;
  /** It has no packages, and declares the elements that a script asks for. */
  isPlayground: boolean;
}

export interface Platform {
  /** Undefined if there is no other to be had. */
  newRealm(): Realm | undefined;
  /** From now on it is told of each promise that is rejected with no handler, or gains one later. */
  hearRejections(listener: (promise: object, isHandled: boolean, reason: unknown) => void): void;
  /** Settles in a later task of the real loop. */
  turn(): Promise<unknown>;
  setting: Setting;
}

export interface Driver {
  /** Opens a channel for the engine. */
  start(): Channel;
  /** Serves an engine that has been started, until its command ends. */
  serve(engine: Engine): Promise<void>;
  /** Whether its realm is as it was before any script ran. */
  readonly isWhole: boolean;
}
