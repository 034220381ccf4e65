// Runs evsim commands, one for each message, on a system whose only files are those of the message.
//
// A script's realm is this worker's own, which loses all but the language when the first script runs.
// tools/playground.js keeps the globals that are used here, as they were at the start.
import { Engine } from '../../npm/engine/engine.js';

const FOLDER = '/playground';
const FIRST_FILE = 3;
const MODE = { file: 0o100644, folder: 0o040755 };
const MOST_OUTPUT = 64 << 20;

/** The engine's own stack, and a part of it that it uses up before the browser's much smaller one. */
const WHOLE_STACK = 8 << 20;
const SAFE_STACK = 256 << 10;

const [post, listen] = [postMessage.bind(self), addEventListener.bind(self)];
const evaluate = eval;

const { port1, port2 } = new MessageChannel();
const hop = port1.postMessage.bind(port1);
/** @type {(value: undefined) => void} */
let endTurn;
port2.onmessage = () => endTurn(undefined);

/** @type {import('../guest/realm/platform.js').Platform} */
const platform = {
  newRealm: () => (realmsLeft-- > 0 ? { compile: evaluate } : undefined),
  hearRejections(listener) {
    listen('unhandledrejection', (event) => {
      event.preventDefault();
      listener(event.promise, false, event.reason);
    });
    listen('rejectionhandled', (event) => listener(event.promise, true, undefined));
  },
  turn: () =>
    new Promise((resolve) => {
      endTurn = resolve;
      hop(0);
    }),
  setting: {
    advice: 'real code runs under `everyOrder`, in a test of your own',
    mostFrames: 1500,
    isPlayground: true,
  },
};

let realmsLeft = 1;
/** @type {Promise<WebAssembly.Module>} */
let compiled;
let realmText = '';
/** @type {import('../guest/realm/platform.js').Driver | undefined} */
let driver;

function startRealm() {
  driver ??= evaluate(
    `(module=>{${realmText}\nreturn new module.exports.Driver(module.platform)})`,
  )({ platform });
  return driver?.start();
}

/** @param {Record<string, string>} files */
function diskOf(files) {
  const encoder = new TextEncoder();
  const contents = new Map(
    Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, encoder.encode(text)]),
  );
  /** @param {string} path */
  function realPath(path) {
    const real = path === '.' ? FOLDER : path.startsWith('/') ? path : `${FOLDER}/${path}`;
    if (real === '/' || real === FOLDER || contents.has(real)) return real;
    throw Object.assign(new Error('no such file'), { code: 'ENOENT' });
  }
  /** @param {string} path */
  function examine(path) {
    const real = realPath(path);
    const size = contents.get(real)?.length;
    const ino = [...contents.keys(), FOLDER].indexOf(real) + 2;
    return { dev: 1, ino, mode: size === undefined ? MODE.folder : MODE.file, size: size ?? 0 };
  }
  /** What is yet to be read of the one file that is open. @type {Uint8Array} */
  let rest;
  const forbid = () => {
    throw Object.assign(new Error('there is no disk here'), { code: 'EROFS' });
  };
  return {
    examine,
    /** @param {string} path */
    open(path) {
      const bytes = contents.get(realPath(path));
      if (!bytes) throw Object.assign(new Error('it is a folder'), { code: 'EISDIR' });
      rest = bytes;
      return FIRST_FILE;
    },
    close() {},
    /** @type {(descriptor: number, bytes: Uint8Array) => number} */
    read(_, bytes) {
      const part = rest.subarray(0, bytes.length);
      rest = rest.subarray(part.length);
      bytes.set(part);
      return part.length;
    },
    // prettier-ignore
    disk: {
      realPath, list: forbid, rename: forbid, remove: forbid, setMode: forbid,
      seek: forbid, examineOpen: forbid, modeMask: forbid,
      access: (/** @type {string} */ path) => void realPath(path),
    },
  };
}

/** @param {{ args: string[], files: Record<string, string> }} job @param {number} stackSize */
async function run({ args, files }, stackSize) {
  const streams = [0, 1, 2].map(() => ({ text: '', decoder: new TextDecoder() }));
  let size = 0;
  const engine = new Engine(await compiled, {
    ...diskOf(files),
    args,
    env: {},
    stackSize,
    realms: { start: startRealm },
    deferInterrupts() {},
    isInterrupted: () => false,
    isTerminal: () => false,
    write(descriptor, bytes) {
      if ((size += bytes.length) > MOST_OUTPUT)
        throw new Error(`the output is past the playground's limit of ${MOST_OUTPUT >> 20} MiB`);
      streams[descriptor].text += streams[descriptor].decoder.decode(bytes, { stream: true });
      return bytes.length;
    },
  });
  engine.start();
  if (engine.isSuspended) await driver?.serve(engine);
  const [, out, err] = streams.map(({ text }) => text);
  const note =
    stackSize < WHOLE_STACK && err ? 'note: in a browser the stack ends before that limit\n' : '';
  return { status: engine.result, out, err: err + note };
}

listen('message', async ({ data }) => {
  if (data.engine) [compiled, realmText] = [WebAssembly.compile(data.engine), data.realm];
  let result;
  try {
    result = await run(data, WHOLE_STACK).catch((error) => {
      if (error.name !== 'RangeError' && error.name !== 'InternalError') throw error;
      // The browser's stack ended. A second try lets the engine notice first, and say where.
      return run(data, SAFE_STACK);
    });
  } catch (error) {
    result = { status: 3, out: '', err: `evsim: error: ${Object(error).message}\n` };
  }
  post({ ...result, isReusable: driver?.isWhole ?? true });
});
