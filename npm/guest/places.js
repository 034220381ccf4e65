// Where in the user's files a call was made.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const path = require('node:path');
const { fileURLToPath } = require('node:url');

/** @typedef {{ path: string, line: number, column: number }} Place */

const NEAR = 7;
const FAR = 40;
/** In a program's process, all of evsim is one bundle. */
const OWN =
  __dirname === 'evsim:'
    ? [__dirname]
    : ['../', '../../src/runtime/'].map((folder) => path.join(__dirname, folder));
const folder = process.cwd();

/** How to show a file, where that is not its path from the working folder. @type {Map<string, string>} */
const shownPaths = new Map();
/** By file, then by offset. @type {Map<string, Map<number, Place>>} */
const known = new Map();
/** @type {Map<string | null | undefined, number>} */
const ranks = new Map();

/** @type {WeakMap<object, Place | undefined>} */
const bequests = new WeakMap();

const BOOKKEEPERS =
  /^node:internal\/deps\/undici|[\\/](@mswjs[\\/]interceptors|@open-draft[\\/]logger|nock[\\/]lib[\\/]socket)/;

const HOOKS = 'node:internal/promise_hooks';
const DRAIN = 'node:internal/process/task_queues';

const RANK = { own: 0, node: 1, package: 2, user: 3 };

/** @param {string | null | undefined} file */
function rankOf(file) {
  let rank = ranks.get(file);
  if (rank === undefined) {
    if (!file || OWN.some((start) => file.startsWith(start))) rank = RANK.own;
    else if (file.startsWith('node:') || file === '[eval]') rank = RANK.node;
    else rank = /[\\/]node_modules[\\/]/.test(file) ? RANK.package : RANK.user;
    ranks.set(file, rank);
  }
  return rank;
}

/** @type {(error: Error, frames: NodeJS.CallSite[]) => NodeJS.CallSite[]} */
const asFrames = (_error, frames) => frames;

/**
 * The stack, as frames or as text. The text goes through the test runner's source maps.
 * @param {number} depth
 * @param {boolean} isText
 * @returns {any}
 */
