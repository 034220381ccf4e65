// A run's end of the wire that ../guest.h describes.
'use strict';

const { CALL, ORDER } = require('../../../../npm/guest/wire-kinds.js');

const VALUE = { other: 0, null: 1, string: 2, cell: 3 };
const VALUE_KINDS = 4;

/** Thrown through the script's code once the engine has ended its run. */
const OVER = Object.freeze(Object.create(null));

class Cell {
  /** @param {number} number */
  constructor(number) {
    this.number = number;
  }
}

class Link {
  isOver = false;
  /** @type {unknown[]} */
  #held = [undefined];
  /** @type {WeakSet<object>} */
  #cells = new WeakSet();
  #port;
  #run;

  /** @param {import('./kernel.js').Port} port @param {import('./run.js').Run} run */
  constructor(port, run) {
    this.#port = port;
    this.#run = run;
  }

  /** @type {(id: number, site: import('./markers.js').Site, a: number, b: number) => void} */
  note(id, { place = 0, name }, a, b) {
    if (!this.isOver) this.#port.put(CALL.note, id, place, name, a, b, '');
  }

  /** Sends an argument, or a result. @param {any} value */
  pass(value) {
    const id = VALUE_KINDS * (this.#held.push(value) - 1);
    const truth = value ? 1 : 0;
    if (typeof value === 'string') {
      this.#port.put(CALL.value, id + VALUE.string, 0, '', 0, truth, value);
    } else if (typeof value === 'function') {
      const { place, name, length } = this.#run.tracker.locate(value);
      this.#port.put(CALL.value, id, place, name, length, truth, '');
    } else if (this.#cells.has(value)) {
      this.#port.put(CALL.value, id + VALUE.cell, 0, '', value.number, truth, '');
    } else {
      const number = typeof value === 'number' ? value || 0 : truth;
      this.#port.put(CALL.value, value === null ? id + VALUE.null : id, 0, '', number, truth, '');
    }
  }

  /** Sends what ends a reply. @type {(kind: number, place: number, text?: string) => void} */
  reply(kind, place, text = '') {
    if (this.isOver) return;
    const { tracker } = this.#run;
    this.#port.put(kind, 0, place, '', tracker.takeSteps(), tracker.waiting, text);
    if (tracker.markers) tracker.markers.marks++;
  }

  /**
   * Calls the host, which may call back before it answers.
   * @type {(name: string, values: unknown[], place: number) => any}
   */
  ask(name, values, place) {
    if (this.isOver) throw OVER;
    for (let i = 0; i < values.length; i++) this.pass(values[i]);
    this.reply(CALL.host, place, name);
    for (;;) {
      const order = this.isOver ? '' : this.#port.next();
      if (order === '') this.end();
      if (this.isOver) throw OVER;
      const [kind, sent] = JSON.parse(order);
      if (kind === ORDER.answer) return this.revive(sent);
      this.#run.call(this.revive(sent));
    }
  }

  /** From now on the script's code stops at the first hook that it meets. */
  end() {
    this.isOver = true;
    this.#run.tracker.fuel = 0;
  }

  /** @param {any} sent @returns {any} */
  revive(sent) {
    if (typeof sent !== 'object' || sent === null) return sent ?? undefined;
    if (Array.isArray(sent)) return sent.map((it) => this.revive(it));
    const [[kind, content]] = Object.entries(sent);
    if (kind === 'held') return this.#held[content];
    if (kind === 'bytes') {
      const pairs = { length: content.length / 2 };
      return Uint8Array.from(pairs, (_, i) => parseInt(content.substr(2 * i, 2), 16)).buffer;
    }
    if (kind === 'members')
      return Object.fromEntries(Object.entries(content).map(([key, it]) => [key, this.revive(it)]));
    const cell = new Cell(content);
    this.#cells.add(cell);
    return cell;
  }
}

module.exports = { Link, OVER };
