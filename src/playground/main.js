// The playground's state, and the commands that each change of it runs.
/* global GIVEN, byId */
import { Address, LONGEST_ADDRESS, hashOf, readStart, stateOf } from './address.js';
import { buttonsFor } from './advice.js';
import { EXIT, FILE_NAME, evsim, trusted } from './engine.js';
import { copyOnClick, download, followTheme } from './header.js';
import { Jobs } from './jobs.js';
import { Lessons } from './lessons.js';
import { Outcomes } from './outcomes.js';
import { Panes } from './panes.js';
import { readProblems } from './problems.js';
import { elementsOf, filesOf, guessLanguage } from './program.js';
import { clip } from './prose.js';
import { showReference } from './reference.js';
import { Steps, isNarrow } from './steps.js';
import { listenToTabs, setBadge, showTab } from './tabs.js';
import { clearVerdicts, showVerdicts } from './verdicts.js';
import { Question } from './why.js';

/** @typedef {import('./address.js').State} State */

const TYPING_PAUSE_MS = 60;
const MOST_OUTPUT_SHOWN = 20000;
/** A longer page of the viewer holds the browser up while it opens, and Stop cannot end that. */
const LONGEST_QUICK_PAGE = 8 << 20;
const MEMORY = ['--max-memory', '512M'];
const HURRY = ['--timeout', '5'];
/** A search is made again with more and more seconds, so that Stop leaves what the last one found. */
const SEARCHES = { quick: [0.3, 5], long: [10, 20, 40, 80, 160, 320, 640, 1280, 2560, 0] };
/** A script's step takes far longer than a scenario's. */
const USUAL_STEPS = { evl: 1000000, script: 50000 };
const MOST_ELEMENTS_FOUND = 100;
const FRESH = { host: '', outcome: '', view: '', first: '', second: '' };

const hostMenu = /** @type {HTMLSelectElement} */ (byId('host'));

/** @param {string} err */
const complaintIn = (err) => readProblems(err).at(-1)?.message ?? err;

class Playground {
  address = new Address();
  jobs = new Jobs();
  steps = new Steps();
  lessons = new Lessons((program) => this.visit({ ...FRESH, ...program }));
  outcomes = new Outcomes((schedule) => this.openOutcome(schedule));
  question = new Question(([first, second]) => {
    this.set({ first, second });
    this.explain();
  });
  /** @type {State} */
  state = readStart() ?? { ...FRESH, ...this.lessons.first, tab: '' };
  panes = new Panes({ edited: (changes) => this.edit(changes), run: () => this.load() });
  /** Whether the views are of the text in the editor. */
  isCurrent = false;
  /** Whether the user chose a language that the text does not look like. */
  isLanguageFixed = false;
  /** The ids that the script has asked for as it ran. @type {string[]} */
  found = [];
  stepsFactor = 1;
  /** What the chosen run prints. */
  output = '';

