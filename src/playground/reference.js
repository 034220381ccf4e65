// The language's manual page, which tools/playground.js has turned into blocks of text.
/* global GIVEN, byId, make */
import { prose } from './prose.js';

export function showReference() {
  const sheet = byId('reference-text');
  if (sheet.childElementCount === 0) {
    const blocks = GIVEN.reference.map(([tag, text]) =>
      make(tag, {}, ...(tag === 'pre' ? [text] : prose(text))),
    );
    sheet.append(...blocks);
  }
  /** @type {HTMLDialogElement} */ (byId('reference')).showModal();
}
