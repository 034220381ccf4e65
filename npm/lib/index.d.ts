export interface WrapOptions {
  /** What a failure calls it: `db` gives `db.get`. By default, its class's or function's name. */
  name?: string;
  /** The least and the most that a call takes, in milliseconds. By default, any time. */
  takes?: readonly [least: number, most: number];
  /** Whether a call may fail, before or after it has taken effect. */
  mayFail?: boolean;
}

export interface Io {
  /** Makes each call of a function, or of an object's methods, an operation that takes time. */
  wrap<T extends object>(target: T, options?: WrapOptions): T;
  choose: typeof choose;
}

export interface Options {
  /** How many orders to sample. The default is 500. */
  runs?: number;
  /** Another seed samples other orders. The default is 0. */
  seed?: number;
  /** Makes only the run that a failure named. */
  schedule?: string;
  /** How many milliseconds the thread may lose unseen between two idle waits. The default is 1. */
  jitter?: number;
  /** How many calls of one run may fail, of `fetch` and those with `mayFail`. The default is 1. */
  faults?: number;
  /** Goes on until every order is covered, and rejects if that cannot be done. */
  prove?: boolean;
  /** In real milliseconds. When they have passed, it rejects for want of a verdict. */
  timeout?: number;
  signal?: AbortSignal;
  /** Where to write the viewer's page of the run that fails, or else of the one replayed or the usual one. */
  page?: string;
}

export interface Assumption {
  kind: 'jitter' | 'random' | 'clock' | 'network' | 'faults' | 'pending';
  text: string;
}

export interface Result {
  /** How many different runs of the body were made. */
  runs: number;
  /** Whether every order was covered, under `assumes`. */
  complete: boolean;
  assumes: Assumption[];
}

/** What `everyOrder` rejects with when the body fails in some order. */
export interface OrderError extends Error {
  code: 'EVSIM_FAILED';
  /** The body's own error. */
  cause: unknown;
  /** Replays the run, as the option of that name. */
  schedule: string;
}

/**
 * Runs `body` again and again, with its timers, wrapped calls and requests in other orders. It
 * rejects with an {@link OrderError} if the body fails in one, and with an error whose `code` is
 * `EVSIM_NO_VERDICT` if it cannot tell.
 */
export function everyOrder(body: (io: Io) => unknown, options?: Options): Promise<Result>;

/** Any one of its arguments. Outside a run, the first. */
export function choose<const T extends readonly [unknown, ...unknown[]]>(...values: T): T[number];
export function choose<T>(...values: T[]): T;
