// Words for the page. As in the viewer, a string only ever becomes a text node.
/* global make */

/** A sentence of the engine's, with what is in `backticks` set as code. @param {string} text */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? make('code', {}, part) : part));

/** @param {number} count @param {string} noun */
export const many = (count, noun) =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {string} text @param {number} most */
export const clip = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);