  constructor() {
    hostMenu.append(new Option('Host: as written', ''));
    hostMenu.append(...GIVEN.hosts.map((host) => new Option(`Host: ${host}`, host)));
    hostMenu.addEventListener('change', () => this.visit({ ...FRESH, host: hostMenu.value }));
    listenToTabs((tab) => this.openTab(tab));
    isNarrow.addEventListener('change', () => this.openTab(this.state.tab));
    addEventListener('hashchange', ({ newURL }) =>
      this.arrive(stateOf(new URL(newURL).hash) ?? this.state),
    );
    addEventListener('advice', (event) => this.follow(/** @type {CustomEvent} */ (event).detail));
    followTheme(() => this.steps.dress());
    const exported = () => byId('exported').textContent ?? '';
    copyOnClick('share', () => this.link());
    copyOnClick('copy-export', exported);
    for (const [id, act] of Object.entries({
      go: () => (this.jobs.isAnnounced ? this.stop() : this.load()),
      usual: () => this.openOutcome(''),
      anyway: () => this.isCurrent && this.replay(Infinity),
      longer: () => this.explore(SEARCHES.long),
      'check-longer': () => this.check([]),
      'save-export': () => download('scenario.js', exported()),
      twin: () => this.openTwin(),
      'open-reference': showReference,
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
    this.isLanguageFixed = state.lang !== guessLanguage(state.code, state.lang);
    this.stepsFactor = 1;
    this.outcomes.clearFilter();
    this.question.picks = [state.first, state.second];
    hostMenu.value = state.host;
    this.showProgram(false);
    showTab(state.tab);
    this.load();
  }

  /** Back undoes it. @param {Partial<State>} changes */
  visit(changes) {
    this.address.push();
    this.arrive({ ...this.state, ...changes });
  }

  /** @param {Partial<import('./program.js').Program>} changes */
  edit(changes) {
    const { code, lang } = { ...this.state, ...changes };
    const guess = guessLanguage(code, lang);
    if (changes.lang) this.isLanguageFixed = lang !== guess;
    else if (guess === lang) this.isLanguageFixed = false;
    this.set({ ...changes, lang: this.isLanguageFixed ? lang : guess, outcome: '', view: '' });
    this.showProgram(true);
    this.load(TYPING_PAUSE_MS);
  }

  /** @param {boolean} isEdited */
  showProgram(isEdited) {
    const { code, lang, scenario } = this.state;
    this.panes.show(this.state);
    this.lessons.show({ code, lang, scenario }, isEdited);
    const forms = this.lessons.lesson?.forms;
    byId('twin').hidden = !forms || (forms.length < 2 && lang !== 'evl');
    byId('twin').textContent = `See it in ${lang === 'evl' ? 'JavaScript' : '.evl'}`;
    document.body.classList.toggle('script', lang !== 'evl');
  }

  /** A lesson that no script here could run is shown as it is exported. */
  openTwin() {
    const twin = this.lessons.lesson?.forms.find(({ lang }) => lang !== this.state.lang);
    if (twin) this.visit({ ...FRESH, ...twin, host: this.state.host });
    else this.openTab('export');
  }

  /** @param {import('./advice.js').Wish} wish */
  follow(wish) {
    if ('host' in wish) this.visit({ ...FRESH, host: wish.host });
    else if ('line' in wish) this.panes.addLine(wish.line);
    else if ('tab' in wish) this.openTab(wish.tab);
    else if ('reference' in wish) showReference();
    else {
      this.stepsFactor *= 10;
      this.load();
    }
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
    this.address.push();
    this.set({ outcome, view: '' });
    this.openTab('steps');
    /** @type {HTMLElement} */ (document.querySelector('[data-tab=steps]')).focus();
    this.replay();
  }

  // Commands

  /** Node has no page, so there a script gets no element that it did not declare. */
  get elements() {
    const { host, scenario } = this.state;
    const isOnNode = host ? host.startsWith('node') : /^\s*host\s+node/m.test(scenario);
    return isOnNode ? [] : elementsOf(this.state, this.found);
  }

  /**
   * @param {AbortSignal} signal
   * @param {string[]} words The command and its options.
   * @param {string[]} [operands] Those after the file.
   */
  run(signal, words, operands = []) {
    const { host, lang } = this.state;
    const steps = USUAL_STEPS[lang === 'evl' ? 'evl' : 'script'] * this.stepsFactor;
    const options = [...(host ? ['--host', host] : []), ...MEMORY, '--max-steps', `${steps}`];
    return evsim(
      [...words, ...options, '--', FILE_NAME, ...operands],
      filesOf(this.state, this.elements),
      signal,
    );
  }

  /** The options that select the outcome. Its schedule names its host, which `check` may have picked. */
  get replaying() {
    return this.state.outcome ? ['--schedule', this.state.outcome] : [];
  }

  /** Whether a command was refused an element, which it will now get. @param {string} err */
  findsElement(err) {
    const id = /the page has no element `#([\w-]+)`/.exec(err)?.[1];
    if (!id || this.found.includes(id) || this.found.length >= MOST_ELEMENTS_FOUND) return false;
    this.found.push(id);
    return true;
  }

  /** Marks the views as those of an earlier text. @param {string} reason Empty if they are not. */
  setStale(reason) {
    byId('stale').hidden = reason === '';
    byId('stale').textContent = reason;
    document.body.classList.toggle('stale', reason !== '');
  }

  /** @param {string} text Empty while there is none for the text in the editor. */
  showExport(text, complaint = '') {
    byId('exported').textContent = text || complaint;
    for (const id of ['copy-export', 'save-export'])
      byId(id).toggleAttribute('disabled', text === '');
  }

  stop() {
    const stopped = [...this.jobs.running.keys()];
    this.jobs.stopAll('Stopped.');
    if (stopped.includes('explore')) this.outcomes.cutShort('The search was stopped');
    if (stopped.includes('check')) clearVerdicts('The check was stopped, so nothing is proved.');
    if (stopped.includes('why')) byId('answer').textContent = 'The search was stopped.';
    if (stopped.includes('load') || stopped.includes('replay'))
      this.setStale(
        'The run was stopped, so what is here is of an earlier one. Run starts it again.',
      );
  }

  /** @param {number} [pause] @param {string[]} [found] */
  load(pause = 0, found = []) {
    this.isCurrent = false;
    this.found = found;
    this.jobs.stopAll();
    this.showExport('');
    this.jobs.start('load', 'Running', async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, pause));
      let page;
      do page = await this.trace(signal);
      while (this.findsElement(page.err));
      // With no page, either the text is at fault or the outcome's schedule is.
      const isValid =
        page.out !== '' ||
        page.status !== EXIT.bad ||
        (this.state.outcome !== '' && (await this.run(signal, ['run'])).status !== EXIT.bad);
      this.panes.showProblems(readProblems(page.err));
      this.panes.offerClicks(
        this.state.lang !== 'evl' && /click/.test(this.state.code) ? this.elements : [],
      );
      setBadge('code', isValid ? '' : '!', 'bad');
      this.output = '';
      this.outcomes.clear('');
      this.question.offer([]);
      clearVerdicts('');
      for (const id of ['answer', 'answer-advice']) byId(id).replaceChildren();
      if (!isValid) {
        byId('no-steps').hidden = true;
        this.setStale(
          `The ${this.state.lang === 'evl' ? 'scenario' : 'script'} has an error, so it has not run.`,
        );
        return;
      }
      this.isCurrent = true;
      // The steps come first, and the searches would slow them.
      await this.showSteps(page, LONGEST_QUICK_PAGE, signal);
      this.showRun();
      this.explore(SEARCHES.quick);
      this.check(HURRY);
    });
  }

