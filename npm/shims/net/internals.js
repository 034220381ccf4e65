// All that the sockets know of Node's internals. Node's own `net`, `tls` and `http2` run unchanged;
// what is stood in for lies beneath them, in the methods of the handles that libuv would serve.
//
// Each handle has a Plug. One with a `model` gives its work to that, and any other is left real.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { constants } = require('node:os');
const { OWNER, aside, currentRun, patch, realProcess, replace } = require('../../guest/patch.js');
const { callerInNode } = require('../../guest/places.js');

/**
 * @typedef {{ address: string, port: number }} Address That of a Unix socket is its path, and port -1.
 * @typedef {(status: number) => void} Done
 * @typedef {Buffer | number} News Bytes, or one of CODE.
 *
 * @typedef {object} Model
 * @property {(bytes: Buffer, done: Done) => number | undefined} [write] Gives its status, or else
 *   calls `done` later.
 * @property {(done: Done) => void} [shutdown]
 * @property {(done: () => void, isReset: boolean) => void} close
 * @property {() => void} [noteChange] The plug's `isReading` or `isReferenced` has changed.
 *
 * @typedef {object} Network Each is called for every handle, in a run or not.
 * @property {(plug: Plug, to: Address, done: Done) => number} connect
 * @property {(plug: Plug, at: Address) => number | undefined} bind Nothing if it is to be real.
 * @property {(plug: Plug) => void} listen
 * @property {(plug: Plug, bytes: Buffer) => boolean} beforeWrite Whether it may write. It may be given a model.
 * @property {(plug: Plug) => void} beforeClose It may be given a model.
 * @property {(host: string, what: string) => boolean} mayAsk For what has no model.
 * @property {(name: string, key: string, ask: (done: (...values: any[]) => void) => number, done: (...values: any[]) => void) => number} lookUp
 */

/** Under Node's permission model there are none. @param {string} name @returns {any} */
function binding(name) {
  const { emitWarning } = realProcess;
  realProcess.emitWarning = () => {};
  try {
    return Reflect.get(realProcess, 'binding')(name);
  } catch {
    return {};
  } finally {
    realProcess.emitWarning = emitWarning;
  }
}

const { TCP } = binding('tcp_wrap');
const { Pipe } = binding('pipe_wrap');
const streams = binding('stream_wrap');
const cares = binding('cares_wrap');
const { streamBaseState: state } = streams;

const ENCODINGS = /** @type {const} */ ({
  writeAsciiString: 'ascii',
  writeBuffer: undefined,
  writeLatin1String: 'latin1',
  writeUcs2String: 'ucs2',
  writeUtf8String: 'utf8',
});
const WRITES = [...Object.keys(ENCODINGS), 'writev'];
const OPTIONS = ['fchmod', 'setKeepAlive', 'setNoDelay', 'setTypeOfService'];

/** If this Node is not as expected, nothing is stood in for, and a run's sockets are refused. */
const isSupported =
  ['kReadBytesOrError', 'kArrayBufferOffset', 'kBytesWritten', 'kLastWriteWasAsync'].every(
    (key) => streams[key] in (state ?? []),
  ) &&
  [...WRITES, 'bind', 'close', 'connect', 'listen', 'readStart', 'shutdown'].every(
    (key) => TCP?.prototype[key] && Pipe?.prototype[key],
  );

const LONGEST_READ = 1 << 16;
/** As libuv gives them. */
const CODE = {
  end: -4095,
  noSuchHost: -3008,
  cancelled: -constants.errno.ECANCELED,
  inUse: -constants.errno.EADDRINUSE,
  noFile: -constants.errno.ENOENT,
  noAddress: -constants.errno.EADDRNOTAVAIL,
  notConnected: -constants.errno.ENOTCONN,
  pipe: -constants.errno.EPIPE,
  refused: -constants.errno.ECONNREFUSED,
  reset: -constants.errno.ECONNRESET,
};

/** As c-ares gives it. */
const QUERY_CANCELLED = 24;

