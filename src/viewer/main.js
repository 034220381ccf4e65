// The viewer's state, which is an outcome, a step and an open chain of causes, and its address.
/* global NONE, OutcomeList, Run, SourceView, TimelineView, byId, countUpTo, fitTallest, hueOf */
/* global listenToControls, partingOf, sayCount, sayFate, sayParting, sayThread, sayTime */
/* global sayWhat, sayWhy, showCauses, showConsole, showPage, showPhases, showQueues, showStack */
/* global markStory, showStory */

/** Browsers refuse to change the address more often than about a hundred times in ten seconds. */
const ADDRESS_PAUSE_MS = 150;
/** Of so many steps, so many of the wordiest decide how tall the narration is. */
const STEPS = { read: 2000, measured: 24 };
const CHANGES_MEASURED = 100;
const LINES_LISTED = 100;

/**
 * A page that shows the viewer in a frame sets this on the frame's element. It then keeps the
 * address and the theme.
 * @typedef {object} Embedder
 * @property {string} address Such as "step=3".
 * @property {(state: { address: string, file: string, line: number }) => void} shown Called after each move.
 * @property {(text: string) => void} [picked] Called when a printed line is picked.
 */
const embedder = /** @type {{ embedder?: Embedder } | null} */ (frameElement)?.embedder;

class Viewer {
  /** @type {Parting} Where the run parts from the one that it is compared with. */
  parting = { moment: NONE, reasons: [] };
  step = 0;
  /** The printed line whose causes are shown, and the moment that the console stays at meanwhile. */
  effect = NONE;
  consoleMoment = NONE;
  linesListed = LINES_LISTED;
  /** 'dark' or 'light' once the user has chosen. */
  theme = '';
  systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  player = 0;
  addressTimer = 0;
  slider = /** @type {HTMLInputElement} */ (byId('slider'));

  /** @param {PageData} page */
  constructor(page) {
    this.source = new SourceView(page.files);
    this.runs = page.runs.map((data) => new Run(page, data));
    this.run = this.versus = this.runs[0];
    this.timeline = new TimelineView(this.run, NONE);
    this.outcomes =
      page.search && new OutcomeList(this.runs, page.search, (run) => this.compareWith(run));
    document.title = `${page.path} on ${page.host} - evsim`;
    document.documentElement.classList.toggle('embedded', embedder !== undefined);
    byId('path').textContent = page.path;
    byId('host').textContent = page.host;
    listenToControls(this);
    addEventListener('hashchange', () => this.readAddress(location.hash.slice(1)));
    addEventListener('resize', () => {
      this.fit();
      this.show(false);
    });
    this.systemIsDark.addEventListener('change', () => this.showTheme());
    this.readAddress(embedder?.address ?? location.hash.slice(1));
  }

  // Outcomes

  /**
   * @param {Run} run
   * @param {Run | undefined} versus
   */
  choose(run, versus) {
    const others = this.runs.filter((other) => other !== run);
    this.run = run;
    this.versus =
      others.find((other) => other === versus) ??
      others.find((other) => other.data.number === 1) ??
      others[0] ??
      run;
    this.parting = partingOf(run, this.versus);
    this.effect = this.consoleMoment = NONE;
    this.timeline = new TimelineView(run, this.parting.moment);
    this.slider.max = String(run.steps.length);
    this.outcomes?.mark(run);

    const { cut, diagnosis } = run.data;
    byId('cut').hidden = cut === '';
    byId('cut').textContent = `${cut} The last step is its end.`;
    byId('fate-text').textContent = sayFate(run);
    byId('fate').hidden = sayFate(run) === '' || run.data.story !== undefined;
    showStory(run);
    // The source panel shows the line, so the excerpt and its caret are left out.
    byId('diagnosis').textContent = diagnosis.replace(/^ *\d* \|.*\n/gm, '');
    byId('parting').hidden = this.parting.moment === NONE;
    byId('parting').textContent =
      `Parts from outcome ${this.versus.data.number} at step ${sayCount(countUpTo(run.steps, this.parting.moment))}.`;
    this.fit();
  }

