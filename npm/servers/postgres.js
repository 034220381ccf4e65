// PostgreSQL. The replies that it owes are counted, and if it is silent it is asked, on the side,
// whether those who wait are blocked by a lock.
'use strict';
const other = require('./other.js');
const { Side } = require('./side.js');
const { SECRET, SILENCE, Talk, shorten } = require('./talk.js');

/** @typedef {{ type: string, body: Buffer }} Message */
/** @typedef {{ answers: string, sql: string, isSent?: boolean }} Debt The types of message that settle it. */
/** @typedef {import('./index.js').Server} Server */

/** The first message has no type, but one of these. */
const START = { version3: 3 << 16, cancel: 80877102, tls: 80877103, gss: 80877104 };
const LOGIN = { done: 0, clearText: 3, final: 12 };
/** What the server answers each message of the client's with. */
const ANSWERS = { Q: 'Z', S: 'Z', F: 'Z', P: '1', B: '2', C: '3', D: 'Tn', E: 'CIs' };
const USES_CLOCK = /\b(now|clock_timestamp|(statement|transaction)_timestamp|timeofday|pg_sleep\w*|current_(date|time\w*)|localtime\w*|\w+_timeout)\b/i; // prettier-ignore
const MAY_HOLD_SECRET = /:\/\/|\binsert\s+into\s+\S*(user|account|login)/i;
const TLS_RECORD = 0x16;
/** In real ms: before the server is asked, and before a silence is taken for a lock if it cannot be. */
const PAUSE = { ask: 1, outsideTransaction: 250 };

/** @type {Map<string, Side | null>} Null where evsim cannot log in. */
const sides = new Map();
/** The processes of connections that were closed lately. They hold their locks until they have gone. @type {number[]} */
const leaving = [];
const MOST_LEAVING = 100;

/** @param {string} type @param {string | Buffer} body */
function message(type, body) {
  const bytes = Buffer.concat([Buffer.from(`${type}....`), Buffer.from(body)]);
  bytes.writeInt32BE(bytes.length - type.length, type.length);
  return bytes;
}

class Reader {
  /** @type {Buffer} */
  #rest = Buffer.alloc(0);

  /** The messages that these bytes complete. Only a first message starts with a zero. @param {Buffer} bytes */
  take(bytes) {
    let rest = this.#rest.length > 0 ? Buffer.concat([this.#rest, bytes]) : bytes;
    /** @type {Message[]} */
    const messages = [];
    while (rest.length >= 5) {
      const start = rest[0] === 0 ? 0 : 1;
      const end = start + Math.max(4, rest.readInt32BE(start));
      if (end > rest.length) break;
      messages.push({
        type: rest.toString('latin1', 0, start),
        body: rest.subarray(start + 4, end),
      });
      rest = rest.subarray(end);
    }
    this.#rest = Buffer.from(rest);
    return messages;
  }
}

/** @param {Buffer} body */
const stringsOf = (body) => body.toString('utf8', 0, 4096).split('\0');

/** Parameters are never shown. @param {string} sql */
const show = (sql) =>
  shorten(
    SECRET.test(sql) || MAY_HOLD_SECRET.test(sql)
      ? sql.replace(/'[^]*('|$)|\$\w*\$[^]*/, "'***'")
      : sql,
  );

/** @param {Message} reply */
function outcomeOf({ type, body }) {
  if (type === 'E')
    return `error ${stringsOf(body)
      .find((field) => field[0] === 'C')
      ?.slice(1)}`;
  const count = /\d+$/.exec(stringsOf(body)[0])?.[0];
  return count === undefined ? 'done' : `${count} row${count === '1' ? '' : 's'}`;
}

class PostgresTalk extends Talk {
  isPooled = true;
  /** @type {Debt[]} */
  debts = [];
  isInTransaction = false;
  usesClock = false;
  isListening = false;
  /** Its bytes are encrypted. @type {Talk | undefined} */
  opaque;
  pid = 0;
  /** @type {Buffer | undefined} How it logged in. */
  startup;
  /** @type {Buffer | undefined} Only if the server asked for it in the clear. */
  password;
  /** @type {string | undefined} */
  sideKey;
  #login = -1;
  #asksForTls = false;
  /** The server waits for the data of a COPY. */
  #isCopying = false;
  #wasInTransaction = false;
  #hasAdvisoryLock = false;
  /** @type {Map<string, string>} */
  #statements = new Map();
  #sql = '';
  #requests = new Reader();
  #replies = new Reader();

  /** @type {Talk['read']} */
  read(bytes, clearText) {
    if (this.isOpening && bytes[0] === TLS_RECORD && !this.opaque) this.#turnOpaque();
    if (this.opaque) return this.opaque.read(bytes, clearText);
    const messages = this.#requests.take(bytes);
    const texts = new Set();
    const sqls = messages.map((each) => {
      const text = this.#describe(each);
      if (text) texts.add(text);
      return this.#sql;
    });
    const send = () => messages.forEach((each, index) => this.#send(each, sqls[index]));
    const text = texts.size > 0 ? `request ${[...texts].join('; ')}` : 'a message to PostgreSQL';
    return { text, send };
  }

  #turnOpaque() {
    this.opaque = new other.Talk(other);
    this.kind = other;
    this.isOpening = this.isPooled = false;
  }