/** @type {WeakMap<object, Plug>} */
const plugs = new WeakMap();
/** While it is set, the handles' methods are the real ones. */
let isReal = false;

/** @type {<T>(work: () => T) => T} */
function really(work) {
  const before = isReal;
  isReal = true;
  try {
    return aside(work);
  } finally {
    isReal = before;
  }
}

/** @type {(object: any, name: string) => any} */
const bySymbol = (object, name) =>
  object[Object.getOwnPropertySymbols(object).find((key) => key.description === name) ?? ''];

/** @type {(owner: object, key: string, value: unknown) => void} */
const shadow = (owner, key, value) =>
  void Object.defineProperty(owner, key, { value, writable: true, configurable: true });

class Plug {
  static #count = 0;
  serial = Plug.#count++;
  /** @type {Model | undefined} */
  model;
  /** It has no real socket. */
  isVirtual = false;
  isReading = false;
  isReferenced = true;
  /** @type {Address | undefined} Of a virtual one. */
  local;
  /** @type {Address | undefined} */
  peer;
  /** @type {Buffer | undefined} What TLS was last given to encrypt. */
  clearText;
  /** @type {Uint8Array | undefined} Where its owner wants the bytes. */
  userBuffer;
  /** @type {any} What TLS or HTTP/2 reads from and writes to, in the place of the handle. */
  twin;
  /** @type {any} The last stream whose real reads were taken. */
  #tapped;
  /** @type {(news: News) => void} */
  #listener = () => {};
  /** @type {AsyncResource | undefined} */
  #context;
  #counts = { bytesRead: 0, bytesWritten: 0 };

  /** @param {any} handle */
  constructor(handle) {
    this.handle = handle;
    /** Where it is read and written: above TLS, if that began outside a run. */
    this.stream = handle;
    this.isReading = Boolean(handle.reading);
    plugs.set(handle, this);
  }

  /** A pipe that did not come by `connect` or `listen` has none. @param {any} stream */
  static of(stream) {
    const handle = stream._parent ?? stream;
    if (plugs.has(handle) || !(handle instanceof TCP)) return plugs.get(handle);
    const plug = new Plug(handle);
    plugs.set((plug.stream = stream), plug);
    return plug;
  }

  /** The socket or the server. */
  get owner() {
    return bySymbol(this.stream, 'owner_symbol');
  }

  /** The name or the address that it was told to connect to. @returns {string} */
  get host() {
    return this.owner?._host ?? this.peer?.address;
  }

  /** @param {'getsockname' | 'getpeername'} method @returns {Address | undefined} */
  addressBy(method) {
    const found = { address: '', port: 0 };
    return this.handle[method]?.(found) === 0 ? found : undefined;
  }

