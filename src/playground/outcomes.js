// Every outcome, from `evsim explore --format json`: failures first, each with its reason.
/* global byId, make */
import { advised } from './advice.js';
import { clip, many, prose } from './prose.js';
import { setBadge } from './tabs.js';

/**
 * @typedef {object} Outcome
 * @property {string[]} output
 * @property {string} end
 * @property {string} schedule
 * @property {number} [exitCode]
 * @property {string[]} [because]
 * @property {{ frame: number, element: string, text: string }[]} [paints]
 *
 * @typedef {object} Exploration
 * @property {string} host
 * @property {boolean} complete
 * @property {string} [reason]
 * @property {{ text: string }[]} [assumes]
 * @property {Outcome[]} outcomes
 */

const AT_A_TIME = 50;
const MOST_CHIPS = 24;
const CONTEXT_CHIPS = 6;

const filter = /** @type {HTMLInputElement} */ (byId('filter'));

/** Whatever separates the lines that the user types, they are found. @param {string} text */
const wordsOf = (text) =>
  text
    .toLowerCase()
    .replace(/[\s,;|·→]+/g, ' ')
    .trim();

/** @param {Outcome} outcome */
const failureOf = ({ end, exitCode }) =>
  end !== 'finished' ? end : exitCode ? `exit code ${exitCode}` : '';

/** What changed on the screen in each frame. @param {Outcome} outcome */
function paintsOf({ paints = [] }) {
  /** @type {Map<number, string[]>} */
  const frames = new Map();
  for (const { frame, element, text } of paints)
    frames.set(frame, [...(frames.get(frame) ?? []), `${element}: ${text}`]);
  return [...frames.values()].map((changes) => changes.join(', '));
}

/**
 * A row of lines, with a mark on the first that differs from those of the first outcome.
 * @param {string} title
 * @param {string[]} lines
 * @param {string[]} usual
 */
function chips(title, lines, usual) {
  const parts = lines.findIndex((line, i) => line !== usual[i]);
  const start = lines.length > MOST_CHIPS ? Math.max(0, parts - CONTEXT_CHIPS) : 0;
  const left = lines.length - start - MOST_CHIPS;
  const aside = (/** @type {string} */ text) => make('span', { class: 'aside' }, text);
  return make(
    'p',
    { class: 'chips' },
    aside(lines.length > 0 ? title : `${title} nothing`),
    start > 0 ? aside(`${many(start, 'line')}, then`) : '',
    ...lines
      .slice(start, start + MOST_CHIPS)
      .map((line, i) => make(start + i === parts ? 'mark' : 'code', {}, clip(line, 200))),
    left > 0 ? aside(`and ${many(left, 'more line')}`) : '',
  );
}

export class Outcomes {
  /** @type {Outcome[]} */
  list = [];
  shownCount = AT_A_TIME;

  /** @param {(schedule: string) => void} open */
  constructor(open) {
    this.open = open;
    filter.addEventListener('input', () => this.draw(AT_A_TIME));
    byId('more').addEventListener('click', () => this.draw(this.shownCount + AT_A_TIME));
  }

  clearFilter() {
    filter.value = '';
  }

  /** Empties the list. @param {string} reason */
  clear(reason) {
    this.list = [];
    byId('outcome-summary').textContent = reason;
    byId('assumes').replaceChildren();
    byId('longer').hidden = true;
    setBadge('outcomes', '');
    this.draw(AT_A_TIME);
  }

  /** Keeps what has been found. @param {string} reason */
  cutShort(reason) {
    const kept =
      this.list.length > 0
        ? ` It had found ${many(this.list.length, 'outcome')}, and there may be more.`
        : '';
    byId('outcome-summary').replaceChildren(...advised(`${reason}.${kept}`));
    byId('longer').hidden = false;
  }

  /** @param {Exploration} exploration @param {boolean} isLate Its time ran out. @param {boolean} goesOn */
  show({ host, complete, reason, assumes = [], outcomes }, isLate, goesOn) {
    this.list = outcomes;
    const failures = outcomes.filter(failureOf).length;
    const rest = goesOn ? 'Still searching…' : `There may be more: ${reason}.`;
    const summary =
      `${many(outcomes.length, 'outcome')} on ${host}` +
      (failures > 0 ? `, with ${many(failures, 'failure')}. ` : '. ') +
      (complete ? 'The list is complete.' : rest);
    byId('outcome-summary').replaceChildren(...advised(summary));
    byId('assumes').replaceChildren(...assumes.map(({ text }) => make('li', {}, ...advised(text))));
    byId('longer').hidden = !isLate || goesOn;
    const count = outcomes.length.toLocaleString('en-US') + (complete ? '' : '+');
    setBadge('outcomes', count, failures > 0 ? 'bad' : complete ? '' : 'open');
    this.draw(AT_A_TIME);
  }

  /** @param {number} count */
  draw(count) {
    this.shownCount = count;
    const wanted = wordsOf(filter.value);
    const fits = (/** @type {Outcome} */ it) =>
      [it.output.join(' '), ...paintsOf(it), failureOf(it), ...(it.because ?? [])].some((text) =>
        wordsOf(text).includes(wanted),
      );
    const places = [...this.list.keys()].filter((i) => !wanted || fits(this.list[i]));
    places.sort((a, b) => +!failureOf(this.list[a]) - +!failureOf(this.list[b]));
    const isEmptied = places.length === 0 && this.list.length > 0;
    byId('outcome-list').replaceChildren(
      ...places.slice(0, count).map((place) => this.describe(place)),
      isEmptied ? make('li', { class: 'aside' }, 'No outcome holds that text.') : '',
    );
    filter.hidden = this.list.length < 4 && !wanted;
    byId('more').hidden = places.length <= count;
    byId('more').textContent =
      `Show more (${(places.length - count).toLocaleString('en-US')} left)`;
  }

  /** @param {number} place */
  describe(place) {
    const [usual, outcome] = [this.list[0], this.list[place]];
    const failure = failureOf(outcome);
    const paints = this.list.some((it) => it.paints?.length);
    const label = `Step through outcome ${place + 1}`;
    const button = make('button', { type: 'button', 'aria-label': label }, 'Step through');
    button.addEventListener('click', () => this.open(outcome.schedule));
    return make(
      'li',
      { class: failure && 'bad' },
      make(
        'div',
        { class: 'bar' },
        make(
          'h3',
          {},
          `Outcome ${place + 1} `,
          failure && make('span', { class: 'badge bad' }, failure),
        ),
        button,
      ),
      paints && outcome.output.length === 0 ? '' : chips('prints', outcome.output, usual.output),
      paints ? chips('paints', paintsOf(outcome), paintsOf(usual)) : '',
      ...(outcome.because ?? []).map((cause) =>
        make('p', { class: 'cause' }, 'because ', ...prose(cause)),
      ),
      outcome.because?.length === 0 ? make('p', { class: 'cause' }, 'when all goes as usual') : '',
    );
  }

  /** What to call the run with this schedule. @param {string} schedule */
  nameOf(schedule) {
    const place = this.list.findIndex((outcome) => outcome.schedule === schedule);
    if (place < 0) return `The run with the schedule ${clip(schedule, 60)}.`;
    const [cause, ...more] = this.list[place].because ?? [];
    const reason = cause ? `: ${cause}${more.length > 0 ? ', and more' : ''}` : '';
    return `Outcome ${place + 1} of ${this.list.length.toLocaleString('en-US')}${reason}.`;
  }
}
