// The playground's state, and the commands that each change of it runs.
/* global GIVEN, byId */
import { Address, LONGEST_ADDRESS, hashOf, readStart, stateOf } from './address.js';
import { Editor } from './editor.js';
import { EXIT, FILE_NAME, evsim } from './engine.js';
import { copyOnClick, download, followTheme } from './header.js';
import { Jobs } from './jobs.js';
import { Lessons } from './lessons.js';
import { Outcomes } from './outcomes.js';
import { readProblems } from './problems.js';
import { clip } from './prose.js';
import { Steps, isNarrow } from './steps.js';
import { listenToTabs, setBadge, showTab } from './tabs.js';
import { clearVerdicts, showVerdicts } from './verdicts.js';
import { Question } from './why.js';

/** @typedef {import('./address.js').State} State */

const TYPING_PAUSE_MS = 250;
const MOST_OUTPUT_SHOWN = 20000;
/** A longer page of the viewer holds the browser up while it opens, and Stop cannot end that. */
const LONGEST_QUICK_PAGE = 8 << 20;
const MEMORY = ['--max-memory', '512M'];
const HURRY = ['--timeout', '5'];
const FRESH = { host: '', outcome: '', view: '' };

const hostMenu = /** @type {HTMLSelectElement} */ (byId('host'));

/** @param {string} err */
const complaintIn = (err) => readProblems(err).at(-1)?.message ?? err;

class Playground {
  address = new Address();
  jobs = new Jobs();
  steps = new Steps();
  lessons = new Lessons((code) => this.visit({ ...FRESH, code }));
  outcomes = new Outcomes((schedule) => this.openOutcome(schedule));
  question = new Question(() => this.explain());
  /** @type {State} */
  state = readStart() ?? { ...FRESH, code: this.lessons.first, tab: '' };
  editor = new Editor(this.state.code, {
    edited: (code) => this.edit(code),
    run: () => this.load(),
  });
  /** Whether the views are of the text in the editor. */
  isCurrent = false;

  constructor() {
    hostMenu.append(new Option('Host: as written', ''));
    hostMenu.append(...GIVEN.hosts.map((host) => new Option(`Host: ${host}`, host)));
    hostMenu.addEventListener('change', () => this.visit({ ...FRESH, host: hostMenu.value }));
    listenToTabs((tab) => this.openTab(tab));
    isNarrow.addEventListener('change', () => this.openTab(this.state.tab));
    addEventListener('hashchange', ({ newURL }) =>
      this.arrive(stateOf(new URL(newURL).hash) ?? this.state),
    );
    followTheme(() => this.steps.dress());
    const exported = () => byId('exported').textContent ?? '';
    copyOnClick('share', () => this.link());
    copyOnClick('copy-export', exported);
    for (const [id, act] of Object.entries({
      go: () => (this.jobs.isAnnounced ? this.stop() : this.load()),
      usual: () => this.openOutcome(''),
      anyway: () => this.isCurrent && this.replay(Infinity),
      longer: () => this.explore([]),
      'check-longer': () => this.check([]),
      'save-export': () => download('scenario.js', exported()),
    }))
      byId(id).addEventListener('click', act);
    this.arrive(this.state);
  }

  // The state

  /** @param {Partial<State>} changes */
  set(changes) {
    this.state = { ...this.state, ...changes };
    this.address.write(this.state);
  }

  link() {
    const hash = hashOf(this.state);
    if (hash.length > LONGEST_ADDRESS) throw new Error('this scenario is too long for a link');
    return new URL(hash, location.href).href;
  }

  /** @param {State} state */
  arrive(state) {
    this.set(state);
    this.editor.replace(state.code);
    this.outcomes.clearFilter();
    this.lessons.show(state.code);
    hostMenu.value = state.host;
    showTab(state.tab);
    this.load();
  }

  /** Back undoes it. @param {Partial<State>} changes */
  visit(changes) {
    this.address.push();
    this.arrive({ ...this.state, ...changes });
  }

  /** @param {string} code */
  edit(code) {
    this.set({ code, outcome: '', view: '' });
    this.lessons.show(code, true);
    this.load(TYPING_PAUSE_MS);
  }

  /** @param {string} tab */
  openTab(tab) {
    this.set({ tab: tab === 'steps' ? '' : tab });
    showTab(tab);
    this.steps.dress();
  }

  /** @param {string} outcome */
  openOutcome(outcome) {
    if (!this.isCurrent) return;
    this.set({ outcome, view: '' });
    this.openTab('steps');
    /** @type {HTMLElement} */ (document.querySelector('[data-tab=steps]')).focus();
    this.replay();
    this.explain();
  }

  // Commands

  /**
   * @param {AbortSignal} signal
   * @param {string[]} words The command and its options.
   * @param {string[]} [operands] Those after the file.
   */
  run(signal, words, operands = []) {
    const { code, host } = this.state;
    return evsim(
      [...words, ...(host ? ['--host', host] : []), '--', FILE_NAME, ...operands],
      code,
      signal,
    );
  }

