// The boundary between a guest, QuickJS or a realm, and the JavaScript of this folder. Each file here is a
// CommonJS module that also sees `host`, and the real `Promise` whatever a script calls by that name.

/** A task, target, event or port of the host. */
type Cell = { readonly cell: unique symbol };

type Callback = (...values: any[]) => any;

/** The script's own function that a callback stands for. Traces give its name and line. */
type Shown = unknown;

type CallSite = [name: string, start: number, end: number];

type FileTouch = [uses: number, path: string, movedTo: string];

type FileFacts = {
  path: string;
  size: number;
  isFolder: boolean;
  mayRead: boolean;
  mayWrite: boolean;
};

/** An event that the host fires. `element` is the index of its target, -2 for one that a script made, or -1. */
type HostEvent = {
  cell: Cell;
  type: string;
  value: any;
  promise?: Promise<unknown>;
  element: number;
  isInput: boolean;
  isFromRejection: boolean;
};

/** A change to an element. */
type Mutation = {
  type: 'attributes' | 'characterData' | 'childList';
  target: object;
  attributeName?: string;
  oldValue?: string | null;
  oldText?: string;
  newText?: string;
};

declare const host: Host;

interface Host {
  // withheld.c
  isNode: boolean;
  /** As in src/model/hosts.h. */
  name: string;
  engine: '' | 'chromium' | 'firefox';
  /** 0 in a browser. */
  nodeMajor: number;
  filesInOneTrip: boolean;
  /** Whether `import()` of a new file leaves the loop. */
  modulesTakeTrips: boolean;
  /** Whoever runs the command declares an element that was refused for its id, and runs it again. */
  suppliesElements?: boolean;
  /** How to run what is not modelled. */
  advice: string;
  /** The refusal for a file that is written for a test runner. */
  runnerAdvice: string;
  /**
   * Withholds on `levels[0]` each of the owner's members that no level has. With `shows`, functions
   * and objects are enumerable. A member's getter is also its setter.
   */
  complete(owner: string, shows: boolean, symbols: SymbolConstructor, ...levels: object[]): void;
  /** The type of each member that an owner of surface.txt has on this host. */
  members(owner: string): Record<string, string> | undefined;
  hasGlobal(name: string): boolean;
  /** Whether Node would take the name for one of its own modules. */
  isBuiltin(specifier: string): boolean;
  /** A number for the kind of object that QuickJS holds, whatever its prototype; 0 for no object. */
  classOf(value: unknown): number;
  /** Whether the script is reading the member of that name as the operand of `typeof`. */
  isAskedType(name: string): boolean;
  /** As `refuse`, but at that place if no code of the script's is running. */
  refuseNamed(message: string, start: number, end: number): never;
  /** It has each global of the real host, withheld. */
  backstop: object;

  // world.c
  write(text: string): void;
  /** Whole virtual milliseconds since the start. */
  now(isForDate?: boolean): number;
  /** The same for `performance.now`, which may be ahead by a fraction. */
  fineNow(): number;
  /** For start-date.js: where in the calendar the run began. */
  dateStart(): number;
  /** `usual`, unless the schedule has another number. */
  random(usual: number): number;
  /** An index below `count`. */
  choose(count: number): number;
  /** The verdict is to say that `process.env` starts empty. */
  assumeNoEnvironment(): void;
  /** It is to say that a sort's comparison was taken for a true order. */
  assumeTrueOrder(): void;
  /** Or that a value which differs between real runs was fixed. */
  assumeRealValue(): void;
  /** Ends the run as bad input. No script can catch it. */
  refuse(message: string): never;
  /** Where the script's own code is now. */
  here(): [start: number, end: number];
  /** The run goes on, and ends as failed unless a later call has no message. */
  setFailure(message: string | undefined, start: number, end: number): void;
  hasMicrotasks(): boolean;
  /** As if `error` had been thrown and not caught. */
  report(error: unknown): void;
  setExitCode(code: number): void;
  exit(): never;
  /** 0 is pending, 1 fulfilled, 2 rejected, and -1 no promise. */
  promiseState(value: unknown): [state: number, result: unknown];

