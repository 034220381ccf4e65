// The question of `evsim why`: two lines, picked from what the scenario can print.
/* global byId */
import { clip } from './prose.js';

const MOST_LINES = 1000;

const menus = /** @type {HTMLSelectElement[]} */ ([byId('first'), byId('second')]);

export class Question {
  /** The last two lines that the user picked, here or in the viewer. */
  picks = ['', ''];

  /** @param {(picks: string[]) => void} changed */
  constructor(changed) {
    this.changed = changed;
    for (const menu of menus) {
      menu.addEventListener('change', () => {
        this.picks = menus.map(({ value }) => value);
        changed(this.picks);
      });
    }
  }

  /** Undefined unless there are two different lines to ask about. */
  get lines() {
    const [first, second] = menus.map(({ value }) => value);
    return first !== second ? [first, second] : undefined;
  }

  /** @param {string[][]} outputs What each run prints, the chosen one first. */
  offer(outputs) {
    const offered = new Set();
    for (const output of outputs)
      for (const line of output) if (offered.size < MOST_LINES) offered.add(line);
    const lines = [...offered];
    // Unless the user has picked, ask about the last two: what comes late is what surprises.
    const picks = this.picks.every((line) => offered.has(line)) ? this.picks : lines.slice(-2);
    menus.forEach((menu, i) => {
      menu.replaceChildren(...lines.map((line) => new Option(`“${clip(line, 60)}”`, line)));
      menu.value = picks[i] ?? picks[0];
    });
    byId('question').hidden = lines.length < 2;
  }

  /** @param {string} line */
  pick(line) {
    if (line === menus[1].value || ![...menus[1].options].some(({ value }) => value === line))
      return;
    this.picks = [menus[1].value, line];
    menus.forEach((menu, i) => (menu.value = this.picks[i]));
    this.changed(this.picks);
  }
}