  /** Hands it over. Its callbacks will have the present async context. @param {Model} model */
  attach(model) {
    this.model = model;
    this.#context = new AsyncResource('evsim');
    /** @type {any} */ (this.#context)[OWNER] = undefined;
    // Else the HTTP server would read it from C++. TLS and HTTP/2 do so, from a twin.
    const get = () => callerInNode() !== 'node:_http_server';
    if (this.isVirtual)
      Object.defineProperty(this.stream, 'isStreamBase', { get, configurable: true });
    for (const key of this.isVirtual ? /** @type {const} */ (['bytesRead', 'bytesWritten']) : [])
      Object.defineProperty(this.stream, key, { get: () => this.#counts[key], configurable: true });
  }

  /** @type {<T>(work: () => T) => T} */
  inContext(work) {
    return /** @type {AsyncResource} */ (this.#context).runInAsyncScope(work);
  }

  /** @param {Buffer} bytes @param {Done} done */
  write(bytes, done) {
    this.#counts.bytesWritten += bytes.length;
    return this.model?.write?.(bytes, done);
  }

  /** How many bytes it can be given at once. */
  get room() {
    return this.userBuffer?.length ?? LONGEST_READ;
  }

  /** Has its owner read this. @param {News} news */
  give(news) {
    const { stream, twin, userBuffer } = this;
    const isBytes = typeof news !== 'number';
    if (isBytes) this.#counts.bytesRead += news.length;
    this.inContext(() => {
      if (twin && isBytes) return twin.readBuffer(news);
      if (twin?.reader && news === CODE.end) return twin.emitEOF();
      const reader = twin?.reader ?? stream;
      // The owner may keep the memory, or give it away.
      const room = isBytes ? (userBuffer ?? Buffer.allocUnsafeSlow(news.length)) : undefined;
      if (isBytes) room?.set(news);
      state[streams.kReadBytesOrError] = isBytes ? news.length : news;
      state[streams.kArrayBufferOffset] = 0;
      const next = reader.onread(userBuffer ? undefined : room?.buffer);
      if (userBuffer && next) this.userBuffer = next;
    });
  }

  /** Has a listener accept a new virtual socket, which `prepare` is shown first. @param {(plug: Plug) => void} prepare */
  accept(prepare) {
    this.inContext(() => {
      const plug = new Plug(new this.handle.constructor(0));
      prepare(plug);
      this.handle.onconnection(0, plug.handle);
    });
  }

  /** Tells of each real connection that a listener accepts. @param {(plug: Plug) => void} listener */
  watchAccepts(listener) {
    const { handle } = this;
    const { onconnection } = handle;
    handle.onconnection = (/** @type {number} */ status, /** @type {any} */ accepted) => {
      if (accepted && !plugs.has(accepted)) listener(new Plug(accepted));
      return onconnection.call(handle, status, accepted);
    };
  }

  /** What is really read goes to `listener`, and no longer to the owner. @param {(news: News) => void} listener */
  tap(listener) {
    const { stream } = this;
    this.#listener = listener;
    if (this.#tapped === stream) return;
    this.#tapped = stream;
    const { onread } = stream;
    const realBuffer = this.userBuffer && Buffer.allocUnsafeSlow(LONGEST_READ);
    if (realBuffer) really(() => stream.useUserBuffer(realBuffer));
    // C++ keeps the function that it was given, and Node's JavaScript now sees only the shadow.
    stream.onread = (/** @type {ArrayBuffer} */ memory) => {
      const count = state[streams.kReadBytesOrError];
      if (count < 0) this.#listener(count);
      else if (count > 0 && realBuffer) this.#listener(Buffer.from(realBuffer.subarray(0, count)));
      else if (count > 0)
        this.#listener(Buffer.from(memory, state[streams.kArrayBufferOffset], count));
    };
    shadow(stream, 'onread', onread);
    stream[OWNER] = null;
  }

  /** @type {(done: Done) => number} Set while it is connecting. */
  realConnect = () => CODE.cancelled;

  /** @param {boolean} isReading */
  realRead(isReading) {
    really(() => (isReading ? this.stream.readStart() : this.stream.readStop()));
  }

  /** @param {boolean} isReferenced */
  realReference(isReferenced) {
    really(() => (isReferenced ? this.handle.ref() : this.handle.unref()));
  }

  /** Gives the status, or else calls `done` later. @param {Buffer} bytes @param {Done} done @returns {number | undefined} */
  realWrite(bytes, done) {
    return really(() => {
      const request = new streams.WriteWrap();
      Object.assign(request, { handle: this.stream, oncomplete: done, bytes });
      const result = this.stream.writeBuffer(request, bytes);
      const isLater = typeof result !== 'number' || (result === 0 && state[streams.kLastWriteWasAsync]); // prettier-ignore
      return isLater ? undefined : result;
    });
  }

  /** @param {Done} done */
  realShutdown(done) {
    really(() => {
      const request = Object.assign(new streams.ShutdownWrap(), { oncomplete: done });
      const status = this.stream.shutdown(Object.assign(request, { handle: this.stream }));
      if (status !== 0) process.nextTick(done, Math.min(status, 0));
    });
  }

  /** @param {() => void} [done] */
  realClose(done, isReset = false) {
    this.handle[OWNER] = null;
    really(() => (isReset ? this.handle.reset(done) : this.handle.close(done)));
  }
}

/**
 * Stands in for a method. `shim` gets the handle's plug, if it has one, and what makes the real call.
 * @type {(kinds: any[], key: string, shim: (plug: Plug | undefined, values: any[], real: () => any, self: any) => any) => void}
 */
function standIn(kinds, key, shim) {
  for (const kind of kinds) {
    replace(kind.prototype, key, {
      apply(original, self, values) {
        const real = () => Reflect.apply(original, self, values);
        return isReal ? real() : shim(plugs.get(self), values, real, self);
      },
    });
  }
}

/** A copy of what a write holds. @type {(key: string, values: any[]) => Buffer} */
function bytesOf(key, [, data, areBuffers]) {
  if (key !== 'writev') return Buffer.from(data, Reflect.get(ENCODINGS, key));
  if (areBuffers) return Buffer.concat(data);
  const pieces = [];
  for (let at = 0; at < data.length; at += 2)
    pieces.push(typeof data[at] === 'string' ? Buffer.from(data[at], data[at + 1]) : data[at]);
  return Buffer.concat(pieces);
}

/** @param {any[]} kinds @param {Network} network */
function installStreams(kinds, network) {
  for (const key of WRITES) {
    standIn(kinds, key, (known, values, real, self) => {
      const plug = known ?? (currentRun() && !self._parent?.reader ? Plug.of(self) : undefined);
      if (!plug) return real();
      const bytes = bytesOf(key, values);
      if (plug.stream !== self) return ((plug.clearText = bytes), real());
      if (!network.beforeWrite(plug, bytes)) return CODE.pipe;
      if (!plug.model) return real();
      // From Node 26 a write brings no request, and returns one if it has to wait.
      const request = values[0] ?? { writeStatus: null };
      const status = plug.write(bytes, (status) => request.oncomplete(status));
      state[streams.kBytesWritten] = bytes.length;
      state[streams.kLastWriteWasAsync] = Number(status === undefined);
      if (!values[0]) state[streams.kLastWriteErr] = 0;
      return status ?? (values[0] ? 0 : request);
    });
  }
  for (const key of ['readStart', 'readStop']) {
    standIn(kinds, key, (plug, _values, real, self) => {
      if (!plug || plug.stream !== self) return real();
      plug.isReading = key === 'readStart';
      return plug.model ? (plug.model.noteChange?.(), 0) : real();
    });
  }
  standIn(kinds, 'useUserBuffer', (plug, [buffer], real, self) => {
    if (!plug?.twin) (plug ?? new Plug(self)).userBuffer = buffer;
    return plug?.model && !plug.twin ? undefined : real();
  });
  standIn(kinds, 'shutdown', (plug, [request], real, self) => {
    if (!plug?.model?.shutdown || plug.stream !== self) return real();
    plug.model.shutdown((status) => request.oncomplete(status));
    return 0;
  });
}

/** @param {Network} network */
function installHandles(network) {
  const kinds = [TCP, Pipe];
  for (const key of ['connect', 'connect6']) {
    standIn(kinds, key, (known, [request, address, port = -1], real, self) => {
      const plug = known ?? new Plug(self);
      const { oncomplete } = request;
      plug.realConnect = (done) => (
        (request.oncomplete = done),
        plug.model ? really(real) : real()
      );
      plug.peer = { address, port };
      const done = (/** @type {number} */ status) =>
        oncomplete.call(request, status, self, request, status === 0, status === 0);
      return network.connect(plug, plug.peer, done);
    });
  }
  for (const key of ['bind', 'bind6']) {
    standIn(kinds, key, (known, [address, port = -1], real, self) => {
      const plug = known ?? new Plug(self);
      plug.local = { address, port };
      // A server's handle gets its owner only once it is bound.
      return (plug.owner ? undefined : network.bind(plug, plug.local)) ?? real();
    });
  }
  standIn(kinds, 'listen', (known, _values, real, self) => {
    const plug = known ?? new Plug(self);
    const status = plug.isVirtual ? 0 : real();
    if (status === 0) network.listen(plug);
    return status;
  });
  for (const key of ['close', 'reset']) {
    standIn(kinds, key, (known, [done = () => {}], real, self) => {
      const plug = known ?? (currentRun() && Plug.of(self));
      if (plug) network.beforeClose(plug);
      return plug?.model ? (plug.model.close(done, key === 'reset'), 0) : real();
    });
  }
  for (const key of ['ref', 'unref']) {
    standIn(kinds, key, (plug, _values, real) => {
      if (plug) plug.isReferenced = key === 'ref';
      plug?.model?.noteChange?.();
      return real();
    });
  }
  for (const key of /** @type {const} */ (['getsockname', 'getpeername'])) {
    standIn([TCP], key, (plug, [found], real) => {
      if (!plug?.isVirtual) return real();
      const at = key === 'getsockname' ? plug.local : plug.peer;
      if (!at) return CODE.notConnected;
      const family = at.address.includes(':') ? 'IPv6' : 'IPv4';
      Object.assign(found, { address: at.address, family, port: at.port });
      return 0;
    });
  }
  for (const key of OPTIONS)
    standIn(kinds, key, (plug, _values, real) => (plug?.isVirtual ? 0 : real()));
}

/** A stream of JavaScript's that does for TLS or HTTP/2 what the handle would. @param {Plug} plug @param {Network} network */
function twinOf(plug, network) {
  const twin = new (binding('js_stream').JSStream)();
  /** C++ cannot be told within its call. @type {(finish: string, request: object) => Done} */
  const ending = (finish, request) => (status) =>
    process.nextTick(() => twin[finish](request, status));
  return Object.assign(twin, {
    isClosing: () => false,
    onread() {},
    onreadstart: () => (plug.handle.readStart(), 0),
    onreadstop: () => (plug.handle.readStop(), 0),
    onshutdown(/** @type {object} */ request) {
      if (!plug.model?.shutdown) return CODE.notConnected;
      plug.model.shutdown(ending('finishShutdown', request));
      return 0;
    },
    onwrite(/** @type {object} */ request, /** @type {Buffer[]} */ pieces) {
      const done = ending('finishWrite', request);
      const bytes = Buffer.concat(pieces);
      const status =
        network.beforeWrite(plug, bytes) && plug.model ? plug.write(bytes, done) : CODE.pipe;
      if (status === 0) done(0);
      return status ?? 0;
    },
  });
}

/** @param {any} tls @param {Network} network */
function installTls(tls, network) {
  replace(tls, 'wrap', {
    apply(original, self, [handle, ...values]) {
      if (!(handle instanceof TCP || handle instanceof Pipe))
        return Reflect.apply(original, self, [handle, ...values]);
      const plug = plugs.get(handle) ?? new Plug(handle);
      if (currentRun() || plug.isVirtual) plug.twin = twinOf(plug, network);
      const reader = Reflect.apply(original, self, [plug.twin ?? handle, ...values]);
      plugs.set(reader, plug);
      if (plug.twin) plug.twin.reader = reader;
      else plug.stream = reader;
      return reader;
    },
  });
}

/** @type {WeakSet<object>} */
const sessionsOfRuns = new WeakSet();

/** Has a new session of HTTP/2 use a twin, unless TLS lies between. @param {any} session @param {Network} network */
function adoptSession(session, network) {
  const { consume } = session;
  sessionsOfRuns.add(session);
  shadow(session, 'consume', (/** @type {any} */ stream) => {
    const plug = plugs.get(stream);
    if (!plug || plug.stream !== stream) return consume.call(session, stream);
    return consume.call(session, (plug.twin = twinOf(plug, network)));
  });
}

/** Whether a stream of HTTP/2 is on a session that began in a run. Any other is out of reach. @param {any} stream */
function isOnAdoptedSession(stream) {
  const session = bySymbol(stream, 'owner_symbol')?.session;
  const handle = session && bySymbol(session, 'kHandle');
  return !handle || sessionsOfRuns.has(handle);
}

/** @param {Network} network */
function installLookups(network) {
  // It may have saved the real function of the binding.
  const dns = require('node:dns');
  patch(
    dns.promises,
    'lookup',
    (_run, [name, options = {}]) =>
      new Promise((resolve, reject) =>
        dns.lookup(name, options, (error, address, family) =>
          error ? reject(error) : resolve(Array.isArray(address) ? address : { address, family }),
        ),
      ),
  );
  patch(cares, 'getnameinfo', (_run, [, address]) => (network.mayAsk(address, 'a look-up'), CODE.noSuchHost)); // prettier-ignore
  replace(cares, 'getaddrinfo', {
    apply(original, self, values) {
      const [request, name, ...options] = values;
      if (!currentRun()) return (network.mayAsk(name, ''), Reflect.apply(original, self, values));
      const ask = (/** @type {unknown} */ oncomplete) =>
        original(Object.assign(new cares.GetAddrInfoReqWrap(), { oncomplete }), name, ...options);
      // Node turns the list into its result in place.
      return network.lookUp(name, [name, ...options].join(), ask, (status, found) =>
        request.oncomplete(status, found && [...found]),
      );
    },
  });
}

/** Datagrams and queries of a name server are not modelled, but must not leave. @param {Network} network */
function installGuards(network) {
  const { UDP } = binding('udp_wrap');
  for (const key of ['send', 'send6']) {
    standIn([UDP], key, (_plug, values, real, self) => {
      const peer = { address: values.find((value) => typeof value === 'string') ?? '' };
      if (!peer.address) self.getpeername(peer);
      return network.mayAsk(peer.address, 'a datagram') ? real() : CODE.cancelled;
    });
  }
  const { ChannelWrap } = cares;
  for (const key of Object.keys(ChannelWrap.prototype).filter((key) =>
    /^(query|getHost)/.test(key),
  )) {
    standIn([ChannelWrap], key, (_plug, [, name], real) =>
      network.mayAsk(name, 'a query of a name server') ? real() : QUERY_CANCELLED,
    );
  }
}

/** An HTTP server lists its connections by where they lie in memory, which differs from run to run. */
function installLists() {
  const ageOf = (/** @type {any} */ parser) => plugs.get(parser.socket?._handle)?.serial ?? 0;
  for (const key of ['all', 'idle']) {
    patch(binding('http_parser').ConnectionsList?.prototype, key, (_run, values, original, self) =>
      original
        .apply(self, values)
        .sort((/** @type {any} */ a, /** @type {any} */ b) => ageOf(a) - ageOf(b)),
    );
  }
}

/** @param {Network} network */
function install(network) {
  if (!isSupported) return;
  const tls = binding('tls_wrap');
  installStreams([TCP, Pipe, tls.TLSWrap], network);
  installHandles(network);
  installTls(tls, network);
  installLookups(network);
  installGuards(network);
  installLists();
}

/** The TCP sockets, and the servers, that keep this process alive. */
function* activePlugs() {
  const list = () => Reflect.get(realProcess, '_getActiveHandles')();
  for (const owner of isSupported ? aside(list) : []) {
    const handle = 'connecting' in owner || 'listening' in owner ? owner._handle : undefined;
    const isServer = Boolean(handle?.onconnection);
    const plug = handle && (Plug.of(handle) ?? (isServer ? new Plug(handle) : undefined));
    if (!plug) continue;
    if (owner._pipeName) plug.local ??= { address: owner._pipeName, port: -1 };
    yield { plug: /** @type {Plug} */ (plug), isServer, isAccepted: Boolean(owner.server) };
  }
}

/** Or will have, once it connects. @param {any} socket */
const hasPlug = ({ _handle: handle, connecting }) =>
  !handle || connecting || !(handle instanceof Pipe) || plugs.has(handle);

module.exports = {
  CODE,
  LONGEST_READ,
  Plug,
  activePlugs,
  adoptSession,
  hasPlug,
  install,
  isOnAdoptedSession,
  isSupported,
};
