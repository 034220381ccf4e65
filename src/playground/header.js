// The buttons that act on the page and not on the run: colours, copying and saving.
/* global byId, make */
import { stored } from './address.js';

const COPIED_MS = 1500;

/** @param {() => void} changed */
export function followTheme(changed) {
  const chosen = stored('localStorage', 'theme');
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  /** @param {string | null} theme */
  function show(theme) {
    const isDark = theme === null ? system.matches : theme === 'dark';
    root.classList.toggle('dark', isDark);
    byId('theme').setAttribute('aria-pressed', String(isDark));
    changed();
  }
  show(chosen.get());
  system.addEventListener('change', () => show(chosen.get()));
  byId('theme').addEventListener('click', () => {
    const theme = root.classList.contains('dark') ? 'light' : 'dark';
    chosen.set(theme);
    show(theme);
  });
}

/** @param {string} id A button. @param {() => string} text It may throw, to say why there is none. */
export function copyOnClick(id, text) {
  const button = byId(id);
  const label = button.textContent;
  button.addEventListener('click', async () => {
    try {
      const copied = text();
      if (!navigator.clipboard) throw new Error('the browser allows it only over HTTPS');
      await navigator.clipboard.writeText(copied);
      button.textContent = 'Copied';
      setTimeout(() => (button.textContent = label), COPIED_MS);
    } catch (error) {
      byId('status').textContent = `Not copied: ${/** @type {Error} */ (error).message}`;
    }
  });
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
  make('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
