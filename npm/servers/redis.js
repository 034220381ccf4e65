// Redis. Each command has one reply. It serves all its clients from one thread, so once it has
// answered two PINGs on the side, it has done all that it is going to do.
'use strict';
const { WAIT, silence } = require('./other.js');
const { Side } = require('./side.js');
const { SECRET, SILENCE, Talk, shorten } = require('./talk.js');

/** @typedef {{ type: string, value: string | null, items: Value[], end: number }} Value */
/** @typedef {{ name: string, text: string, isSecret: boolean, replies: number, timeout: number | undefined }} Command */

/** Where each blocking command has its timeout, in seconds. */
const TIMEOUT_AT = { BLPOP: -1, BRPOP: -1, BLMOVE: -1, BRPOPLPUSH: -1, BZPOPMIN: -1, BZPOPMAX: -1, BLMPOP: 1, BZMPOP: 1 }; // prettier-ignore
const ADMINISTERS = /^(ACL|AUTH|CLIENT|CONFIG|HELLO|MIGRATE|SCRIPT|FUNCTION)$/;
const USES_CLOCK =
  /^(P?EXPIRE(AT|TIME)?|P?TTL|P?SETEX|GETEX|HP?EXPIRE\w*|TIME|EVAL\w*|FCALL\w*|X\w+)$/;
const EXPIRES = /^(EX|PX|EXAT|PXAT)$/i;
const SUBSCRIBES = /^[PS]?(UN)?SUBSCRIBE$/;
const IS_MESSAGE = /^[ps]?message$|^invalidate$/;
/** Redis looks at its timeouts ten times a second. */
const TICK = 150;
const LONGEST_WORD = 40;
/** It may be a token. */
const RANDOM = /(?=[\w+/=-]*\d)(?=[\w+/=-]*[a-z])[\w+/=-]{16}/i;

/** @type {Map<string, Side>} */
const sides = new Map();

/** One value of RESP 2 or 3, unless it is not all there. @param {Buffer} bytes @param {number} at @returns {Value | undefined} */
function parse(bytes, at) {
  const lineEnd = bytes.indexOf('\r\n', at);
  if (lineEnd < 0) return undefined;
  const type = String.fromCharCode(bytes[at]);
  const line = bytes.toString('utf8', at + 1, lineEnd);
  /** @type {Value} */
  const found = { type, value: type === '_' ? null : line, items: [], end: lineEnd + 2 };
  if (!'$=!*~>%'.includes(type)) return found;
  const size = Number(line);
  if (size < 0) return { ...found, value: null };
  if ('$=!'.includes(type)) {
    const end = found.end + size + 2;
    const value = bytes.toString('utf8', found.end, found.end + Math.min(size, 2 * LONGEST_WORD));
    return end <= bytes.length ? { ...found, value, end } : undefined;
  }
  for (let left = type === '%' ? 2 * size : size; left > 0; left--) {
    const item = parse(bytes, found.end);
    if (!item) return undefined;
    found.items.push(item);
    found.end = item.end;
  }
  return found;
}

class Reader {
  /** @type {Buffer} */
  #rest = Buffer.alloc(0);

  /** The values that these bytes complete. @param {Buffer} bytes */
  take(bytes) {
    const all = this.#rest.length > 0 ? Buffer.concat([this.#rest, bytes]) : bytes;
    const values = [];
    let at = 0;
    for (let value; (value = parse(all, at)); at = value.end) values.push(value);
    this.#rest = Buffer.from(all.subarray(at));
    return values;
  }
}

/** @param {string} word */
const brief = (word) =>
  word.length > LONGEST_WORD || SECRET.test(word) || RANDOM.test(word) ? '…' : word;

/** @param {Value} reply @param {boolean} isSecret */
function show({ type, value, items }, isSecret) {
  if (value === null) return 'nil';
  if ('*~>%'.includes(type)) return `${items.length} item${items.length === 1 ? '' : 's'}`;
  if (type === '-' || type === '!') return value.split(' ')[0];
  if (type !== '$' && type !== '=') return value;
  return isSecret || brief(value) !== value ? 'a string' : `"${value}"`;
}

/** @param {string[]} words @returns {Command} */
function commandOf([first = '', ...rest]) {
  const name = first.toUpperCase();
  const secretAt = rest.findIndex((word) => SECRET.test(word));
  const isSecret = ADMINISTERS.test(name) || secretAt >= 0;
  const shown = ADMINISTERS.test(name) ? [] : secretAt < 0 ? rest : rest.slice(0, secretAt);
  const hidden = isSecret && rest.length > 0 ? ['…'] : [];
  const block = /^XREAD/.test(name) ? rest.findIndex((word) => /^block$/i.test(word)) : -1;
  const at = Reflect.get(TIMEOUT_AT, name);
  const timeout = at
    ? 1000 * Number([first, ...rest].at(at))
    : block >= 0 || /^WAIT/.test(name)
      ? Number(block >= 0 ? rest[block + 1] : rest.at(-1))
      : undefined;
  const text = shorten([name, ...shown.map(brief), ...hidden].join(' '));
  const replies = SUBSCRIBES.test(name) ? Math.max(1, rest.length) : 1;
  return { name, text, isSecret, replies, timeout };
}