  // tasks.c. `name` is the call as traces show it.
  setTimer(run: Callback, shown: Shown, delay: number, repeats: boolean, name: string): Cell;
  refresh(run: Callback, shown: Shown, timer: Cell): void;
  setReferenced(task: Cell, isReferenced: boolean): void;
  cancel(task: Cell): void;
  nextTick(run: Callback, shown: Shown): void;
  setImmediate(run: Callback, shown: Shown): Cell;
  queueMicrotask(run: Callback): void;
  /**
   * `run(true)` is to make the trip's next system call, and return whether it has more; it must run no
   * code of the script's. `run()` is called as the trip ends. src/host/calls.h explains these four.
   */
  trip(run: Callback, shown: Shown, ...rest: [...CallSite, ...FileTouch]): void;
  giveWay(...rest: [...CallSite, ...FileTouch]): void;
  watchBuffers(look: Callback): void;
  missedChanges(...rest: [...CallSite, changes: number]): number;
  fetch(run: (reply: number) => void, url: string, name: string): void;
  /** The status is 0 if the request failed. */
  reply(reply: number): [status: number, body: string];
  readBody(run: Callback, name: string): void;
  /** `run` is told the frame's time only if it declares a parameter. */
  requestFrame(run: Callback, shown: Shown): Cell;
  requestIdle(run: (didTimeout: number) => void, shown: Shown, timeout: number): Cell;
  postTask(run: Callback, shown: Shown, settle: Callback, priority: string, delay: number): Cell;
  yield(resume: Callback): Cell;
  setPriority(task: Cell, priority: string): void;
  /** Gives the running task a number, which `taskSignal` returns in it and in its microtasks. */
  enterTask(signal: number, endsYield: boolean): void;
  taskSignal(): number;

  // events.c
  newTarget(): Cell;
  newNode(): Cell;
  /** On `browser` this splits a search, so ask only where it shows. */
  isFirefox(why: string): boolean;
  globalTarget(): Cell;
  listen(
    run: Callback,
    shown: Shown,
    target: Cell,
    type: string,
    captures: boolean,
    name: string,
    resists?: boolean,
  ): Cell;
  unlisten(target: Cell, listener: Cell): void;
  newEvent(type: string, bubbles: boolean): Cell;
  dispatch(target: Cell, event: Cell, object: object): void;
  markEvent(event: Cell, isStopped?: boolean, atOnce?: boolean, isCancelled?: boolean): void;
  isForWindow(event: Cell): boolean;
  phase(event: Cell): number;
  newChannel(): [port1: Cell, target1: Cell, port2: Cell, target2: Cell];
  setPort(port: Cell, isStarted: boolean, isReferenced: boolean): void;
  /** With no port, the message goes to the window. */
  send(port: Cell | null, value: unknown): void;
  /** On Node: whether the port's `close` event is yet to come. */
  hasHandle(port: Cell): boolean;
  closePort(port: Cell): void;
  page(): { target: Cell; elements: { name: string; parent: number; target: Cell }[] };
  /** The last user's event with a value that reached an element. Its index is -1 if none has. */
  lastInput(element: Cell): [index: number, value: string];
  click(element: Cell): void;
  setCheckbox(element: Cell, isCheckbox: boolean): void;
  setChecked(element: Cell, isChecked: boolean): void;
  isChecked(element: Cell): boolean;
  /** On the clock of `now`. It is 0 outside an idle callback. */
  idleDeadline(): number;
  setText(element: Cell, text: string): void;
  newObserver(run: Callback, shown: Shown): Cell;
  signalObserver(observer: Cell, hasRecords: boolean): void;

  // files.c. A string in place of a result is an error's code, such as ENOENT.
  stat(path: string): FileFacts | string;
  isLink(path: string): boolean;
  areEqual(bytes: Uint8Array, others: Uint8Array): boolean;
  read(path: string): ArrayBuffer | string;
  decode(utf8: ArrayBufferLike): string;
  encode(text: string): ArrayBuffer;
  /** `working` is missing if it lies outside the project. */
  paths(): { entry: string; project: string; working?: string };

  // modules.c
  source(path: string): string;
  compileCommon(path: string): Callback;
  isCommon(path: string): boolean;
  isEntryCommon(): boolean;
  /** The modules that a file names. `clause` is empty for a call. */
  requests(
    path: string,
  ): { name: string; clause: string; isRequired: boolean; hasAttributes: boolean }[];
  /** What the hook `lex` gives for a file, remembered between runs. */
  exportedNames(path: string): string;
  /** Whether the script's own code is in a `try` block now. */
  isTried(): boolean;
  /** Runs an entry that is a classic script or an ES module. */
  runEntry(): void;
}
