// The viewer's state, which is an outcome and a step, and the controls that change it.
/* global NONE, Run, SourceView, TimelineView, byId, make, countUpTo, hueOf */
/* global sayCount, sayThread, sayTime, sayWhat, sayWhy */
/* global showCauses, showConsole, showPage, showPhases, showQueues, showStack */

/** Browsers refuse to change the address more often than about a hundred times in ten seconds. */
const ADDRESS_PAUSE_MS = 150;

/**
 * A page that shows the viewer in a frame sets this on the frame's element. It then keeps the
 * address and the theme, and shows the source itself.
 * @typedef {object} Embedder
 * @property {string} address Such as "step=3&outcome=2".
 * @property {(state: { address: string, line: number }) => void} shown Called after each move.
 * @property {(text: string) => void} [picked] Called when a printed line is picked.
 * @property {boolean} [listsOutcomes]
 * @property {(address: string) => void} [go] Set by the viewer.
 */
const embedder = /** @type {{ embedder?: Embedder } | null} */ (frameElement)?.embedder;

class Viewer {
  /** @type {Run[]} Each is indexed when it is first needed. */
  runs = [];
  outcome = 0;
  /** The outcome that this one is compared with, and the moment at which they part. */
  versus = 0;
  parting = NONE;
  step = 0;
  /** The printed line whose causes are shown. */
  effect = NONE;
  player = 0;
  addressTimer = 0;
  slider = /** @type {HTMLInputElement} */ (byId('slider'));

  /** @param {PageData} page */
  constructor(page) {
    this.page = page;
    this.source = new SourceView(page.files);
    this.run = this.runOf(0);
    /** @type {TimelineView | undefined} */
    this.timeline = undefined;
    document.title = `${page.path} on ${page.host} - evsim`;
    byId('path').textContent = page.path;
    byId('host').textContent = page.host;
    this.listOutcomes();
    this.listenToButtons();
    this.listenToTimeline();
    addEventListener('keydown', (event) => this.pressKey(event));
    addEventListener('hashchange', () => this.readAddress(location.hash.slice(1)));
    addEventListener('resize', () => this.show(true));
    if (embedder) embedder.go = (address) => this.byHand(() => this.readAddress(address));
    this.readAddress(embedder?.address ?? location.hash.slice(1));
  }

  /** @param {number} outcome */
  runOf(outcome) {
    return (this.runs[outcome] ??= new Run(this.page, this.page.runs[outcome]));
  }

  // Outcomes

  listOutcomes() {
    byId('outcomes').hidden = this.page.outcomes === 0 || embedder?.listsOutcomes === true;
    if (this.page.outcomes === 0) return;
    const runs = this.page.runs.map((_, outcome) => this.runOf(outcome));
    const lines = runs.map((run) => run.output.map((moment) => run.text(moment)));
    const shared = lines[0].findIndex((line, i) => lines.some((other) => other[i] !== line));
    const skipped =
      runs.length > 1 ? Math.max(0, (shared === NONE ? lines[0].length : shared) - 1) : 0;
    runs.forEach((run, outcome) => {
      const output =
        (skipped > 0 ? '… ' : '') +
        lines[outcome]
          .slice(skipped, skipped + 20)
          .join(', ')
          .slice(0, 300);
      const summary = `${output || 'no output'}${run.end() === 'finished' ? '' : ` (${run.end()})`}`;
      const button = make(
        'button',
        { type: 'button', title: summary },
        make('b', {}, `${outcome + 1}`),
        ` ${summary}`,
      );
      button.addEventListener('click', () => {
        if (outcome === this.outcome) return;
        this.choose(outcome, this.outcome);
        this.goToMoment(this.parting);
      });
      byId('outcome-list').append(button);
    });
  }