class RedisTalk extends Talk {
  /** @type {Command[]} Those that have reached the server, and had no reply. */
  asked = [];
  isSubscribed = false;
  usesClock = false;
  /** @type {string | undefined} */
  sideKey;
  #requests = new Reader();
  #replies = new Reader();

  /** @type {Talk['read']} */
  read(bytes) {
    const lists = this.#requests.take(bytes).map(({ items }) => items.map(({ value }) => value ?? '')); // prettier-ignore
    const commands = lists.map(commandOf);
    const send = () => {
      this.asked.push(...commands);
      this.silence = 0;
      this.isEnding ||= commands.some(({ name }) => name === 'QUIT');
      this.usesClock ||=
        commands.some(({ name, timeout }) => timeout || USES_CLOCK.test(name)) ||
        lists.some((words) => words.slice(3).some((word) => EXPIRES.test(word)));
    };
    const text = commands.map(({ text }) => text).join('; ');
    return { text: text ? `request ${text}` : 'part of a command', send };
  }

  /** @param {Buffer} bytes */
  receive(bytes) {
    const texts = [];
    for (const reply of this.#replies.take(bytes)) {
      const [kind, channel, count] = reply.items.map(({ value }) => value ?? '');
      const isPush = reply.type === '>' || (this.isSubscribed && reply.type === '*');
      const [command] = this.asked;
      if (isPush && IS_MESSAGE.test(kind)) {
        texts.push(`a message on ${brief(channel)}`);
      } else if (command && (reply.type !== '>' || SUBSCRIBES.test(command.name))) {
        if (SUBSCRIBES.test(kind?.toUpperCase())) {
          // To leave every channel gets a reply for each.
          if (!SUBSCRIBES.test(command.name)) continue;
          this.isSubscribed = Number(count) > 0;
        }
        if (--command.replies > 0 && reply.type !== '-') continue;
        this.asked.shift();
        texts.push(`${command.text} → ${show(reply, command.isSecret)}`);
      }
    }
    return texts.join('; ');
  }

  get owes() {
    return this.asked.length > 0;
  }

  /** It may be waiting for another client. */
  get mayBlock() {
    return this.asked[0]?.timeout !== undefined;
  }

  get patience() {
    const timeout = this.asked[0]?.timeout;
    return timeout === undefined ? super.patience : Math.max(0, timeout - this.silence);
  }

  get realPatience() {
    return this.patience + TICK;
  }

  begin() {
    this.usesClock = false;
  }

  close() {
    this.asked = [];
    this.isSubscribed = false;
    sides.get(this.sideKey ?? '')?.close();
  }
}

/** A client that has not logged in gets an error, which serves as well. @type {(talks: RedisTalk[], server: import('./index.js').Server) => Promise<boolean>} */
async function ping(talks, { to, isPlain }) {
  if (!isPlain) return false;
  const key = `${to.address} ${to.port}`;
  for (const talk of talks) talk.sideKey = key;
  if (!sides.get(key)?.isOpen) sides.set(key, new Side(to));
  const once = () => sides.get(key)?.ask('PING\r\n', (bytes) => bytes.includes('\r\n'));
  return Boolean((await once()) && (await once()));
}

/** @type {(talks: RedisTalk[], server: import('./index.js').Server) => Promise<void>} */
async function settle(talks, server) {
  const isBusy = () => talks.some((talk) => talk.owes && !talk.mayBlock);
  for (let before = -1; ;) {
    while (isBusy() && (await server.wait(SILENCE.most)));
    const owed = talks.reduce((sum, talk) => sum + talk.asked.length, 0);
    if (owed === before || (owed === 0 && !talks.some((talk) => talk.isSubscribed))) break;
    before = owed;
    if (await ping(talks, server)) {
      await server.wait(0);
    } else {
      server.loosen('evsim could only wait to see when Redis had answered');
      await silence(server, WAIT.least);
    }
  }
  if (talks.some((talk) => talk.usesClock))
    server.loosen('a command of Redis depends on its clock, which does not keep step with the time of a run'); // prettier-ignore
  if (talks.filter((talk) => talk.owes).length > 1)
    server.loosen('Redis picked for itself among clients that were waiting');
}

/** @param {Buffer} bytes */
const recognises = (bytes) => /^\*\d+\r\n\$\d+\r\n[a-z]/i.test(bytes.toString('latin1', 0, 24));

/** @type {import('./index.js').Kind} */
module.exports = { Talk: RedisTalk, recognises, settle };