  /** The options that select the outcome. Its schedule names its host, which `check` may have picked. */
  get replaying() {
    return [...MEMORY, ...(this.state.outcome ? ['--schedule', this.state.outcome] : [])];
  }

  /** Marks the views as those of an earlier text. @param {string} reason Empty if they are not. */
  setStale(reason) {
    byId('stale').hidden = reason === '';
    byId('stale').textContent = reason;
    document.body.classList.toggle('stale', reason !== '');
  }

  stop() {
    const stopped = [...this.jobs.running.keys()];
    this.jobs.stopAll('Stopped.');
    if (stopped.includes('explore'))
      this.outcomes.clear('The search was stopped. Run starts it again.');
    if (stopped.includes('check')) clearVerdicts('The check was stopped, so nothing is proved.');
    if (stopped.includes('why')) byId('answer').textContent = 'The search was stopped.';
    if (stopped.includes('load') || stopped.includes('replay'))
      this.setStale(
        'The run was stopped, so what is here is of an earlier one. Run starts it again.',
      );
  }

  /** @param {number} [pause] */
  load(pause = 0) {
    this.isCurrent = false;
    this.jobs.stopAll();
    this.jobs.start('load', 'Reading', async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const { status, err } = await this.run(signal, ['compile']);
      this.editor.showProblems(readProblems(err));
      setBadge('code', status === 0 ? '' : '!', 'bad');
      this.question.offer([]);
      byId('answer').textContent = '';
      if (status !== 0) {
        this.outcomes.clear('');
        clearVerdicts('');
        this.setStale('The scenario has an error, so it has not run.');
        return;
      }
      this.isCurrent = true;
      this.replay();
      this.explore(HURRY);
      this.check(HURRY);
    });
  }

  /** Shows the chosen run: what it prints, its JavaScript and its steps. */
  replay(longestPage = LONGEST_QUICK_PAGE) {
    this.jobs.start('replay', 'Running', async (signal) => {
      const { status, out, err } = await this.run(signal, ['run', ...this.replaying]);
      this.editor.showProblems(readProblems(err));
      byId('output').textContent = clip(out, MOST_OUTPUT_SHOWN);
      this.editor.lightLine(0);
      this.nameRun();
      const script = await this.run(signal, ['export', ...this.replaying]);
      byId('exported').textContent = script.out || script.err;
      const page = await this.run(signal, ['trace', '--format', 'html', ...this.replaying]);
      if (status === EXIT.bad || page.out === '')
        this.steps.clear(`This run cannot be shown: ${complaintIn(page.err)}`);
      else if (page.out.length > longestPage)
        this.steps.clear(`This run is long: its steps take ${page.out.length >> 20} MiB.`, true);
      else await this.steps.show(page.out, this.embedder(signal), signal);
      this.setStale('');
    });
  }

  /** @param {AbortSignal} signal @returns {import('./steps.js').Embedder} */
  embedder(signal) {
    const { code, host, outcome } = this.state;
    const isLive = () =>
      !signal.aborted &&
      code === this.state.code &&
      host === this.state.host &&
      outcome === this.state.outcome;
    return {
      address: this.state.view,
      shown: ({ address, line }) => {
        if (!isLive()) return;
        this.set({ view: address });
        this.editor.lightLine(line);
      },
      picked: (line) => this.question.pick(line),
    };
  }

  nameRun() {
    byId('shown-run').hidden = this.state.outcome === '';
    byId('shown-name').textContent = this.outcomes.nameOf(this.state.outcome);
  }

  /** @param {string[]} limit */
  explore(limit) {
    this.outcomes.clear('Looking for every outcome…');
    this.jobs.start('explore', 'Searching', async (signal) => {
      const { out, err } = await this.run(signal, [
        'explore',
        '--paints',
        '--format',
        'json',
        ...MEMORY,
        ...limit,
      ]);
      if (out === '') this.outcomes.clear(`There is no list: ${complaintIn(err)}`);
      else this.outcomes.show(JSON.parse(out), limit.length > 0);
      this.nameRun();
      this.question.offer(this.outcomes.list);
      this.explain();
    });
  }

  /** @param {string[]} limit */
  check(limit) {
    clearVerdicts('Checking every order…');
    this.jobs.start('check', 'Checking', async (signal) => {
      const { out, err } = await this.run(signal, [
        'check',
        '--keep-going',
        '--format',
        'junit',
        ...MEMORY,
        ...limit,
      ]);
      if (out === '') clearVerdicts(`There is no verdict: ${complaintIn(err)}`);
      else showVerdicts(out, (schedule) => this.openOutcome(schedule), limit.length > 0);
    });
  }

  explain() {
    if (!this.isCurrent) return;
    const { lines } = this.question;
    byId('answer').textContent = lines ? '' : 'This takes two different printed lines.';
    this.jobs.start('why', 'Explaining', async (signal) => {
      if (!lines) return;
      const { out, err } = await this.run(signal, ['why', ...this.replaying, ...HURRY], lines);
      byId('answer').textContent = out || complaintIn(err);
    });
  }
}

new Playground();
