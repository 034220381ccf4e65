// A real connection to a server in another process. In a run its bytes are held each way: that a
// request reaches the server, and that the reply reaches the client, are two events.
'use strict';
const { currentRun } = require('../../guest/patch.js');
const { talkFor } = require('../../servers/index.js');
const { CODE } = require('./internals.js');
const { Lane, ending, whereabouts } = require('./lane.js');
const { FAULT, faultAt, tellOwner } = require('./traffic.js');

/** @typedef {import('./internals.js').Plug} Plug */
/** @typedef {import('./internals.js').Done} Done */
/** @typedef {import('./lane.js').Item} Item */
/** @typedef {import('../../servers/index.js').Talk} Talk */

class Remote {
  /** @type {import('./visit.js').Visit | undefined} That of the run in progress. */
  visit;
  /** @type {Talk} */
  talk = talkFor(undefined);
  /** @type {Item[]} What has really come, and is not yet on its way to the client. */
  news = [];
  /** It is being opened with no events. */
  isQuick = false;
  isConnecting = false;
  /** Its end has been sent, and the server's is to follow. */
  awaitsEnd = false;
  /** Nothing more can be read from the server. */
  isGone = false;
  /** A run opened it, and no other code has used it. */
  isOfRuns = false;
  #hasSpoken = false;
  /** Its last request came from outside the run, and so does the reply. */
  #isOutside = false;
  #isClosed = false;
  /** By an injected fault. */
  #isBroken = false;
  /** Replies are to evsim's own request. */
  #isUndoing = false;
  /** @type {ReturnType<typeof whereabouts>} Of the last request. */
  #from = { place: undefined };
  #outbox = new Lane(this, 'server');
  #inbox = new Lane(this, 'client');

  /** @param {Plug} plug @param {() => void} forget Called when it has really been closed. */
  constructor(plug, forget) {
    this.plug = plug;
    this.forget = forget;
    this.to = /** @type {import('./internals.js').Address} */ (plug.peer);
    this.#inbox.reader = plug;
    plug.attach(this);
  }

  /** Names the server. */
  get key() {
    return `${this.to.address} ${this.to.port}`;
  }

  /** Its client is answering a challenge, outside the run. */
  get isLoggingIn() {
    return this.isQuick && this.talk.isOpening && !this.isGone && this.news.length === 0;
  }

  /** It has a request that the server has not been given. */
  get isHolding() {
    return !this.#outbox.isEmpty;
  }