  /** Sizes the narration and the page's panel for the run. The step must then be shown again. */
  fit() {
    const { run } = this;
    const wordiest = [...run.steps.slice(0, STEPS.read), run.last]
      .map((moment) => ({ moment, letters: this.sentencesFor(moment).join('').length }))
      .sort((a, b) => b.letters - a.letters)
      .slice(0, STEPS.measured);
    showPhases(run, 0);
    fitTallest('--narration-needs', byId('narration'), wordiest, (it) => this.narrate(it.moment));
    const changes = [...run.changes.values()].flat().slice(0, CHANGES_MEASURED);
    const moments = [...changes, ...run.paints.slice(0, CHANGES_MEASURED), run.last];
    fitTallest('--page-needs', byId('page-panel'), moments, (moment) => showPage(run, moment));
  }

  /** Opens an outcome at the step where it parts from the one that was open. @param {Run} run */
  compareWith(run) {
    this.setPlaying(false);
    this.choose(run, run === this.run ? this.versus : this.run);
    this.goToMoment(this.parting.moment);
  }

  // The address

  /** @param {string} address */
  readAddress(address) {
    const fields = new URLSearchParams(address);
    const number = (/** @type {string} */ name) => parseInt(fields.get(name) ?? '', 10);
    const runOf = (/** @type {string} */ name) =>
      this.runs.find((run) => run.data.number === number(name));
    this.choose(runOf('outcome') ?? this.runs[0], runOf('versus'));
    this.step = Math.max(1, Math.min(number('step') || 1, this.run.steps.length)) - 1;
    this.effect = this.consoleMoment = this.run.output[number('causes') - 1] ?? NONE;
    this.theme = ['dark', 'light'].find((theme) => theme === fields.get('theme')) ?? '';
    this.showTheme();
    this.show(true);
    this.revealCauses();
  }

  address() {
    const { run, versus, effect, theme } = this;
    return [
      `step=${this.step + 1}`,
      run !== versus && `outcome=${run.data.number}&versus=${versus.data.number}`,
      effect !== NONE && `causes=${countUpTo(run.output, effect)}`,
      theme && `theme=${theme}`,
    ]
      .filter(Boolean)
      .join('&');
  }