  /**
   * @param {number} outcome
   * @param {number} versus
   */
  choose(outcome, versus) {
    const { runs, outcomes, complete } = this.page;
    this.outcome = outcome;
    this.versus = versus !== outcome ? versus : Math.min(outcome === 0 ? 1 : 0, runs.length - 1);
    this.run = this.runOf(outcome);
    this.parting = this.versus === outcome ? NONE : this.run.partingFrom(this.runOf(this.versus));
    this.effect = NONE;
    this.timeline = new TimelineView(this.run, this.parting);
    this.slider.max = String(this.run.steps.length);

    const { cut, schedule, diagnosis } = this.run.data;
    byId('cut').hidden = cut === '';
    byId('cut').textContent = `${cut} The last step is its end.`;
    // The source panel shows the line, so the excerpt and its caret are left out.
    byId('diagnosis').textContent = diagnosis.replace(/^ *\d* \|.*\n/gm, '');
    [...byId('outcome-list').children].forEach((button, i) =>
      button.setAttribute('aria-pressed', String(i === outcome)),
    );
    byId('parting').hidden = this.parting === NONE;
    byId('parting').textContent =
      `Parts from outcome ${this.versus + 1} at step ${sayCount(countUpTo(this.run.steps, this.parting))}.`;
    byId('outcome-note').textContent = [
      outcomes > runs.length
        ? `The page holds the first ${runs.length} of ${sayCount(outcomes)} outcomes.`
        : '',
      complete ? '' : 'The search was cut short, so there may be other outcomes.',
      complete && outcomes === 1 ? 'No other outcome is possible.' : '',
      outcome > 0 && schedule
        ? `Replay it with --schedule ${schedule}`
        : 'This is the default schedule.',
    ]
      .filter(Boolean)
      .join(' ');
  }

  // The address

  /** @param {string} address */
  readAddress(address) {
    const fields = new URLSearchParams(address);
    /** @param {string} name @param {number} count */
    const index = (name, count) =>
      Math.max(1, Math.min(parseInt(fields.get(name) ?? '', 10) || 1, count)) - 1;
    this.choose(index('outcome', this.page.runs.length), index('versus', this.page.runs.length));
    this.step = index('step', this.run.steps.length);
    this.show(true);
  }

  address() {
    const outcome =
      this.page.runs.length > 1 ? `&outcome=${this.outcome + 1}&versus=${this.versus + 1}` : '';
    return `step=${this.step + 1}${outcome}`;
  }

  writeAddress() {
    if (this.addressTimer || embedder) return;
    const hash = `#${this.address()}`;
    if (hash === location.hash) return;
    history.replaceState(null, '', hash);
    this.addressTimer = setTimeout(() => {
      this.addressTimer = 0;
      this.writeAddress();
    }, ADDRESS_PAUSE_MS);
  }

  // Moving

