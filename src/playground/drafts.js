// The texts that the user has edited, in the browser's storage. Each has a key of its own, and a
// tab writes over only what it last saw there, so neither a lesson nor another tab can lose one.
import { stored, storedKeys } from './address.js';

/**
 * @typedef {import('./program.js').Program & { key: string, time: number, lesson?: string }} Draft
 *   `lesson` is the title of the one that it was made from.
 */

const START = 'draft-';

/** @param {import('./program.js').Program} one @param {import('./program.js').Program} other */
export const isSame = (one, other) =>
  one.code === other.code && one.lang === other.lang && one.scenario === other.scenario;

/** @param {string} key @returns {Draft[]} */
function read(key) {
  try {
    const { code, lang, scenario, time, lesson } = JSON.parse(
      stored('localStorage', key).get() ?? '',
    );
    return typeof code === 'string' ? [{ key, code, lang, scenario, time, lesson }] : [];
  } catch {
    return [];
  }
}

export class Drafts {
  /** Those that the storage would not take. @type {Map<string, Draft>} */
  unsaved = new Map();

  /** Newest first. */
  list() {
    const keys = storedKeys('localStorage').filter(
      (key) => key.startsWith(START) && !this.unsaved.has(key),
    );
    // The first release kept one text, always .evl, under this key.
    const code = stored('localStorage', 'draft').get();
    /** @type {Draft[]} */
    const oldest = code ? [{ key: '', code, lang: 'evl', scenario: '', time: 0 }] : [];
    return [...keys.flatMap(read), ...this.unsaved.values(), ...oldest].sort(
      (a, b) => b.time - a.time,
    );
  }

  /**
   * @param {import('./program.js').Program} program
   * @param {Draft | undefined} before The draft that it is an edit of, as this tab last saw it.
   * @param {string | undefined} lesson
   * @returns {Draft}
   */
  save({ code, lang, scenario }, before, lesson) {
    const [there] = before ? [this.unsaved.get(before.key) ?? read(before.key)].flat() : [];
    const isOurs = before?.key && (!there || isSame(there, before));
    const key = isOurs
      ? before.key
      : `${START}${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
    const draft = { key, code, lang, scenario, lesson, time: Date.now() };
    const place = stored('localStorage', key);
    this.unsaved.delete(key);
    if (code === '' && scenario === '') place.remove();
    else if (!place.set(JSON.stringify(draft))) this.unsaved.set(key, draft);
    return draft;
  }
}