  /** From now on, what is really read comes here. */
  listen() {
    this.plug.tap((news) => this.#receive(news));
    this.noteChange();
  }

  /** In a run it is always read, to tell when the server has answered. */
  noteChange() {
    const { plug } = this;
    if (!this.isConnecting && !this.isGone) plug.realRead(plug.isReading || Boolean(this.visit));
    this.#inbox.resume();
  }

  /** @param {Done} done */
  connect(done) {
    this.isConnecting = this.isOfRuns = true;
    const from = whereabouts('connect');
    const finish = (/** @type {number} */ status) => {
      this.isConnecting = false;
      this.isGone ||= status !== 0;
      if (!this.isGone) this.listen();
      const what = () => this.plug.inContext(() => done(status));
      this.#take({ what, name: 'connect', describe: () => 'the answer to a connect', ...from });
    };
    const start = () => {
      const status = this.plug.realConnect(finish);
      this.visit?.noteSent(this);
      if (status !== 0) finish(status);
    };
    this.#send({ what: start, name: 'accept', describe: () => 'a new connection', ...from });
  }

  /** @param {Buffer} bytes @param {Done} done */
  write(bytes, done) {
    if (!this.#hasSpoken) this.talk = talkFor(bytes);
    this.#hasSpoken = true;
    this.listen();
    const run = currentRun();
    const request = this.talk.read(bytes, this.plug.clearText);
    this.plug.clearText = undefined;
    this.#isOutside = !run;
    if (!run && !this.isQuick) this.#noteOutsider();
    const { plug } = this;
    if (!run && this.#outbox.isEmpty && !this.visit)
      return (
        request.send(),
        plug.realWrite(bytes, (status) => plug.inContext(() => done(status)))
      );
    const release = () => {
      if (this.isGone || this.#isBroken) return;
      request.send();
      // If it fails, a read tells of that.
      plug.realWrite(bytes, () => {});
      this.visit?.noteSent(this);
    };
    const describe = () => request.text;
    const fault = this.isQuick ? FAULT.none : faultAt(describe);
    this.#from = whereabouts('request');
    const what = () => {
      if (fault !== FAULT.before) release();
      if (fault !== FAULT.none) this.#break();
    };
    this.#send({ what, name: 'request', describe, ...this.#from });
    return 0;
  }

  #noteOutsider() {
    this.visit?.run.loosen('code outside the run used a connection to a server during it');
    if (!this.isOfRuns) return;
    this.isOfRuns = false;
    this.plug.realReference(this.plug.isReferenced);
  }

  /** @param {Done} done */
  shutdown(done) {
    const what = () => {
      this.awaitsEnd = !this.isGone;
      if (!this.#isBroken) this.plug.realShutdown(() => {});
      this.visit?.noteSent(this);
    };
    this.#send({ ...ending(CODE.end, 'client'), what });
    tellOwner(this.plug, 'pending', 'end', () => done(0));
  }

  /** @param {() => void} done @param {boolean} isReset */
  close(done, isReset) {
    this.#isClosed = true;
    this.news = [];
    this.#inbox.clear();
    const item = { ...ending(CODE.end, 'client'), what: () => this.#drop(isReset) };
    // TLS that is not the run's is freed with its socket.
    if (this.isGone || this.plug.stream !== this.plug.handle) this.#outbox.pass(item);
    else this.#send(item);
    tellOwner(this.plug, 'close', 'close of a socket', done);
  }

  /** @param {Item} item */
  #send(item) {
    if (this.isQuick || !currentRun()) this.#outbox.pass(item);
    else this.#outbox.send(item);
  }

  /** @param {boolean} isReset */
  #drop(isReset) {
    this.isGone = true;
    this.isConnecting = this.awaitsEnd = false;
    this.talk.close();
    this.plug.realClose(undefined, isReset && !this.#isBroken);
    this.forget();
    this.visit?.noteSent(this);
  }

  /** An injected fault: the server sees the connection end. Once it has too, the client reads a reset. */
  #break() {
    if (this.isGone || this.#isBroken) return;
    this.#isBroken = this.awaitsEnd = true;
    this.plug.realShutdown(() => {});
    this.news = [];
    this.visit?.noteSent(this);
  }

  /** The server may not have closed its end. */
  insistOnReset() {
    if (this.#isBroken) this.#receive(CODE.reset);
  }

  /** Has the server let go of what a run left it holding. Returns whether there was anything. */
  undo() {
    const bytes = this.isGone || this.isHolding ? undefined : this.talk.undo();
    if (!bytes) return false;
    this.#isUndoing = true;
    this.talk.read(bytes).send();
    this.plug.realWrite(bytes, () => {});
    this.visit?.noteSent(this);
    return true;
  }

  /** @param {import('./internals.js').News} news */
  #receive(news) {
    if (this.isGone) return;
    this.#hasSpoken = true;
    if (typeof news === 'number') {
      this.isGone = true;
      this.awaitsEnd = false;
      this.talk.close();
      return this.#take({ ...ending(this.#isBroken ? CODE.reset : news, 'server'), ...this.#from });
    }
    const text = this.talk.receive(news);
    if (!this.#isUndoing && !this.#isBroken)
      return this.#take({
        what: news,
        name: 'reply',
        describe: () => text,
        ...this.#from,
      });
    this.#isUndoing &&= this.talk.owes;
    this.visit?.noteNews();
  }

  /** @param {Item} item */
  #take(item) {
    const { visit } = this;
    const { what } = item;
    const last = this.news.at(-1);
    // The answers to a challenge may take real work, which a pool's other connections do not.
    const isForRun = this.isQuick
      ? !Buffer.isBuffer(what) || !this.talk.isChallenged
      : !this.#isOutside;
    if (this.#isClosed) return visit?.noteNews();
    if (!visit || (!isForRun && !last)) {
      this.#inbox.pass(item);
    } else if (last && Buffer.isBuffer(last.what) && Buffer.isBuffer(what)) {
      // How the system cut it up differs from run to run.
      const text = [last.describe(), item.describe()].filter(Boolean).join('; ');
      Object.assign(last, { what: Buffer.concat([last.what, what]), describe: () => text });
    } else {
      this.news.push(item);
    }
    visit?.noteNews();
  }

  /** Sends the news on its way to the client, or gives it at once. @param {boolean} isAtOnce */
  forward(isAtOnce) {
    const news = this.news.splice(0);
    if (this.#hasSpoken && !this.talk.isOpening) this.isQuick = false;
    for (const item of news) {
      if (isAtOnce) this.#inbox.pass(item);
      else this.#inbox.send(item);
    }
  }
}

module.exports = { Remote };
