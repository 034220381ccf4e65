// What real hosts have, from surface.txt, and the members that are withheld for lack of a model.
'use strict';

const TEXT = require('../../script/surface.txt');

/** @typedef {{ name: string, type: string, isTag: boolean, isHere: boolean }} Member */

const { defineProperty, hasOwn } = Object;

/** One host's. It outlives a run, and holds nothing of one. */
class Surface {
  /** @type {Map<string, Member[] | undefined>} */
  #owners = new Map();
  /** What reading and writing a withheld member do in the run that is in progress. @type {() => { get: Callback, set: Callback }} */
  withheld = () => ({ get() {}, set() {} });

  /** @param {number} nodeMajor 0 in a browser. */
  constructor(nodeMajor) {
    this.nodeMajor = nodeMajor;
    this.globals = this.types('globalThis') ?? {};
  }

  /** @param {string} owner */
  members(owner, family = this.nodeMajor ? 'node' : 'browser') {
    const start = `\n${family} ${owner} `;
    if (!this.#owners.has(start)) {
      const at = TEXT.indexOf(start);
      const line = at < 0 ? undefined : TEXT.slice(at + start.length, TEXT.indexOf('\n', at + 1));
      this.#owners.set(
        start,
        line?.split(' ').map((it) => this.#read(it)),
      );
    }
    return this.#owners.get(start);
  }

  /** @param {string} written @returns {Member} */
  #read(written) {
    const [, name, mark, type, majors] = /^([^:=]*)(.)([^|]*)\|?(.*)/.exec(written) ?? [];
    const isHere = !majors || !this.nodeMajor || majors.split(',').includes(`${this.nodeMajor}`);
    return { name, type, isTag: mark === '=', isHere };
  }

  /** @param {string} owner @param {string} [family] @returns {Record<string, string> | undefined} */
  types(owner, family) {
    const here = this.members(owner, family)?.filter((it) => it.isHere);
    return (
      here && Object.setPrototypeOf(Object.fromEntries(here.map((it) => [it.name, it.type])), null)
    );
  }

  /** @param {string} specifier */
  isBuiltin(specifier) {
    return specifier.startsWith('node:') || specifier in Object(this.types('bareModules', 'node'));
  }

  /** @type {(object: object, key: PropertyKey, owner: string, member: Member, enumerable?: boolean) => void} */
  #withhold(object, key, owner, { name, type }, enumerable = false) {
    const withheld = () => this.withheld();
    /** @type {(this: unknown, ...values: unknown[]) => unknown} */
    function use(...values) {
      if (values.length === 0) return withheld().get(owner, name, type);
      return withheld().set(
        owner,
        name,
        type,
        owner === 'globalThis' ? globalThis : this,
        values[0],
      );
    }
    defineProperty(object, key, { get: use, set: use, configurable: true, enumerable });
  }

  /** @type {Host['complete']} */
  complete(owner, shows, symbols, ...levels) {
    for (const member of this.members(owner) ?? []) {
      const { name, type } = member;
      const isSymbol = name.startsWith('@');
      const key = isSymbol ? Reflect.get(symbols, name.slice(2)) : name;
      if (!member.isHere) {
        Reflect.deleteProperty(levels[0], key);
      } else if (member.isTag) {
        const value = type.replaceAll('+', ' ');
        Reflect.defineProperty(levels[0], key, {
          value,
          writable: false,
          enumerable: false,
          configurable: true,
        });
      } else if (key !== undefined && !levels.some((it) => hasOwn(it, key))) {
        // Copying an object must not read a member that cannot be read.
        const isShown = shows && !isSymbol && (type === 'function' || type === 'object');
        this.#withhold(levels[0], key, owner, member, isShown);
      }
    }
  }

  /** Gives the global object's prototype each global of the real host, withheld. @param {object} backstop */
  fill(backstop) {
    for (const key of Reflect.ownKeys(backstop)) Reflect.deleteProperty(backstop, key);
    for (const member of this.members('globalThis') ?? []) {
      const { name, isHere } = member;
      if (isHere && !name.startsWith('@') && !hasOwn(backstop, name) && !(name in Object.prototype))
        this.#withhold(backstop, name, 'globalThis', member);
    }
  }
}

module.exports = { Surface };