function capture(depth, isText) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: '' };
  if (!isText) Error.prepareStackTrace = asFrames;
  Error.stackTraceLimit = depth;
  try {
    Error.captureStackTrace(holder, capture);
    return holder.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** @returns {NodeJS.CallSite[]} */
const frames = () => capture(FAR, false);

/** The user's own code is better than a package's. Returns -1 if there is neither. */
function bestIndex(/** @type {(string | null | undefined)[]} */ files) {
  const found = files.map(rankOf);
  return found.includes(RANK.user) ? found.indexOf(RANK.user) : found.indexOf(RANK.package);
}

/** @type {(file: string, line: unknown, column: unknown) => Place} */
function placeAt(file, line, column) {
  const full = file.startsWith('file:') ? fileURLToPath(file) : file;
  const shown = shownPaths.get(full) ?? path.relative(folder, full);
  return { path: shown, line: Number(line), column: Number(column) };
}

/** Each has a file, a line and a column. @param {unknown} stack */
const linesOf = (stack) => [
  ...String(stack).matchAll(/^ +at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm),
];

/** The place that the text of a stack points to. @param {unknown} stack */
function placeInStack(stack) {
  const lines = linesOf(stack);
  const found = lines[bestIndex(lines.map((line) => line[1]))];
  return found && placeAt(found[1], found[2], found[3]);
}

/**
 * What Node's own code does in the callback of `resource` is put down to `place`.
 * @type {(resource: object, place: Place | undefined) => void}
 */
const bequeath = (resource, place) => void bequests.set(resource, place);

/**
 * Gives an error of the system a stack that leads to `place`, and not into evsim.
 * @type {(error: any, place: Place | undefined) => void}
 */
function blame(error, place) {
  if (typeof error?.syscall !== 'string') return;
  const frame = place ? `\n    at ${path.resolve(folder, place.path)}:${place.line}:${place.column}` : ''; // prettier-ignore
  error.stack = `${error.name}: ${error.message}${frame}`;
}

/** The place of the call in progress. The same place is always the same object. */
function here() {
  /** @type {NodeJS.CallSite[]} */
  let stack = capture(NEAR, false);
  let frame = stack.find((each) => rankOf(each.getFileName()) === RANK.user);
  if (!frame) {
    stack = frames();
    frame = stack[bestIndex(stack.map((each) => each.getFileName()))];
    if (!frame) return bequests.get(executionAsyncResource());
  }
  const file = /** @type {string} */ (frame.getFileName());
  let places = known.get(file);
  if (!places) known.set(file, (places = new Map()));
  let place = places.get(frame.getPosition());
  if (!place) {
    place =
      placeInStack(capture(FAR, true)) ??
      placeAt(file, frame.getLineNumber(), frame.getColumnNumber());
    places.set(frame.getPosition(), place);
  }
  return place;
}

/** The line in another of the user's files that has led to `place`, if that is where the call in progress is. @param {Place | undefined} place */
function callerOf(place) {
  const places = linesOf(capture(FAR, true))
    .filter((line) => rankOf(line[1]) === RANK.user)
    .map((line) => placeAt(line[1], line[2], line[3]));
  if (!place || places[0]?.path !== place.path || places[0].line !== place.line) return undefined;
  return places.find(({ path }) => path !== place.path);
}

/**
 * In a promise hook: whose code made the promise, if any, by its name if it is the user's; and the
 * builtin that it called for that, if it did.
 */
function promiseCall() {
  const stack = frames();
  const hooks = stack.map((frame) => frame.getFileName()).lastIndexOf(HOOKS);
  const first = stack.findIndex((frame, i) => i > hooks && frame.getFileName());
  if (first < 0 || stack[first].isAsync() || stack[first].getFileName() === DRAIN) return {};
  const builtin = first > hooks + 1 ? stack[first - 1].getFunctionName() : undefined;
  const callers = [
    "evsim's code",
    "Node's code",
    "a package's code",
    stack[first].getFunctionName(),
  ];
  return {
    builtin: builtin ?? undefined,
    caller: callers[rankOf(stack[first].getFileName())] ?? '',
  };
}

/** Node starts the stack of a syntax error with its file and line, the line's text, and carets. @param {any} error */
function placeOfSyntaxError(error) {
  const [, file, line, indent] = /^(.+):(\d+)\n.*\n( *)/.exec(error.stack) ?? [];
  return error.name === 'SyntaxError' && rankOf(file) >= RANK.package
    ? placeAt(file, line, indent.length + 1)
    : undefined;
}

/** Whoever called the shim. */
function nearestCaller() {
  /** @type {NodeJS.CallSite[]} */
  const stack = capture(NEAR + 2, false);
  return stack.find((frame) => rankOf(frame.getFileName()) !== RANK.own);
}

/** The file of whoever called the shim. */
const callerFile = () => nearestCaller()?.getFileName() ?? '';

/** @param {string | null | undefined} file */
const isUsersFile = (file) => rankOf(file) === RANK.user;

/** Whether the user's own code called the shim, and no package or part of Node. */
const isUsersCall = () => isUsersFile(callerFile());

/** The same if that is one of Node's own; else the empty string. */
function callerInNode() {
  const file = callerFile();
  return rankOf(file) === RANK.node ? file : '';
}

/** A stack costs too much to take unless such a package is loaded. */
let hasBookkeepers = false;
const expectBookkeeping = () => void (hasBookkeepers = true);

/** Whether the caller wants a time or a random number only for a log or an id, which no order hangs on. */
const isBookkeeping = () => hasBookkeepers && BOOKKEEPERS.test(callerFile());

/** " (cart.js:4)", or nothing. @param {Place | undefined} place */
const inBrackets = (place) => (place ? ` (${place.path}:${place.line})` : '');

module.exports = {
  bequeath,
  blame,
  callerInNode,
  callerOf,
  expectBookkeeping,
  frames,
  here,
  inBrackets,
  isBookkeeping,
  nearestCaller,
  isUsersCall,
  isUsersFile,
  placeAt,
  placeInStack,
  placeOfSyntaxError,
  promiseCall,
  shownPaths,
};
