// What the panes hold, as the files that the engine is given.
import { FILE_NAME } from './engine.js';

/**
 * @typedef {object} Program
 * @property {string} code
 * @property {string} lang `evl`, `js` or `mjs`.
 * @property {string} scenario The second pane, which only JavaScript has.
 */

export const LANGUAGES = { evl: 'evsim’s .evl', js: 'JavaScript', mjs: 'JavaScript module' };

/** Strings and comments, of either language. */
const UNREAD = /(["'`])(?:\\.|(?!\1).)*\1|\/\*[^]*?\*\/|(\/\/|(?<![\w.])#(?!\w+\s*[=;(])).*/g;
const OF_EVL =
  /(^|[{;]|=>)[ \t]*(log|work|expect|host|element|network|at|jitter|until|faults|refresh|script)[ \t]+["\w]|\d(us|ms|s)\b|\basync\s*\{|\b(setTimeout|setInterval|io|sleep|repeat|addEventListener)\s*\([^()]*\)\s*(async\s*)?\{|\b(then|queueMicrotask|nextTick|setImmediate|requestAnimationFrame|Promise)\s*\{|^#(?!!)/gm;
const OF_JAVASCRIPT =
  /\b(console|document|window|process)\.\w|\)\s*=>|\(\s*(async\s+)?(\w+\s*=>|function\b)|\b(var|new|class|import|export|typeof)\s+[\w{*"]|\brequire\(/g;
const OF_MODULE =
  /^\s*(import\s*[\w{*"]|export\s)|\bimport\.meta\b|^((const|let|var)\s[^=]*=\s*|for\s+)?await\b/m;

/** The language that a text looks like; or `usual`, if it has the marks of neither. @param {string} code */
export function guessLanguage(code, usual = 'evl') {
  const words = code.replace(UNREAD, (_, quote, comment) => (quote ? '""' : (comment ?? '')));
  const [evl, javascript] = [OF_EVL, OF_JAVASCRIPT].map((marks) => words.match(marks)?.length ?? 0);
  if (evl > javascript || (evl === javascript && (evl > 0 || usual === 'evl'))) return 'evl';
  return OF_MODULE.test(words) ? 'mjs' : 'js';
}

/** The name of the file that the first pane holds. @param {string} lang */
export const nameFor = (lang) => (lang === 'evl' ? FILE_NAME : `script.${lang}`);

const NAME = String.raw`("(?:\\.|[^"\\\n])*"|[^\s"#]+)`;
const DECLARED = new RegExp(String.raw`^\s*element\s+${NAME}`, 'gm');
const ASKED =
  /\bgetElementById\(\s*(["'`])([\w-]+)\1|\bquerySelector(?:All)?\(\s*(["'`])#([\w-]+)\3|\bdocument\.(body)\b/g;

const NAMED = /(?:^\s*at\s+\S+\s+\S+|\bpainted|\bin)\s+"?([\w-]+)/gm;

/** @param {string} scenario */
const declaredIn = (scenario) =>
  [...scenario.matchAll(DECLARED)].map(([, name]) => name.replace(/^"|"$/g, ''));

/**
 * The ids of the page's elements.
 * @param {Program} program
 * @param {string[]} found Those that a run has asked for, though the text does not show it.
 */
export function elementsOf({ code, scenario }, found) {
  const asked = [...code.matchAll(ASKED)].map((it) => it[2] ?? it[4] ?? it[5]);
  // The engine must know an element that the second pane names before any run can ask for it.
  const named = [...scenario.matchAll(NAMED)]
    .map(([, id]) => id)
    .filter((id) => new RegExp(`["'\`]#?${id}["'\`]`).test(code));
  return [...new Set([...declaredIn(scenario), ...asked, ...named, ...found])];
}

/**
 * The lines that the page adds come last, so the user's keep their numbers.
 * @param {Program} program
 * @param {string[]} elements
 * @returns {import('./engine.js').Files}
 */
export function filesOf({ code, lang, scenario }, elements) {
  if (lang === 'evl') return { [FILE_NAME]: code };
  const declared = declaredIn(scenario);
  const isInBody = (/** @type {string} */ id) => id !== 'body' && elements.includes('body');
  const added = elements
    .filter((id) => !declared.includes(id))
    .map((id) => `element "${id}"${isInBody(id) ? ' in "body"' : ''}\n`);
  return {
    [FILE_NAME]: `${scenario}\n${added.join('')}script "${nameFor(lang)}"\n`,
    [nameFor(lang)]: code,
  };
}

/** The second pane, with a click after its last event. @param {string} scenario @param {string} id */
export function withClick(scenario, id) {
  /** @type {Record<string, number>} */
  const units = { us: 0.001, ms: 1, s: 1000, min: 60000, h: 3600000 };
  const times = [...scenario.matchAll(/^\s*at\s+(?:\S*\.\.)?([\d.]+)([a-z]*)/gm)];
  const last = Math.max(0, ...times.map(([, count, unit]) => +count * (units[unit] ?? 1)));
  const start = scenario === '' || scenario.endsWith('\n') ? scenario : `${scenario}\n`;
  return `${start}at ${Math.ceil(last) + 100}ms click "${id}"\n`;
}
