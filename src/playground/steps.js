// The viewer: the page that `evsim trace --format html` writes, whole, in a frame. It finds the
// frame's `embedder`, and uses that in the place of its own address.
/* global byId, make */

/**
 * @typedef {object} Embedder
 * @property {string} address
 * @property {(news: { address: string, file: string, line: number }) => void} shown
 * @property {(line: string) => void} picked A printed line was clicked.
 */

export const isNarrow = matchMedia('(max-width: 900px)');

export class Steps {
  /** @type {HTMLIFrameElement | undefined} */
  frame;

  constructor() {
    addEventListener('resize', () => this.dress());
    // Wherever they have no other use, the viewer's keys work without a click on it first.
    addEventListener('keydown', (event) => {
      const target = /** @type {Element} */ (event.target);
      const isTaken =
        target.closest('#code, select, input, dialog') ||
        (event.key === ' ' && target.closest('button'));
      if (isTaken || byId('steps').hidden) return;
      const page = this.frame?.contentDocument?.body;
      if (page?.dispatchEvent(new KeyboardEvent('keydown', event)) === false)
        event.preventDefault();
    });
  }

  /**
   * The old page stays until the new one is drawn, so nothing flickers.
   * @param {string} page
   * @param {Embedder} embedder
   * @param {AbortSignal} signal
   */
  async show(page, embedder, signal) {
    const frame = /** @type {HTMLIFrameElement} */ (
      make('iframe', { title: 'The run, step by step', class: 'loading', srcdoc: page })
    );
    byId('frame').append(Object.assign(frame, { embedder }));
    await new Promise((resolve) => frame.addEventListener('load', resolve));
    if (signal.aborted) frame.remove();
    signal.throwIfAborted();
    const hadFocus = document.activeElement === this.frame;
    this.frame?.remove();
    this.frame = frame;
    byId('no-steps').hidden = true;
    this.dress();
    frame.className = '';
    if (hadFocus) frame.focus();
  }

  /** @param {string} reason @param {boolean} [mayInsist] */
  clear(reason, mayInsist = false) {
    byId('no-steps').hidden = false;
    byId('no-steps-reason').textContent = reason;
    byId('anyway').hidden = !mayInsist;
    this.frame?.remove();
    this.frame = undefined;
  }

  /** Gives the viewer this page's colours and size of type. */
  dress() {
    const root = this.frame?.contentDocument?.documentElement;
    if (!root) return;
    root.classList.toggle('dark', document.documentElement.classList.contains('dark'));
    root.classList.toggle('beside-editor', !isNarrow.matches);
    root.style.fontSize = getComputedStyle(document.documentElement).fontSize;
    this.frame?.contentWindow?.dispatchEvent(new Event('resize'));
  }
}
