// The timeline: a lane for each thread, on the axis that src/report/timeline.c lays out. A run too
// long for the window is shown one stretch at a time, which follows the current step.
/* global NONE, byId, draw, hueOf, sayLine, sayNamed, sayThread, sayTime */
/* exported TimelineView */

/** In rem. */
const LANE = { left: 5.6, axis: 1.3, marks: 1.25, row: 1.65, output: 1.35, letter: 0.47 };
const LEAST_REM_PER_POSITION = 0.08;
const DEEPEST_ROW = 2;
const LANES_DRAWN = 16;

class TimelineView {
  svg = byId('timeline');
  cursor = draw('path', { class: 'cursor' });
  /** The stretch that is drawn, in positions, and how those become pixels. */
  view = { from: 0, to: -1, left: 0, scale: 1, width: 0, rem: 16 };
  /** @type {number[]} The top of each lane in pixels, and then the bottom of the last. */
  tops = [];

  /**
   * @param {Run} run
   * @param {number} parting The moment at which another outcome parts from this one, or NONE.
   */
  constructor(run, parting) {
    this.run = run;
    this.parting = parting;
    this.rowOf = new Uint8Array(run.last + 1);
    this.rows = run.threads.slice(0, LANES_DRAWN).map(() => 1);
    for (const callback of run.callbacks) {
      const outer = run.callbackAt(run.data.within[callback]);
      const thread = run.data.thread[callback];
      if (outer !== NONE) this.rowOf[callback] = Math.min(this.rowOf[outer] + 1, DEEPEST_ROW);
      if (thread < LANES_DRAWN)
        this.rows[thread] = Math.max(this.rows[thread], this.rowOf[callback] + 1);
    }
  }

  /** @param {number} position */
  x(position) {
    const { from, to, left, scale } = this.view;
    return left + (Math.min(Math.max(position, from), to) - from) * scale;
  }

  /**
   * @param {number} moment
   * @param {boolean} mayScroll False during a drag, when the picture must stay under the pointer.
   */
  show(moment, mayScroll) {
    const position = this.run.data.position[moment];
    const isOutOfView = position < this.view.from || position > this.view.to;
    if ((isOutOfView && mayScroll) || this.svg.clientWidth !== this.view.width)
      this.drawAround(position);
    const thread = Math.min(this.run.data.thread[moment], LANES_DRAWN - 1);
    this.cursor.setAttribute(
      'd',
      `M${this.x(position)} ${this.tops[thread] + 6}l-4 -6h8l-4 6V${this.tops[thread + 1]}`,
    );
  }

  /**
   * The step nearest to a point of the window. Among equals, that of the lane pointed at.
   * @param {number} clientX
   * @param {number} clientY
   */
  stepAt(clientX, clientY) {
    const box = this.svg.getBoundingClientRect();
    const { from, left, scale } = this.view;
    const { position, thread } = this.run.data;
    const target = from + (clientX - box.left - left) / scale;
    const lane = this.tops.findIndex((top) => top > clientY - box.top) - 1;
    let nearest = 0;
    let least = Infinity;
    this.run.steps.forEach((moment, step) => {
      const distance =
        Math.abs(position[moment] - target) + (thread[moment] === lane ? 0 : 20 / scale);
      if (distance < least) [nearest, least] = [step, distance];
    });
    return nearest;
  }

