// The outcomes of a search: their list, what differs among them, and where two part.
/* global NONE, byId, make, scrollWithin, sayCount */
/* exported OutcomeList, partingOf, sayParting */

const ITEMS_SHOWN = 20;
const SHARED_LETTERS_SHOWN = 16;

/**
 * How many items all the lists share at their start, or at their end.
 * @param {ArrayLike<string>[]} lists
 * @param {boolean} fromEnd
 */
function countShared(lists, fromEnd) {
  const shortest = Math.min(...lists.map((list) => list.length));
  /** @param {ArrayLike<string>} list @param {number} i */
  const at = (list, i) => list[fromEnd ? list.length - 1 - i : i];
  let count = 0;
  while (count < shortest && lists.every((list) => at(list, count) === at(lists[0], count)))
    count++;
  return count;
}

/**
 * Each list with an ellipsis for what all of them have in the same place, or null if they are equal.
 * @param {string[][]} lists
 */
function differences(lists) {
  const shortest = Math.min(...lists.map((list) => list.length));
  const shared = countShared(lists, false);
  if (lists.every((list) => list.length === shared)) return null;
  // Every list keeps an item to show, if it has one.
  const start = Math.min(shared, Math.max(shortest - 1, 0));
  const end = Math.min(countShared(lists, true), Math.max(shortest - start - 1, 0));
  /** @type {number[]} For each place, the letters that its items share; -1 if they are equal. */
  const letters = [];
  /** @param {number} i */
  const lettersAt = (i) => {
    const items = lists.map((list) => list[i] ?? '');
    const isShared = i > start && i < shortest && items.every((item) => item === items[0]);
    return (letters[i] = isShared ? -1 : countShared(items, false));
  };
  return lists.map((list) => {
    const shown = start > 0 ? ['…'] : [];
    let i = start;
    for (; i < list.length - end && shown.length < ITEMS_SHOWN; i++) {
      const common = letters[i] ?? lettersAt(i);
      const from = common - SHARED_LETTERS_SHOWN;
      if (common >= 0)
        shown.push(from > SHARED_LETTERS_SHOWN ? `…${list[i].slice(from)}` : list[i]);
      else if (shown.at(-1) !== '…') shown.push('…');
    }
    if (i < list.length && shown.at(-1) !== '…') shown.push('…');
    return shown.join(', ').slice(0, 300);
  });
}

/**
 * The first step of `run` at which it differs from `other`, with the schedule's reason on each side.
 * Both runs give the same answer, each in its own moments.
 * @param {Run} run
 * @param {Run} other
 * @returns {Parting}
 */
function partingOf(run, other) {
  /** @param {Run} it @param {number} step */
  const signature = (it, step) => {
    const moment = it.steps[step];
    const { thread, file, line, time_us: time } = it.data;
    const place = [thread[moment], file[moment], line[moment], time[moment]];
    return [it.kind(moment), it.plainLabel(moment), it.text(moment), ...place].join();
  };
  const step = run.steps.findIndex((_, i) => signature(run, i) !== signature(other, i));
  if (step === NONE) return { moment: NONE, reasons: [] };
  const reasons = [run, other]
    .filter((it) => it.kind(it.steps[step]) === 'chose')
    .map((it) => `in outcome ${it.data.number} ${it.text(it.steps[step])}`);
  return { moment: run.steps[step], reasons };
}

/** @typedef {{ moment: number, reasons: string[] }} Parting */

/**
 * @param {Parting} parting
 * @param {Run} other
 */
function sayParting({ reasons }, other) {
  const because = reasons.length > 0 ? `, because ${reasons.join(', and ')}` : '';
  return `Outcome ${other.data.number} parts here${because}.`;
}

/** In lower case, with one space for whatever parts or quotes the words. @param {string} text */
function plainWords(text) {
  return text
    .toLowerCase()
    .replace(/[\s,;|"'“”→]+/g, ' ')
    .trim();
}

class OutcomeList {
  box = byId('outcome-list');
  filter = /** @type {HTMLInputElement} */ (byId('filter'));

  /**
   * @param {Run[]} runs
   * @param {NonNullable<PageData['search']>} search
   * @param {(run: Run) => void} open
   */
  constructor(runs, search, open) {
    this.runs = runs;
    this.search = search;
    const lines = runs.map((run) => run.output.map((moment) => run.text(moment)));
    const paints = runs.map((run) =>
      run.paints.filter((moment) => run.data.amount[moment] > 0).map((moment) => run.text(moment)),
    );
    const [printed, painted] = [differences(lines), differences(paints)];
    this.entries = runs.map((run, i) => {
      const { number, failure, missingLines } = run.data;
      const output = printed?.[i] ?? (painted ? '' : lines[i].slice(0, ITEMS_SHOWN).join(', '));
      const summary =
        [output, painted && `paints ${painted[i] || 'nothing'}`, missingLines > 0 && 'and more']
          .filter(Boolean)
          .join('; ') || 'no output';
      const mark = failure ? [' ', make('em', {}, failure)] : [];
      const button = make(
        'button',
        { type: 'button', title: summary, class: failure !== '' && 'fails' },
        make('b', {}, `${number}`),
        ...mark,
        ` ${summary}`,
      );
      button.addEventListener('click', () => open(run));
      const parts = [`${number} ${failure}`, lines[i].join(' '), paints[i].join(' ')];
      return { button, text: parts.map(plainWords).join('\n') };
    });
    this.box.append(...this.entries.map(({ button }) => button));
    this.filter.hidden = runs.length < 2;
    this.filter.addEventListener('input', () => this.applyFilter());
    this.applyFilter();
    byId('scope').textContent = search.scope;
    byId('outcomes').hidden = false;
  }

  applyFilter() {
    const wanted = plainWords(this.filter.value);
    const isRunTogether = !wanted.includes(' ');
    for (const { button, text } of this.entries)
      button.hidden = !(isRunTogether ? text.replaceAll(' ', '') : text).includes(wanted);
    const matches = this.entries.filter(({ button }) => !button.hidden).length;
    const { outcomes, failures } = this.search;
    byId('outcome-count').textContent = [
      `${sayCount(outcomes)} ${outcomes === 1 ? 'outcome' : 'outcomes'}`,
      failures > 0 && `${sayCount(failures)} failing`,
      outcomes > this.runs.length && `of which a page holds only ${sayCount(this.runs.length)}`,
      wanted !== '' && `${sayCount(matches)} matching`,
    ]
      .filter(Boolean)
      .join(', ');
  }

  /** @param {Run} run */
  mark(run) {
    this.entries.forEach(({ button }, i) => {
      button.setAttribute('aria-pressed', String(this.runs[i] === run));
      if (this.runs[i] === run) scrollWithin(this.box, button);
    });
    const reasons = run.steps.filter((moment) => run.kind(moment) === 'chose');
    const told = reasons.slice(0, 3).map((moment) => run.text(moment));
    if (reasons.length > told.length) told.push(`${sayCount(reasons.length - told.length)} more`);
    const { schedule } = run.data;
    const because = told.length > 0 ? `It happens because ${told.join(', and ')}. ` : '';
    byId('outcome-note').textContent = schedule
      ? `${because}Replay it with --schedule ${schedule}`
      : 'This is the default schedule.';
  }
}
