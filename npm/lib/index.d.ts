export interface WrapOptions {
  /** What a failure calls it: `db` gives `db.get`. By default, its class's or function's name. */
  name?: string | undefined;
  /** The least and the most that a call takes, in whole milliseconds. By default, any time. */
  takes?: readonly [least: number, most: number] | undefined;
  /**
   * Whether a call may fail, before or after it has taken effect. It then rejects with an error
   * whose `code` is `EVSIM_FAULT`.
   */
  mayFail?: boolean | undefined;
}

/** What the body is given. */
export interface Io {
  /**
   * Makes each call of a function, or of an object's methods, an operation that takes time: it takes
   * effect at one instant, and its caller hears at a later one. Every such call returns a promise,
   * so call a synchronous method on the target itself.
   *
   * @example
   * const db = io.wrap(new MemoryDb(), { name: 'db', takes: [1, 50] });
   */
  wrap<T extends object>(this: void, target: T, options?: WrapOptions): T;
  choose: typeof choose;
  /**
   * Waits until no request, reply, wrapped call or work on a file is on its way, nor anything that they
   * queued for the next turn. It does not wait for frames, or for timers of more than 1 ms.
   */
  settled(this: void): Promise<void>;
}

export interface Options {
  /** How many orders to sample. The default is 500, or fewer for a long body. */
  runs?: number | undefined;
  /** Another seed samples other orders. The default is 0. */
  seed?: number | undefined;
  /** Makes only the run that a failure named. */
  schedule?: string | undefined;
  /** How many milliseconds the thread may lose unseen between two idle waits. The default is 1. */
  jitter?: number | undefined;
  /** How many calls of one run may fail, of `fetch` and those with `mayFail`. The default is 1. If it is given, a connection may be reset too. */
  faults?: number | undefined;
  /** How many milliseconds replies, sockets and frames may be late in one run, in all. The default is 800. */
  late?: number | undefined;
  /** The hosts beyond this machine that a run may really reach. */
  allow?: readonly string[] | undefined;
  /** Called before each order, outside it. A promise that it returns is waited for. */
  beforeEach?: (() => unknown) | undefined;
  /** The same after each order, however that ended. */
  afterEach?: (() => unknown) | undefined;
  /** Goes on until every order is covered, and rejects if that cannot be done. */
  prove?: boolean | undefined;
  /** In real milliseconds. When they have passed, it rejects for want of a verdict. */
  timeout?: number | undefined;
  /** Stops the search, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Where to write the viewer's page of the run that fails, or else of the one replayed or the usual one. */
  page?: string | undefined;
}

/** Something that the runs took for granted. A pass says nothing of what lies beyond it. */
export interface Assumption {
  kind:
    | 'atomic'
    | 'clock'
    | 'disk'
    | 'environment'
    | 'late'
    | 'unordered'
    | 'faults'
    | 'jitter'
    | 'mocks'
    | 'network'
    | 'pending'
    | 'process'
    | 'random'
    | 'timers';
  /** With the line that it is about, and the option that widens it. */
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

/** What `everyOrder` rejects with when it cannot tell. The message gives the cause and a remedy. */
export interface NoVerdictError extends Error {
  code: 'EVSIM_NO_VERDICT';
}

/**
 * Runs `body` again and again, with its timers, wrapped calls and requests in other orders. The body
 * fails if it throws, leaves a rejection unhandled, or waits with nothing pending. It must create
 * all that it changes, since each run has to start alike.
 *
 * It rejects with an {@link OrderError} or a {@link NoVerdictError}.
 *
 * @example
 * test('two edits of one cart both last', () =>
 *   everyOrder(async (io) => {
 *     const db = io.wrap(new MemoryDb(), { name: 'db' });
 *     await Promise.all([addItem(db, 'tea'), addItem(db, 'milk')]);
 *     expect(await db.items()).toHaveLength(2);
 *   }));
 */
export function everyOrder(body: (io: Io) => unknown, options?: Options): Promise<Result>;

/** Any one of its arguments. Outside a run, the first. */
export function choose<const T extends readonly [unknown, ...unknown[]]>(...values: T): T[number];
export function choose<T>(...values: T[]): T;
