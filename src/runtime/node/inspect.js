// Values as Node's util.inspect prints them, without colours, and errors without their stacks.
'use strict';

const { inColumns, enclose } = require('./line-breaks');
const { complete, refuseUse } = require('../unmodelled');

const custom = Symbol.for('nodejs.util.inspect.custom');
const MOST_ITEMS = 100;
/** The options that are modelled only at their usual value. */
const USUAL = {
  colors: false,
  compact: 3,
  getters: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  numericSeparator: false,
  showProxy: false,
  sorted: false,
};
const MOST_CHARACTERS = 10000;
/** @type {Record<string, string>} */
const escapes = { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\b': '\\b', '\f': '\\f', '\\': '\\\\' };

/**
 * How to print one kind of object.
 * @typedef {object} Form
 * @property {string} [head] What stands before the braces, or alone if there are no properties.
 * @property {string} [prefix] What stands before the brackets.
 * @property {() => string[]} [items]
 * @property {boolean} [isList]
 * @property {(string | symbol)[]} [keys] In place of its enumerable ones.
 */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {string} text */
function quote(text) {
  const mark =
    ["'", '"', '`'].find((it) => !text.includes(it) && (it !== '`' || !text.includes('${'))) ?? "'";
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\']/gu, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    return escapes[character] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`);
  });
  return mark + escaped + mark;
}

/** @param {string | symbol} key */
function keyText(key) {
  if (typeof key === 'symbol') return host.nodeMajor >= 24 ? String(key) : `[${String(key)}]`;
  return /^[a-zA-Z_]\w*$/.test(key) ? key : quote(key);
}

/** @param {object} object */
function enumerableKeys(object) {
  return Reflect.ownKeys(object).filter((key) => ({}).propertyIsEnumerable.call(object, key));
}

/** @param {string | symbol} key */
const isIndex = (key) => typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key);

/**
 * The name of the nearest class that `object` is an instance of.
 * @param {object} object
 */
function className(object) {
  for (let level = object; level !== null; level = Object.getPrototypeOf(level)) {
    const kind = Object.getOwnPropertyDescriptor(level, 'constructor')?.value;
    if (typeof kind === 'function' && kind.name && kind.prototype && object instanceof kind)
      return String(kind.name);
  }
  return undefined;
}

/**
 * As in `Map(2) `.
 * @param {any} object
 */
function title(object, size = '') {
  const name = className(object);
  const tag = object[Symbol.toStringTag];
  const kind = name ?? `[${Array.isArray(object) ? 'Array' : 'Object'}${size}: null prototype]`;
  const hasTag = typeof tag === 'string' && tag !== '' && tag !== name;
  return `${kind}${name ? size : ''} ${hasTag ? `[${tag}] ` : ''}`;
}

