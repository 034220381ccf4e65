// The verdicts, from `evsim check --format junit`.
/* global byId, make */
import { advised } from './advice.js';
import { readProblems } from './problems.js';
import { many } from './prose.js';
import { setBadge } from './tabs.js';

const REPLAY = /^replay: .*--schedule[ =]'?([^\s']+)/;

const MOODS = /** @type {const} */ ({
  bad: { mark: '✗', word: 'Fails' },
  open: { mark: '?', word: 'Undecided' },
  good: { mark: '✓', word: 'Holds' },
});

/** @param {Element} claim @returns {keyof MOODS} */
const moodOf = (claim) =>
  claim.querySelector('failure') ? 'bad' : claim.querySelector('error') ? 'open' : 'good';

/** @param {string} reason */
export function clearVerdicts(reason) {
  byId('check-summary').replaceChildren(...advised(reason));
  byId('verdicts').replaceChildren();
  byId('check-longer').hidden = true;
  setBadge('check', '');
}

/** @param {string} note @param {(schedule: string) => void} open */
function describeNote(note, open) {
  const schedule = REPLAY.exec(note)?.[1];
  if (!schedule) return make('p', { class: 'aside' }, ...advised(note));
  const button = make('button', { type: 'button' }, 'Step through that run');
  button.addEventListener('click', () => open(schedule));
  return button;
}

/** @param {Element} claim @param {(schedule: string) => void} open */
function describe(claim, open) {
  const mood = moodOf(claim);
  const detail = claim.textContent?.trim() ?? '';
  const problems = readProblems(detail);
  const notes = problems.length > 0 ? problems.flatMap(({ notes }) => notes) : detail.split('\n');
  return make(
    'li',
    { class: mood },
    make(
      'h3',
      {},
      make('span', { class: `badge ${mood}` }, MOODS[mood].word),
      ' ',
      make('code', {}, claim.getAttribute('name') ?? ''),
    ),
    ...problems.map(({ line, message }) =>
      make('p', {}, line ? `Line ${line}: ` : '', ...advised(message)),
    ),
    ...notes.filter(Boolean).map((note) => describeNote(note, open)),
  );
}

/** @param {import('./problems.js').Problem} warning */
const describeWarning = ({ line, message, notes }) =>
  make(
    'li',
    { class: 'open' },
    make(
      'h3',
      {},
      make('span', { class: 'badge open' }, 'Warning'),
      line ? ` Line ${line}: ` : ' ',
      ...advised(message),
    ),
    ...notes.map((note) => make('p', { class: 'aside' }, ...advised(note))),
  );

/**
 * @param {string} junit
 * @param {string} err Its warnings may say that a claim holds only because it is misspelt.
 * @param {(schedule: string) => void} open
 * @param {boolean} mayGoLonger
 */
export function showVerdicts(junit, err, open, mayGoLonger) {
  const report = new DOMParser().parseFromString(junit, 'text/xml');
  const claims = [...report.querySelectorAll('testcase')].filter(
    (it) => !it.querySelector('skipped'),
  );
  if (claims.length === 0) {
    clearVerdicts(
      'Nothing is claimed. Add a line such as `expect "a" before "b"`, and it is judged over every order.',
    );
    return;
  }
  const count = (/** @type {keyof MOODS} */ mood) =>
    claims.filter((it) => moodOf(it) === mood).length;
  const warnings = readProblems(err).filter(({ severity }) => severity === 'warning');
  const worst = count('bad') > 0 ? 'bad' : count('open') + warnings.length > 0 ? 'open' : 'good';
  const parts = [
    count('bad') > 0 && `${many(count('bad'), 'claim')} failed`,
    count('open') > 0 && `${many(count('open'), 'claim')} undecided`,
    count('good') > 0 && `${many(count('good'), 'claim')} proved`,
    warnings.length > 0 && many(warnings.length, 'warning'),
  ];
  const rank = (/** @type {Element} */ claim) => Object.keys(MOODS).indexOf(moodOf(claim));
  claims.sort((a, b) => rank(a) - rank(b));
  const assumptions = [...report.querySelectorAll('testsuite > system-out')];
  byId('check-summary').textContent = `${parts.filter(Boolean).join(', ')}.`;
  byId('check-longer').hidden = count('open') === 0 || !mayGoLonger;
  byId('verdicts').replaceChildren(
    ...warnings.map(describeWarning),
    ...claims.map((claim) => describe(claim, open)),
    ...assumptions.map((it) =>
      make('li', { class: 'aside plain' }, ...advised(it.textContent?.trim() ?? '')),
    ),
  );
  setBadge('check', MOODS[worst].mark, worst);
}
