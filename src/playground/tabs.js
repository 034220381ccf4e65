// The row of views. In a wide window the code is always in view, and is not one of them.
/* global byId */
import { isNarrow } from './steps.js';

const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('[data-tab]')]);
const names = buttons.map((button) => button.dataset.tab ?? '');

/** @param {(tab: string) => void} choose */
export function listenToTabs(choose) {
  buttons.forEach((button, i) => button.addEventListener('click', () => choose(names[i])));
}

/** @param {string} wanted Anything but a tab's name gives the steps. */
export function showTab(wanted) {
  const isOffered = names.includes(wanted) && (wanted !== 'code' || isNarrow.matches);
  const tab = isOffered ? wanted : 'steps';
  buttons.forEach((button, i) => {
    button.setAttribute('aria-pressed', String(names[i] === tab));
    byId(names[i]).hidden = names[i] !== tab && (names[i] !== 'code' || isNarrow.matches);
  });
  byId('views').hidden = tab === 'code';
}

/** @param {string} tab @param {string} text @param {'' | 'good' | 'bad' | 'open'} [mood] */
export function setBadge(tab, text, mood = '') {
  const badge = /** @type {Element} */ (buttons[names.indexOf(tab)].querySelector('.badge'));
  badge.textContent = text;
  badge.className = `badge ${mood}`;
}