  /** @param {number} position */
  drawAround(position) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const width = this.svg.clientWidth;
    const left = this.rows.length > 1 || width > 40 * rem ? LANE.left * rem : 4;
    const whole = Math.max(this.run.data.position[this.run.last], 1);
    const room = Math.max(width - left - 6, 1);
    const length = Math.min(whole, room / (LEAST_REM_PER_POSITION * rem));
    const from = Math.max(
      0,
      Math.min(position - length / (position < this.view.from ? 1.25 : 5), whole - length),
    );
    this.view = { from, to: from + length, left, scale: room / length, width, rem };
    this.tops = [LANE.axis * rem];
    this.rows.forEach((rows, i) =>
      this.tops.push(this.tops[i] + (LANE.marks + rows * LANE.row + LANE.output) * rem),
    );
    this.svg.style.height = `${this.tops[this.rows.length]}px`;
    this.svg.replaceChildren();
    this.drawAxis();
    this.rows.forEach((_, thread) => this.drawLane(thread));
    this.drawLongTurns();
    this.drawMarks();
    this.svg.append(this.cursor);
  }

  /**
   * Writes the first of the texts that fits, or else the start of the last.
   * @param {string[]} texts
   * @param {number} x
   * @param {number} y
   * @param {number} room
   * @param {string} kind
   */
  write(texts, x, y, room, kind) {
    const letters = Math.floor(room / (LANE.letter * this.view.rem));
    const text =
      texts.find((candidate) => candidate.length <= letters) ??
      (letters < 4 ? '' : `${[...texts[texts.length - 1]].slice(0, letters - 2).join('')}…`);
    if (text) this.svg.append(draw('text', { x, y, class: kind }, text));
  }

  /**
   * @param {number} from In pixels, as are the rest.
   * @param {number} to
   * @param {number} y
   * @param {number} height
   * @param {string} kind
   * @param {string} title
   */
  box(from, to, y, height, kind, title) {
    this.svg.append(
      draw(
        'rect',
        { x: from, y, width: Math.max(to - from, 2), height, rx: 3, class: kind },
        draw('title', {}, title),
      ),
    );
  }

  /**
   * @param {number} from A position.
   * @param {number} to
   */
  isInView(from, to) {
    return to >= this.view.from && from <= this.view.to;
  }

  drawAxis() {
    const { position, time_us: time } = this.run.data;
    const { rem, width } = this.view;
    /** @type {Map<number, number>} The first position in view of each time. */
    const starts = new Map();
    for (let moment = 0; moment <= this.run.last - (this.run.data.cut ? 1 : 0); moment++) {
      if (!this.isInView(position[moment], position[moment])) continue;
      starts.set(time[moment], Math.min(position[moment], starts.get(time[moment]) ?? Infinity));
    }
    let freeFrom = 0;
    for (const [us, start] of [...starts].sort((a, b) => a[1] - b[1])) {
      const x = this.x(start);
      const room = (sayTime(us).length + 1) * LANE.letter * rem;
      const left = x + 4 + room > width ? x - room : x + 4;
      if (left < freeFrom) continue;
      this.svg.append(draw('path', { class: 'rule', d: `M${x} 0V${this.tops[this.rows.length]}` }));
      this.write([sayTime(us)], left, 0.9 * rem, room, 'idle');
      freeFrom = left + room + rem;
    }
  }

  /**
   * @param {number} callback
   * @param {number} top Of the lane's first row.
   */
  drawCallback(callback, top) {
    const { run } = this;
    const { rem } = this.view;
    const { position, amount } = run.data;
    const end = position[Math.min(run.until[callback], run.last)];
    if (!this.isInView(position[callback], end)) return;
    const [from, to] = [this.x(position[callback]), this.x(end)];
    const y = top + this.rowOf[callback] * LANE.row * rem;
    const height = LANE.row * rem - 2;
    const label = run.label(callback);
    this.box(from, to, y, height, hueOf(run.queue(callback)), sayNamed(run, callback));
    this.write(
      [`${label} ${sayLine(run, callback)}`, label],
      from + 5,
      y + 1.08 * rem,
      to - from - 6,
      '',
    );
    if (amount[callback] === 0) return;
    const late = `${sayTime(amount[callback])} late`;
    this.box(from, to, y + height - 3, 3, 'late', late);
    if (!run.data.longTurns.first.includes(callback))
      this.write([late, 'late'], from, y - 0.4 * rem, to - from, 'late');
  }

  /** @param {number} thread */
  drawLane(thread) {
    const { run } = this;
    const { rem, left, width } = this.view;
    const { position, amount } = run.data;
    const top = this.tops[thread] + LANE.marks * rem;
    this.svg.append(draw('path', { class: 'rule', d: `M0 ${this.tops[thread]}H${width}` }));
    this.write([sayThread(thread)], 0, top + 1.08 * rem, left, '');
    /** @type {number[]} */
    const output = [];
    let before = 0;
    for (const moment of run.threads[thread].moments) {
      if (before > this.view.to) break;
      const kind = run.kind(moment);
      if (kind === 'began') {
        this.drawCallback(moment, top);
      } else if (kind === 'waited' && this.isInView(before, position[moment])) {
        const [from, to] = [this.x(before) + 1, this.x(position[moment])];
        const idle = `idle ${sayTime(amount[moment])}`;
        this.box(from, to, top, LANE.row * rem - 2, 'idle', idle);
        this.write([idle, 'idle'], from + 5, top + 1.08 * rem, to - from - 6, 'idle');
      } else if (
        (kind === 'logged' || kind === 'painted' || kind === 'threw') &&
        this.isInView(position[moment], position[moment])
      ) {
        output.push(moment);
      }
      before = position[moment];
    }
    const y = top + this.rows[thread] * LANE.row * rem + 1;
    output.forEach((moment, i) => {
      const x = this.x(position[moment]);
      const kind = run.kind(moment);
      const text = `${kind === 'painted' ? 'paint ' : ''}${run.text(moment)}`;
      const room = (i + 1 < output.length ? this.x(position[output[i + 1]]) : width) - x - 5;
      this.box(x - 1, x + 1, y, rem, kind === 'threw' ? 'long' : kind, text);
      this.write([text], x + 4, y + 0.85 * rem, room, '');
    });
  }

  drawLongTurns() {
    const { position, thread, amount, longTurns } = this.run.data;
    longTurns.first.forEach((first, i) => {
      const end = position[longTurns.last[i]];
      if (thread[first] >= LANES_DRAWN || !this.isInView(position[first], end)) return;
      const [from, to] = [this.x(position[first]), this.x(end)];
      const y = this.tops[thread[first]] + LANE.marks * this.view.rem;
      const length = longTurns.length_us[i] < 0 ? 'never ends' : sayTime(longTurns.length_us[i]);
      const title = `long task, ${length}${amount[first] > 0 ? `, ${sayTime(amount[first])} late` : ''}`;
      this.box(from, to, y - 4, 3, 'long', title);
      this.write([title, length], from, y - 0.45 * this.view.rem, to - from, 'long');
    });
  }

  drawMarks() {
    const { folds, position } = this.run.data;
    const { rem } = this.view;
    folds.from.forEach((from, i) => {
      const middle = (from + folds.to[i]) / 2;
      if (this.isInView(middle, middle))
        this.write(['//'], this.x(middle) - 0.25 * rem, this.tops[0] + 0.9 * rem, rem, 'idle');
    });
    const parting = position[this.parting];
    if (this.parting === NONE || !this.isInView(parting, parting)) return;
    this.svg.append(
      draw(
        'path',
        { class: 'parting', d: `M${this.x(parting)} 0V${this.tops[this.rows.length]}` },
        draw('title', {}, 'the outcomes part here'),
      ),
    );
  }
}