  /**
   * @param {number} step
   * @param {boolean} mayScroll Whether the timeline may move to another stretch.
   */
  goTo(step, mayScroll = true) {
    this.step = Math.max(0, Math.min(step, this.run.steps.length - 1));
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

  /** @param {boolean} mayScroll */
  show(mayScroll) {
    const { run, step } = this;
    const { thread, time_us: time, file, line, diagnosis } = run.data;
    const moment = run.steps[step];
    const callback = run.callbackAt(moment);
    const what = sayWhat(run, moment);
    const parts = moment === this.parting ? `Outcome ${this.versus + 1} parts here. ` : '';
    byId('narration').className =
      `${callback === NONE ? 'idle' : hueOf(run.queue(callback))}${parts && ' parts'}`;
    byId('clock').textContent = sayTime(time[moment]);
    byId('what').textContent =
      `${parts}${thread[moment] > 0 ? `On ${sayThread(thread[moment])}: ` : ''}${what}`;
    byId('why').textContent = sayWhy(run, moment);
    byId('count').textContent = `Step ${sayCount(step + 1)} of ${sayCount(run.steps.length)}`;
    byId('diagnosis-panel').hidden = diagnosis === '' || moment !== run.last;
    this.slider.value = String(step + 1);
    this.slider.setAttribute(
      'aria-valuetext',
      `${byId('count').textContent}, at ${sayTime(time[moment])}`,
    );
    for (const id of ['first', 'back']) byId(id).setAttribute('aria-disabled', String(step === 0));
    for (const id of ['next', 'last'])
      byId(id).setAttribute('aria-disabled', String(moment === run.last));

    showStack(run, moment);
    showPhases(run, moment);
    showPage(run, moment);
    showQueues(run, moment);
    showCauses(run, moment, this.effect);
    showConsole(run, moment);
    this.timeline?.show(moment, mayScroll);
    let placed = run.kind(moment) === 'ended' ? NONE : moment;
    while (placed !== NONE && line[placed] === 0) placed = run.data.within[placed];
    this.source.show(file[placed] ?? 0, line[placed] ?? 0);
    embedder?.shown({ address: this.address(), line: line[placed] ?? 0 });
  }

  // Controls

  /** @param {() => void} move */
  byHand(move) {
    this.setPlaying(false);
    move();
  }

  listenToButtons() {
    /** @param {string} id @param {(event: Event) => void} move */
    const onClick = (id, move) =>
      byId(id).addEventListener('click', (event) => this.byHand(() => move(event)));
    onClick('first', () => this.goTo(0));
    onClick('back', () => this.goTo(this.step - 1));
    onClick('next', () => this.goTo(this.step + 1));
    onClick('last', () => this.goTo(Infinity));
    onClick('parting', () => this.goToMoment(this.parting));
    onClick('close-causes', () => this.closeCauses());
    for (const list of ['console', 'causes']) {
      onClick(list, (event) => {
        const moment = /** @type {Element} */ (event.target).closest('button')?.dataset.moment;
        if (moment === undefined) return;
        if (list === 'console') this.effect = Number(moment);
        this.goToMoment(Number(moment));
        if (list === 'console') embedder?.picked?.(this.run.text(this.effect));
      });
    }
    byId('play').addEventListener('click', () => this.setPlaying(!this.player));
    byId('speed').addEventListener('change', () => this.setPlaying(this.player !== 0));
    this.slider.addEventListener('input', () =>
      this.byHand(() => this.goTo(Number(this.slider.value) - 1)),
    );
  }

  closeCauses() {
    this.effect = NONE;
    this.show(true);
  }

  listenToTimeline() {
    const svg = byId('timeline');
    /** @param {PointerEvent} event */
    const follow = (event) =>
      this.byHand(() => this.goTo(this.timeline?.stepAt(event.clientX, event.clientY) ?? 0, false));
    svg.addEventListener('pointerdown', (event) => {
      svg.setPointerCapture(event.pointerId);
      follow(event);
    });
    svg.addEventListener(
      'pointermove',
      (event) => svg.hasPointerCapture(event.pointerId) && follow(event),
    );
    svg.addEventListener('pointerup', () => this.show(true));
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey || event.target instanceof HTMLSelectElement)
      return;
    /** @param {1 | -1} direction */
    const move = (direction) =>
      event.shiftKey ? this.goToCallback(direction) : this.goTo(this.step + direction);
    /** @type {Record<string, (() => void) | undefined>} */
    const moves = {
      ArrowRight: () => move(1),
      ArrowLeft: () => move(-1),
      Home: () => this.goTo(0),
      End: () => this.goTo(Infinity),
      Escape: () => this.closeCauses(),
    };
    const action = moves[event.key];
    if (action) this.byHand(action);
    else if (event.key === ' ' && !(event.target instanceof HTMLButtonElement))
      this.setPlaying(!this.player);
    else return;
    event.preventDefault();
  }
}

function followColourScheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const setDark = (/** @type {boolean} */ isDark) => {
    document.documentElement.classList.toggle('dark', isDark);
    byId('theme').setAttribute('aria-pressed', String(isDark));
  };
  setDark(system.matches);
  system.addEventListener('change', () => setDark(system.matches));
  byId('theme').addEventListener('click', () =>
    setDark(!document.documentElement.classList.contains('dark')),
  );
}

if (embedder) document.documentElement.classList.add('embedded');
else followColourScheme();
new Viewer(JSON.parse(byId('data').textContent ?? ''));