  /** @param {AbortSignal} signal */
  trace(signal) {
    return this.run(signal, ['trace', '--format', 'html', ...this.replaying]);
  }

  replay(longestPage = LONGEST_QUICK_PAGE) {
    this.showExport('');
    this.jobs.start('replay', 'Running', async (signal) => {
      await this.showSteps(await this.trace(signal), longestPage, signal);
      this.showRun();
    });
  }

  /** @param {import('./engine.js').Result} page @param {number} longestPage @param {AbortSignal} signal */
  async showSteps({ status, out, err }, longestPage, signal) {
    this.panes.lightLine('', 0);
    this.nameRun();
    if (status === EXIT.bad || out === '')
      this.steps.clear(`This run cannot be shown: ${complaintIn(err)}`);
    else if (out.length > longestPage)
      this.steps.clear(`This run is long: its steps take ${out.length >> 20} MiB.`, true);
    else await this.steps.show(await trusted(out), this.embedder(signal), signal);
    this.setStale('');
  }

  /** Shows what the chosen run prints, and its JavaScript. */
  showRun() {
    this.jobs.start('print', 'Running', async (signal) => {
      const { out, err } = await this.run(signal, ['run', ...this.replaying]);
      this.panes.showProblems(readProblems(err));
      byId('output').textContent = clip((this.output = out), MOST_OUTPUT_SHOWN);
      this.offerQuestion();
      if (this.state.lang !== 'evl') return this.showExport(this.state.code);
      const script = await this.run(signal, ['export', ...this.replaying]);
      this.showExport(script.out, script.err);
    });
  }

  /** @param {AbortSignal} signal @returns {import('./steps.js').Embedder} */
  embedder(signal) {
    const shown = this.state;
    const isLive = () =>
      !signal.aborted &&
      /** @type {const} */ (['code', 'scenario', 'lang', 'host', 'outcome']).every(
        (it) => shown[it] === this.state[it],
      );
    return {
      address: shown.view,
      shown: ({ address, file, line }) => {
        if (!isLive()) return;
        this.set({ view: address });
        this.panes.lightLine(file, line);
      },
      picked: (line) => this.question.pick(line),
    };
  }

  nameRun() {
    byId('shown-run').hidden = this.state.outcome === '';
    byId('shown-name').textContent = this.outcomes.nameOf(this.state.outcome);
  }

  /** A run that is none of the outcomes may be of another host, which prints other lines. */
  offerQuestion() {
    const { outcome } = this.state;
    const isListed =
      outcome === '' || this.outcomes.list.some(({ schedule }) => schedule === outcome);
    const others = isListed ? this.outcomes.list.map(({ output }) => output) : [];
    this.question.offer([this.output.split('\n').slice(0, -1), ...others]);
    this.explain();
  }

  /** @param {number[]} limits In seconds, where 0 is none. */
  explore(limits) {
    if (this.outcomes.list.length === 0) this.outcomes.clear('Looking for every outcome…');
    byId('longer').hidden = true;
    this.jobs.start('explore', 'Searching', async (signal) => {
      for (const limit of limits) {
        const words = [
          'explore',
          '--paints',
          '--format',
          'json',
          ...(limit ? ['--timeout', `${limit}`] : []),
        ];
        const { out, err } = await this.run(signal, words);
        if (this.findsElement(err)) return this.load(0, this.found);
        if (out === '') {
          this.outcomes.cutShort(`The search ended early: ${complaintIn(err)}`);
          break;
        }
        const exploration = JSON.parse(out);
        const isLate = !exploration.complete && /--timeout/.test(exploration.reason);
        const goesOn = isLate && limit !== limits.at(-1);
        this.outcomes.show(exploration, isLate, goesOn);
        if (!goesOn) break;
      }
      this.nameRun();
      this.offerQuestion();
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
        ...limit,
      ]);
      if (out === '') clearVerdicts(`There is no verdict: ${complaintIn(err)}`);
      else showVerdicts(out, err, (schedule) => this.openOutcome(schedule), limit.length > 0);
    });
  }

  explain() {
    if (!this.isCurrent) return;
    const { lines } = this.question;
    byId('answer-advice').replaceChildren();
    byId('answer').textContent = lines ? '' : 'This takes two different printed lines.';
    this.jobs.start('why', 'Explaining', async (signal) => {
      if (!lines) return;
      const { out, err } = await this.run(signal, ['why', ...this.replaying, ...HURRY], lines);
      byId('answer').textContent = out || complaintIn(err);
      byId('answer-advice').replaceChildren(...buttonsFor(out));
    });
  }
}

new Playground();