  /** @param {Message} request */
  #describe({ type, body }) {
    if (type === '' || type === 'p') return ((this.isOpening = true), (this.#sql = 'the login'));
    if (!'QPB'.includes(type)) return '';
    const [first, second] = stringsOf(body);
    if (type === 'P') this.#statements.set(first, second);
    const sql = type === 'Q' ? first : (this.#statements.get(type === 'P' ? first : second) ?? `EXECUTE ${second}`); // prettier-ignore
    this.usesClock ||= USES_CLOCK.test(sql);
    this.isListening ||= /^\s*listen\b/i.test(sql);
    this.#hasAdvisoryLock ||= /\bpg_(try_)?advisory_lock/i.test(sql);
    return (this.#sql = show(sql));
  }

  /** @param {Message} request @param {string} sql */
  #send({ type, body }, sql) {
    this.silence = 0;
    this.isChallenged = false;
    if (type === '') return this.#start(body);
    if (type === 'p' && this.#login === LOGIN.clearText) this.password = Buffer.from(body);
    if (type === 'X') this.isEnding = true;
    if (type === 'c' || type === 'f') this.#isCopying = false;
    const answers = Reflect.get(ANSWERS, type);
    if (answers) this.debts.push({ answers, sql });
    // The server keeps its replies until it is told to send them.
    if (answers === 'Z' || type === 'H') for (const debt of this.debts) debt.isSent = true;
  }

  /** @param {Buffer} body */
  #start(body) {
    const code = body.readInt32BE(0);
    this.#asksForTls = code === START.tls || code === START.gss;
    if (code === START.cancel) this.isEnding = true;
    else if (!this.#asksForTls) this.debts.push({ answers: 'Z', sql: 'the login', isSent: true });
    if (this.owes && !this.#asksForTls) this.startup = Buffer.from(body);
  }

  /** @param {Buffer} bytes */
  receive(bytes) {
    if (this.opaque) return this.opaque.receive(bytes);
    if (this.#asksForTls) return ((this.#asksForTls = false), 'the answer to a request for TLS');
    const texts = this.#replies.take(bytes).map((reply) => this.#hear(reply));
    return [...new Set(texts)].filter(Boolean).join('; ');
  }

  /** @param {Message} reply */
  #hear(reply) {
    const { type, body } = reply;
    const [debt] = this.debts;
    if (type === 'R') this.#login = body.readInt32BE(0);
    if (type === 'R') this.isChallenged = this.#login !== LOGIN.done && this.#login !== LOGIN.final;
    if (type === 'K') this.pid = body.readInt32BE(0);
    if (type === 'G') this.#isCopying = true;
    if (type === 'A') return `a notification on ${shorten(stringsOf(body.subarray(4))[0])}`;
    if (type === 'E') {
      // It skips all up to the next Sync.
      const next = this.debts.findIndex(({ answers }) => answers === 'Z');
      this.debts.splice(0, next < 0 ? Infinity : next);
      this.#isCopying = false;
    } else if (debt?.answers.includes(type)) {
      this.debts.shift();
    }
    if (type === 'Z') this.isInTransaction = body.toString() !== 'I';
    if (type === 'Z' && this.isOpening) return ((this.isOpening = false), 'the login → done');
    if (type === 'C' || type === 'E') return `${debt?.sql ?? 'PostgreSQL'} → ${outcomeOf(reply)}`;
    return type === 'R' && this.isChallenged ? 'a request for a password' : '';
  }

  get owes() {
    if (this.opaque) return this.opaque.owes;
    return this.#asksForTls || (Boolean(this.debts[0]?.isSent) && !this.#isCopying && !this.isChallenged); // prettier-ignore
  }

  begin() {
    this.#wasInTransaction = this.isInTransaction;
    this.usesClock = this.#hasAdvisoryLock = false;
  }

  undo() {
    if (this.debts.length > 0 || this.opaque) return undefined;
    const rollBack = this.isInTransaction && !this.#wasInTransaction ? 'ROLLBACK;' : '';
    const unlock = this.#hasAdvisoryLock ? 'SELECT pg_advisory_unlock_all()' : '';
    this.#wasInTransaction = true;
    this.#hasAdvisoryLock = false;
    return rollBack || unlock ? message('Q', `${rollBack}${unlock}\0`) : undefined;
  }

  close() {
    this.opaque?.close();
    this.debts = [];
    this.#asksForTls = this.isInTransaction = this.isOpening = this.isListening = false;
    if (leaving.push(this.pid) > MOST_LEAVING) leaving.shift();
    sides.get(this.sideKey ?? '')?.close(message('X', ''));
  }
}

/** The messages of a reply, once it has one of these types. @type {(side: Side, request: Buffer, isLast: (message: Message) => boolean) => Promise<Message[]>} */
async function ask(side, request, isLast) {
  const reply = await side.ask(request, (bytes) => new Reader().take(bytes).some(isLast));
  return reply ? new Reader().take(reply) : [];
}

/** Logs in as one of the client's connections did, if that can be done again. @param {PostgresTalk[]} talks @param {Server} server */
async function sideFor(talks, { to, isPlain }) {
  const key = `${to.address} ${to.port}`;
  const { startup, password } = talks.find((talk) => talk.startup && talk.pid) ?? {};
  for (const talk of talks) talk.sideKey = key;
  if (sides.get(key) === null || sides.get(key)?.isOpen) return sides.get(key);
  if (!isPlain || !startup) return undefined;
  const side = new Side(to);
  /** @param {Message} reply */
  const isLast = ({ type, body }) => 'ZE'.includes(type) || (type === 'R' && body.readInt32BE(0) !== LOGIN.done); // prettier-ignore
  let last = (await ask(side, message('', startup), isLast)).at(-1);
  if (password && last?.type === 'R')
    last = (await ask(side, message('p', password), isLast)).at(-1);
  if (last?.type !== 'Z') side.close();
  return sides.set(key, side.isOpen ? side : null).get(key);
}

/** Who blocks each of `waiting`, or nothing if the server cannot be asked. @type {(side: Side, waiting: PostgresTalk[]) => Promise<Map<number, number[]> | undefined>} */
async function blockersOf(side, waiting) {
  const each = waiting.map(({ pid }) => `pg_blocking_pids(${pid}) || pg_safe_snapshot_blocking_pids(${pid})`); // prettier-ignore
  const replies = await ask(side, message('Q', `SELECT concat(${each})\0`), ({ type }) => type === 'Z'); // prettier-ignore
  const lists = replies.find(({ type }) => type === 'D')?.body.toString('latin1', 6).match(/{.*?}/g); // prettier-ignore
  if (!lists) return undefined;
  return new Map(waiting.map(({ pid }, index) => [pid, lists[index].match(/\d+/g)?.map(Number) ?? []])); // prettier-ignore
}

/**
 * Whether all who wait can go on only when a connection of this process does something.
 * @type {(blockers: Map<number, number[]>, talks: PostgresTalk[], server: Server) => boolean}
 */
function isAtRest(blockers, talks, server) {
  const stuck = new Set(talks.map(({ pid }) => pid).filter((pid) => !blockers.has(pid) && !leaving.includes(pid))); // prettier-ignore
  for (let size = -1; size < stuck.size;) {
    size = stuck.size;
    for (const [pid, others] of blockers)
      if (others.length > 0 && others.every((each) => stuck.has(each))) stuck.add(pid);
  }
  const left = [...blockers].filter(([pid]) => !stuck.has(pid));
  if (left.length > 0 && left.every(([, others]) => others.length > 0))
    server.loosen('PostgreSQL ended a deadlock, or another process freed a lock, by its own clock');
  return left.length === 0;
}

/** @type {(talks: PostgresTalk[], server: Server) => Promise<void>} */
async function settle(talks, server) {
  for (let pause = PAUSE.ask, waited = 0; talks.some((talk) => talk.owes);) {
    if (await server.wait(pause)) continue;
    const waiting = talks.filter((talk) => talk.owes);
    if ((waited += pause) > SILENCE.most) break;
    pause = Math.min(2 * pause, other.WAIT.first);
    if (talks.length === 1 || waiting.some((talk) => talk.isOpening)) continue;
    const side = talks.every(({ pid, isOpening }) => pid || isOpening) && (await sideFor(talks, server)); // prettier-ignore
    const blockers = side && (await blockersOf(side, waiting));
    if (blockers && isAtRest(blockers, talks, server)) break;
    if (blockers) continue;
    const mayHoldLock = talks.some((talk) => talk.isInTransaction && !talk.owes);
    if (waited < (mayHoldLock ? other.WAIT.first : PAUSE.outsideTransaction)) continue;
    server.loosen('evsim could not log in to PostgreSQL, to ask whether a query was blocked');
    break;
  }
  if (talks.some((talk) => talk.isListening)) {
    server.loosen('PostgreSQL sends notifications in its own time');
    await other.silence(server, other.WAIT.least);
  }
  if (talks.some((talk) => talk.usesClock))
    server.loosen("a query depends on PostgreSQL's clock, which does not keep step with the time of a run"); // prettier-ignore
  if (talks.filter((talk) => talk.owes).length > 1)
    server.loosen('PostgreSQL picked for itself among queries that were waiting');
}

/** A first message, or a query on a connection that is older than evsim. @param {Buffer} bytes */
function recognises(bytes) {
  if (bytes.length < 8) return false;
  const code = bytes.readInt32BE(4);
  if (bytes.readInt32BE(0) === bytes.length)
    return code >> 16 === START.version3 >> 16 || Object.values(START).includes(code);
  const end = 1 + bytes.readInt32BE(1);
  return /^[QPB]/.test(bytes.toString('latin1', 0, 1)) && end > 5 && end <= bytes.length;
}

/** @type {import('./index.js').Kind} */
module.exports = { Talk: PostgresTalk, recognises, settle };
