// The engine's messages name options and manual pages, which a page has no use for. This puts them
// in the page's terms, and gives buttons for what the page can do about them.
/* global make */
import { prose } from './prose.js';

/** What a button asks for. The page listens for the event `advice`, which has one as its `detail`. @typedef {{ moreSteps: true } | { host: string } | { line: string } | { tab: string } | { reference: true }} Wish */

/** @type {[RegExp, string, ((found: string[]) => [string, Wish])?][]} */
const WORDINGS = [
  [
    /raise --max-steps/,
    'allow it more steps',
    () => ['Allow ten times the steps', { moreSteps: true }],
  ],
  [/ \(--max-steps\)/, '', () => ['Allow ten times the steps', { moreSteps: true }]],
  [/`?--host (\w+)`?/, 'the host $1', ([, host]) => [`Use ${host}`, { host }]],
  [
    /`evsim explore --(jitter \w+)[^`]*`/,
    'the line `$1`',
    ([, line]) => [`Add “${line}”`, { line }],
  ],
  [/`?--(jitter \d+|faults \d+)`?/, 'the line `$1`', ([, line]) => [`Add “${line}”`, { line }]],
  [/ \(--faults\)/, '', () => ['Let one request fail', { line: 'faults 1' }]],
  [/`evsim explore`/, 'Outcomes', () => ['See the outcomes', { tab: 'outcomes' }]],
  [/`man 5 evl`/, 'the reference', () => ['Open the reference', { reference: true }]],
  [/: `evsim run app\.js`/, ', and so does JavaScript here: choose it above the editor'],
  [/the time allowed by --timeout/, 'the time allowed'],
  [/than --max-memory allows/, 'than the page allows'],
  [/, or (only sample it with --runs|--until) \w+/, ''],
  [/, which --format json lists/, ''],
  [/ \(--[^)]*\)/, ''],
  [/--(until|faults)\b/, '`$1`'],
];

/** A button for each thing that a text advises, each after a space. @param {string} text */
export function buttonsFor(text) {
  return WORDINGS.flatMap(([pattern, , offer]) => {
    const found = pattern.exec(text);
    if (!found || !offer) return [];
    const [label, detail] = offer(found);
    const button = make('button', { type: 'button', class: 'link' }, label);
    button.addEventListener('click', () => dispatchEvent(new CustomEvent('advice', { detail })));
    return [' ', button];
  });
}

/** A message in the page's terms, with its buttons. @param {string} message */
export function advised(message) {
  const reworded = WORDINGS.reduce(
    (text, [pattern, wording]) => text.replace(new RegExp(pattern, 'g'), wording),
    message,
  );
  return [...prose(reworded), ...buttonsFor(message)];
}