  /** @param {boolean} isUrgent It changes too seldom to need the pause. */
  writeAddress(isUrgent = false) {
    const hash = `#${this.address()}`;
    if ((this.addressTimer && !isUrgent) || embedder || hash === location.hash) return;
    history.replaceState(null, '', hash);
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => {
      this.addressTimer = 0;
      this.writeAddress();
    }, ADDRESS_PAUSE_MS);
  }

  // The theme

  showTheme() {
    if (embedder) return;
    const isDark = this.theme ? this.theme === 'dark' : this.systemIsDark.matches;
    document.documentElement.classList.toggle('dark', isDark);
    byId('theme').setAttribute('aria-pressed', String(isDark));
  }

  switchTheme() {
    this.theme = document.documentElement.classList.contains('dark') ? 'light' : 'dark';
    this.showTheme();
    this.writeAddress(true);
  }

  // Moving

  /** @param {() => void} move */
  byHand(move) {
    this.setPlaying(false);
    move();
  }

  /**
   * @param {number} step
   * @param {boolean} mayScroll Whether the timeline may move to another stretch.
   */
  goTo(step, mayScroll = true) {
    this.step = Math.max(0, Math.min(step, this.run.steps.length - 1));
    if (this.effect === NONE) this.linesListed = LINES_LISTED;
    this.show(mayScroll);
    this.writeAddress();
  }

  /** @param {number} moment */
  goToMoment(moment) {
    this.goTo(countUpTo(this.run.steps, moment) - 1);
  }

  /** @param {1 | -1} direction */
  goToCallback(direction) {
    const { callbacks, steps, last } = this.run;
    const moment = steps[this.step];
    if (direction > 0) this.goToMoment(callbacks[countUpTo(callbacks, moment)] ?? last);
    else this.goToMoment(callbacks[countUpTo(callbacks, moment - 1) - 1] ?? 0);
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    clearInterval(this.player);
    this.player = 0;
    byId('play').textContent = isPlaying ? 'Pause' : 'Play';
    byId('sentences').setAttribute('aria-live', isPlaying ? 'off' : 'polite');
    if (!isPlaying) return;
    const isAtEnd = () => this.step === this.run.steps.length - 1;
    this.goTo(isAtEnd() ? 0 : this.step + 1);
    this.player = setInterval(
      () => {
        this.goTo(this.step + 1);
        if (isAtEnd()) this.setPlaying(false);
      },
      Number(/** @type {HTMLSelectElement} */ (byId('speed')).value),
    );
  }

  // Causes

  /** @param {number} effect */
  openCauses(effect) {
    this.consoleMoment = Math.max(this.consoleMoment, this.run.steps[this.step]);
    this.effect = effect;
    this.goToMoment(effect);
    this.writeAddress(true);
    this.revealCauses();
    embedder?.picked?.(this.run.text(effect));
  }

  revealCauses() {
    if (this.effect === NONE) return;
    byId('causes').scrollTop = 0;
    byId('causes-panel').scrollIntoView({ block: 'nearest' });
  }

  closeCauses() {
    this.effect = this.consoleMoment = NONE;
    this.show(false);
    this.writeAddress(true);
  }

  // Showing

  listEarlierLines() {
    const first = byId('console').querySelector('[data-moment]')?.getAttribute('data-moment');
    this.linesListed *= 4;
    this.show(false);
    /** @type {HTMLElement | null} */ (
      byId('console').querySelector(`[data-moment="${first}"]`)
    )?.focus();
  }

  /** @param {number} moment */
  sentencesFor(moment) {
    const { run, parting } = this;
    const thread = run.data.thread[moment];
    return [
      (thread > 0 ? `On ${sayThread(thread)}: ` : '') + sayWhat(run, moment),
      moment === parting.moment ? sayParting(parting, this.versus) : sayWhy(run, moment),
    ];
  }

  /** @param {number} moment */
  narrate(moment) {
    const { run, parting } = this;
    const callback = run.callbackAt(moment);
    const narration = byId('narration');
    narration.classList.toggle('parts', moment === parting.moment);
    byId('clock').className = callback === NONE ? 'idle' : hueOf(run.queue(callback));
    byId('clock').textContent = sayTime(run.data.time_us[moment]);
    [byId('what').textContent, byId('why').textContent] = this.sentencesFor(moment);
  }

  /** @param {boolean} mayScroll */
  show(mayScroll) {
    const { run, step } = this;
    const moment = run.steps[step];
    const count = `Step ${sayCount(step + 1)} of ${sayCount(run.steps.length)}`;
    this.narrate(moment);
    byId('count').textContent = count;
    byId('diagnosis-panel').hidden = run.data.diagnosis === '' || moment !== run.last;
    this.slider.value = String(step + 1);
    this.slider.setAttribute('aria-valuetext', `${count}, at ${byId('clock').textContent}`);
    for (const id of ['first', 'back']) byId(id).setAttribute('aria-disabled', String(step === 0));
    for (const id of ['next', 'last'])
      byId(id).setAttribute('aria-disabled', String(moment === run.last));

    markStory(moment);
    showStack(run, moment);
    showPhases(run, moment);
    showPage(run, moment);
    showQueues(run, moment);
    showCauses(run, moment, this.effect);
    showConsole(run, moment, Math.max(moment, this.consoleMoment), this.effect, this.linesListed);
    this.timeline.show(moment, mayScroll);
    const place = run.place(step);
    this.source.show(place);
    embedder?.shown({
      address: this.address(),
      file: run.page.files[place.file]?.name ?? '',
      line: place.isMarked ? place.line : 0,
    });
  }
}

new Viewer(JSON.parse(byId('data').textContent ?? ''));
