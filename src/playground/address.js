// What the page shows, kept in the address so that a link shares it, and in the browser's storage
// so that no keystroke is lost.
import { LANGUAGES, guessLanguage } from './program.js';

/**
 * @typedef {object} State
 * @property {string} code
 * @property {string} lang
 * @property {string} scenario The second pane.
 * @property {string} host Empty for the scenario's own.
 * @property {string} outcome The schedule that leads to it; empty for the usual one.
 * @property {string} tab
 * @property {string} first The lines that Why is asked about; empty unless the user has picked.
 * @property {string} second
 * @property {string} view The viewer's own address, which holds the step.
 */

/** Firefox takes no address over 1 MiB, and Chromium none over 2. */
export const LONGEST_ADDRESS = 1000000;

/** Browsers refuse to change the address more than a few times a second. */
const PAUSE_MS = 350;

const OWN_FIELDS = /** @type {const} */ ([
  'code',
  'lang',
  'scenario',
  'host',
  'outcome',
  'tab',
  'first',
  'second',
]);

/**
 * A browser may forbid storage, or have no room left. The address then holds all that is kept.
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string} key
 */
export const stored = (area, key) => ({
  get() {
    try {
      return window[area].getItem(`evsim-playground-${key}`);
    } catch {
      return null;
    }
  },
  /** @param {string} value */
  set(value) {
    try {
      window[area].setItem(`evsim-playground-${key}`, value);
      return true;
    } catch {
      return false;
    }
  },
  remove() {
    if (this.get() !== null) window[area].removeItem(`evsim-playground-${key}`);
  },
});

/** @param {'localStorage' | 'sessionStorage'} area */
export function storedKeys(area) {
  try {
    return Object.keys(window[area]).flatMap((key) => /(?<=^evsim-playground-).*/.exec(key) ?? []);
  } catch {
    return [];
  }
}

/** The newest state, and the address that the page had then, which may lag behind it. */
const latest = stored('sessionStorage', 'latest');

/** @param {State} state */
export function hashOf(state) {
  const own = OWN_FIELDS.filter((name) => name === 'code' || state[name] !== '');
  const fields = new URLSearchParams(own.map((name) => [name, state[name]]));
  return `#${fields}${state.view && '&'}${state.view}`;
}

/** @param {string} hash @returns {State | undefined} */
export function stateOf(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  if (!fields.has('code')) return undefined;
  const [text, lang, lines, host, outcome, tab, first, second] = OWN_FIELDS.map(
    (name) => fields.get(name) ?? '',
  );
  const [code, scenario] = [text, lines].map((it) => it.replace(/\r\n?/g, '\n'));
  for (const name of OWN_FIELDS) fields.delete(name);
  const program = {
    code,
    lang: Object.hasOwn(LANGUAGES, lang) ? lang : guessLanguage(code),
    scenario,
  };
  return { ...program, host, outcome, tab, first, second, view: fields.toString() };
}

/** What the page showed before a reload, or else what the address says. */
export function readStart() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType('navigation')
  );
  const [seenAt, hash] = (latest.get() ?? '').split('\n');
  const isResumed =
    arrival?.type === 'reload' || (arrival?.type === 'back_forward' && seenAt === location.hash);
  return stateOf((isResumed && hash) || location.hash);
}

export class Address {
  hash = '';
  isSafe = true;
  timer = 0;

  constructor() {
    addEventListener('beforeunload', (event) => this.isSafe || event.preventDefault());
    addEventListener('pageshow', () => this.remember());
  }

  /** @param {State} state */
  write(state) {
    this.hash = hashOf(state);
    if (this.timer) this.remember();
    else this.flush();
  }

  /** Starts a new entry in the history, so that Back returns to what is there now. */
  push() {
    this.flush();
    history.pushState(null, '', location.href);
  }

  flush() {
    clearTimeout(this.timer);
    this.timer = 0;
    const hash = this.hash.length > LONGEST_ADDRESS ? '#too-long' : this.hash;
    if (hash !== location.hash) {
      history.replaceState(null, '', hash);
      // If the user has gone elsewhere by then, that address brings a state of its own.
      const catchUp = () => (location.hash === hash ? this.flush() : (this.timer = 0));
      this.timer = setTimeout(catchUp, PAUSE_MS);
    }
    this.remember();
  }

  remember() {
    const isStored = latest.set(`${location.hash}\n${this.hash}`);
    if (!isStored) latest.set('');
    this.isSafe = isStored || this.hash === location.hash;
  }
}
