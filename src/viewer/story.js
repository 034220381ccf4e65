// The story of a failed test: how it fails, the race behind that, and each call with what it gave.
// Every event is a link to its step.
/* global byId, countUpTo, make, sayCount, sayLine, sayWhat, scrollWithin */
/* exported showStory, markStory */

const CALLS_LISTED = 300;

/** @type {Record<string, string>} What happens as a part begins. */
const DEEDS = {
  '': 'answered',
  event: 'arrived',
  effect: 'took effect',
  answer: 'answered',
  first: 'began work',
  last: 'answered',
};

/**
 * @param {Run} run
 * @param {number} moment
 * @param {string} words
 */
function linkTo(run, moment, words) {
  const step = make('small', {}, `step ${sayCount(Math.max(countUpTo(run.steps, moment), 1))}`);
  return make('button', { type: 'button', class: 'link', 'data-moment': moment }, words, step);
}

/**
 * @param {Run} run
 * @param {Call} call
 */
function callRow(run, call) {
  const { calls } = run;
  const [first] = call.parts;
  const links = call.parts
    .filter((part) => calls.began.has(part) && calls.roleOf(part) in DEEDS)
    .map((part) => linkTo(run, calls.began.get(part) ?? part, DEEDS[calls.roleOf(part)]));
  const isOver = calls.began.has(call.parts[call.parts.length - 1]);
  const isCancelled = run.kind(calls.endOf(call)) === 'cancelled';
  return make(
    'li',
    {},
    make(
      'span',
      {},
      make('b', {}, run.label(first)),
      ' ',
      make(
        'small',
        {},
        [call.isEvent && call.lane, sayLine(run, first)].filter(Boolean).join(', '),
      ),
      ` ${call.result}`,
    ),
    make(
      'span',
      { class: 'parts' },
      linkTo(run, first, call.isEvent ? 'sent' : 'called'),
      ...links,
      ...(isOver ? [] : [make('em', {}, isCancelled ? 'cancelled' : 'still under way')]),
    ),
  );
}

/** @param {Run} run */
function showStory(run) {
  const { story } = run.data;
  byId('story').hidden = !story;
  if (!story) return;
  byId('story-failure').replaceChildren(linkTo(run, run.last, sayWhat(run, run.last)));
  byId('story-when').textContent =
    story.length > 0 ? 'It fails when:' : 'It fails in the usual order, with nothing late.';
  byId('story-reasons').replaceChildren(
    ...story.map(({ text, moment }) =>
      make('li', {}, linkTo(run, run.calls.stepAbout(moment), text)),
    ),
  );
  const { list, began } = run.calls;
  const effectOf = (/** @type {Call} */ call) => began.get(call.parts[0]) ?? run.last;
  const rows = list
    .slice(0, CALLS_LISTED)
    .sort((a, b) => effectOf(a) - effectOf(b))
    .map((call) => callRow(run, call));
  if (list.length > rows.length)
    rows.push(make('li', { class: 'empty' }, `and ${sayCount(list.length - rows.length)} more`));
  byId('story-calls').replaceChildren(...rows);
  byId('story-side').hidden = rows.length === 0;
}

/** @param {number} moment */
function markStory(moment) {
  for (const link of byId('story').querySelectorAll('button'))
    link.setAttribute('aria-current', link.dataset.moment === String(moment) ? 'step' : 'false');
  const current = byId('story-calls').querySelector('[aria-current="step"]');
  if (current instanceof HTMLElement) scrollWithin(byId('story-calls'), current);
}