/** @param {Function} callback */
function functionHead(callback) {
  if (/^class\b[^(]*[{(]/.test(Function.prototype.toString.call(callback))) {
    const parent = Object.getPrototypeOf(callback)?.name;
    return `[class ${callback.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  const kind = className(callback) ?? 'Function';
  return callback.name ? `[${kind}: ${callback.name}]` : `[${kind} (anonymous)]`;
}

/**
 * @param {Error} error
 * @returns {Form}
 */
function errorForm(error) {
  const kind = className(error) ?? '';
  const name = error.name === 'Error' && kind.endsWith('Error') ? kind : error.name;
  const hidden = ['cause', 'errors'].filter((key) => Object.hasOwn(error, key));
  const keys = enumerableKeys(error).filter((key) => key !== 'name' && key !== 'message');
  return {
    head: error.message ? `${name}: ${error.message}` : String(name),
    keys: [...new Set([...keys, ...hidden])],
  };
}

class Printer {
  indent = 0;
  /** @type {object[]} The objects that are being printed, outermost first. */
  open = [];
  /** @type {object[]} Those that were met inside themselves. */
  cycles = [];
  lastLevel = 0;

  /** @param {{depth: number, width: number, isCustom: boolean, showsHidden: boolean}} options */
  constructor({ depth, width, isCustom, showsHidden }) {
    this.depth = depth;
    this.width = width;
    this.isCustom = isCustom;
    this.showsHidden = showsHidden;
  }

  /**
   * @param {any} value
   * @returns {string}
   */
  print(value) {
    if (typeof value === 'string') return this.string(value);
    if (typeof value === 'bigint') return `${value}n`;
    if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
    if (
      this.isCustom &&
      typeof value[custom] === 'function' &&
      value.constructor?.prototype !== value
    ) {
      const depth = this.depth - this.open.length;
      const shown = value[custom](depth, { depth, stylize: String }, inspect);
      if (typeof shown === 'string') return shown.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
      if (shown !== value) return this.print(shown);
    }
    if (!this.open.includes(value)) {
      const isMarked = host.nodeMajor >= 26 && require('./types').types.isProxy(value);
      return isMarked ? `Proxy(${this.object(value)})` : this.object(value);
    }
    if (!this.cycles.includes(value)) this.cycles.push(value);
    return `[Circular *${this.cycles.indexOf(value) + 1}]`;
  }

  /** @param {any} value */
  keysOf(value) {
    if (!this.showsHidden) return enumerableKeys(value);
    if (!Array.isArray(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value)))
      refuseUse('showing the hidden members of such a value');
    return Reflect.ownKeys(value);
  }

  /** @param {unknown} value */
  inner(value) {
    this.indent += 2;
    const text = this.print(value);
    this.indent -= 2;
    return text;
  }

  /** @param {string} whole */
  string(whole) {
    const text = whole.slice(0, MOST_CHARACTERS);
    const rest = whole.length - text.length;
    const isLong = text.length > 16 && text.length > this.width - this.indent - 4;
    const lines = isLong ? text.split(/(?<=\n)/) : [text];
    const more = rest > 0 ? `... ${counted(rest, 'more character')}` : '';
    return lines.map(quote).join(` +\n${' '.repeat(this.indent + 2)}`) + more;
  }

  /**
   * @param {object} object
   * @param {string | symbol} key
   */
  member(object, key) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(object, key) ?? {};
    if (get) return set ? '[Getter/Setter]' : '[Getter]';
    return set ? '[Setter]' : this.inner(value);
  }

  /** @param {ArrayLike<unknown>} list */
  listItems(list) {
    const items = [];
    const indexes = Object.keys(list).filter(isIndex);
    let next = 0;
    for (const index of [...indexes.slice(0, MOST_ITEMS).map(Number), list.length]) {
      if (items.length < MOST_ITEMS && index > next) {
        items.push(`<${counted(index - next, 'empty item')}>`);
        next = index;
      }
      if (items.length < MOST_ITEMS && index < list.length)
        items.push(this.member(list, `${next++}`));
    }
    return next < list.length
      ? [...items, `... ${counted(list.length - next, 'more item')}`]
      : items;
  }

  /** @param {Map<unknown, unknown> | Set<unknown>} collection */
  collectionItems(collection) {
    const items = [...collection.entries()]
      .slice(0, MOST_ITEMS)
      .map(([key, value]) =>
        collection instanceof Map ? `${this.inner(key)} => ${this.inner(value)}` : this.inner(key),
      );
    const rest = collection.size - items.length;
    return rest > 0 ? [...items, `... ${counted(rest, 'more item')}`] : items;
  }

  /**
   * @param {ArrayBuffer | DataView} value
   * @returns {Form}
   */
  bytesForm(value) {
    /** @param {string} key */
    const fact = (key) =>
      `${host.nodeMajor >= 24 ? `[${key}]` : key}: ${this.inner(Reflect.get(value, key))}`;
    if (value instanceof DataView)
      return {
        prefix: title(value),
        items: () => ['byteLength', 'byteOffset', 'buffer'].map(fact),
      };
    const shown = Array.from(new Uint8Array(value).subarray(0, MOST_ITEMS), (byte) =>
      byte.toString(16).padStart(2, '0'),
    );
    const rest = value.byteLength - shown.length;
    const bytes = shown.join(' ') + (rest > 0 ? ` ... ${counted(rest, 'more byte')}` : '');
    return {
      prefix: title(value),
      items: () => [`[Uint8Contents]: <${bytes}>`, fact('byteLength')],
    };
  }

  /**
   * @param {any} value
   * @returns {Form}
   */
  formOf(value) {
    const named = () => this.keysOf(value).filter((key) => !isIndex(key));
    const isArguments = {}.toString.call(value) === '[object Arguments]';
    if (Array.isArray(value) || isArguments || (ArrayBuffer.isView(value) && 'length' in value)) {
      const list = /** @type {ArrayLike<unknown>} */ (value);
      const full = isArguments ? '[Arguments] ' : title(list, `(${list.length})`);
      const prefix = full === `Array(${list.length}) ` ? '' : full;
      return {
        prefix,
        isList: true,
        keys: named(),
        items: list.length > 0 ? () => this.listItems(list) : undefined,
      };
    }
    if (value instanceof Map || value instanceof Set) {
      const items = value.size > 0 ? () => this.collectionItems(value) : undefined;
      return { prefix: title(value, `(${value.size})`), items };
    }
    if (typeof value === 'function') return { head: functionHead(value) };
    if (value instanceof Error) return errorForm(value);
    if (value instanceof RegExp) return { head: RegExp.prototype.toString.call(value) };
    if (value instanceof Date)
      return { head: isNaN(+value) ? 'Invalid Date' : value.toISOString() };
    const box = [Number, String, Boolean, Symbol, BigInt].find((kind) => value instanceof kind);
    if (box) return { head: `[${box.name}: ${this.print(value.valueOf())}]`, keys: named() };
    if (value instanceof WeakMap || value instanceof WeakSet)
      return { prefix: title(value), items: () => ['<items unknown>'] };
    if ([ArrayBuffer, SharedArrayBuffer, DataView].some((kind) => value instanceof kind))
      return this.bytesForm(value);
    if (/^(Map|Set) Iterator$/.test(value[Symbol.toStringTag]))
      refuseUse('printing an iterator of a Map or a Set');
    if (value[Symbol.toStringTag] === 'Module' && Object.getPrototypeOf(value) === null)
      return { prefix: '[Module: null prototype] ' };
    const [state, result] = host.promiseState(value);
    if (state >= 0) {
      const mark = state === 2 ? '<rejected> ' : '';
      return {
        prefix: title(value),
        items: () => [state ? mark + this.inner(result) : '<pending>'],
      };
    }
    return { prefix: title(value) === 'Object ' ? '' : title(value) };
  }

  /** @param {any} value */
  object(value) {
    const { head, prefix = '', items, isList, keys = this.keysOf(value) } = this.formOf(value);
    const indentedHead = head?.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
    const [open, close] = isList ? '[]' : '{}';
    if (keys.length === 0 && !items) return indentedHead ?? prefix + open + close;
    if (this.open.length > this.depth) {
      const kind = title(value).trim();
      return kind.startsWith('[') ? kind : `[${kind}]`;
    }

    const level = (this.lastLevel = this.open.push(value));
    let entries = items?.() ?? [];
    const more = isList && entries.length > MOST_ITEMS ? entries.splice(MOST_ITEMS) : [];
    for (const key of keys) {
      const isHidden = !{}.propertyIsEnumerable.call(value, key);
      const label = isHidden ? `[${String(key)}]` : keyText(key);
      (more.length > 0 ? more : entries).push(`${label}: ${this.member(value, key)}`);
    }
    this.open.pop();

    const count = entries.length;
    if (isList && count > 6) {
      const isNumeric = entries.every((_, i) => ['number', 'bigint'].includes(typeof value[i]));
      entries = inColumns(entries, this.width - this.indent, isNumeric);
    }
    const cycle = this.cycles.indexOf(value) + 1;
    const start = (cycle ? `<ref *${cycle}> ` : '') + (head ? `${indentedHead} ` : prefix) + open;
    // Only the three innermost levels share a line.
    const mayJoin = entries.length === count && this.lastLevel - level < 3;
    return enclose(start, [...entries, ...more], close, {
      indent: this.indent,
      width: this.width,
      mayJoin,
    });
  }
}

/**
 * @param {unknown} value
 * @param {Record<string, any> | boolean} [options]
 * @param {number | null} [oldDepth] As in `inspect(value, false, null)`.
 * @param {boolean} [oldColors]
 */
function inspect(value, options, oldDepth = 2, oldColors = false) {
  const given =
    typeof options === 'boolean' ? { showHidden: options, colors: oldColors } : Object(options);
  for (const [name, usual] of Object.entries(USUAL)) {
    if (given[name] !== undefined && given[name] !== usual)
      refuseUse(`the \`${name}\` option of \`util.inspect\``);
  }
  const { depth = oldDepth, breakLength = 80, customInspect = true, showHidden = false } = given;
  return new Printer({
    depth: depth ?? Infinity,
    width: breakLength,
    isCustom: customInspect,
    showsHidden: showHidden,
  }).print(value);
}
inspect.custom = custom;

/**
 * An object that prints as `members` under a class's name.
 * @type {(name: string, members: object) => object}
 */
const named = (name, members) => Object.assign(new { [name]: class {} }[name](), members);

module.exports = { inspect: complete(inspect, 'node:util.inspect'), named };
