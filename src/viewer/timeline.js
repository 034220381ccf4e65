// The timeline: a lane for each thread, on the axis that src/trace/timeline.c lays out. It shows one
// stretch at a time, which can be zoomed, and which follows the current step.
/* global NONE, Overview, byId, countUpTo, draw, hueOf, sayCount, sayLine, sayNamed, sayThread */
/* global CallLanes, sayTime */
/* exported TimelineView */

/** In rem. */
const LANE = { left: 5.6, axis: 1.3, marks: 1.25, row: 1.65, output: 1.35, letter: 0.47 };
/** The scale at first, unless the whole run fits at a larger one; and the largest. */
const REM_PER_POSITION = { first: 0.08, most: 0.8 };
const DEEPEST_ROW = 2;
const LANES_DRAWN = 64;
/** In pixels. A box that would end nearer than this to the last in its row is not drawn. */
const NARROWEST_BOX = 2;
const LANE_REACH = 20;

class TimelineView {
  svg = byId('timeline');
  cursor = draw('path', { class: 'cursor' });
  /** The stretch that is drawn, in positions, and how those become pixels. */
  view = { from: 0, to: -1, left: 0, scale: 1, width: 0, rem: 16 };
  /** @type {number[]} The top of each lane in pixels, and then the bottom of the last. */
  tops = [];
  /** @type {Map<string, number>} How far to the right each row of boxes has been drawn. */
  drawnTo = new Map();
  /** Of the lanes of calls, which lie under the threads'. */
  bottom = 0;
  moment = 0;
  /** @type {number | undefined} The length of the stretch in positions, once it has been zoomed. */
  zoomed = undefined;

  /**
   * @param {Run} run
   * @param {number} parting The moment at which another outcome parts from this one, or NONE.
   */
  constructor(run, parting) {
    this.run = run;
    this.parting = parting;
    this.overview = new Overview(run);
    this.callLanes = new CallLanes(run);
    this.rowOf = new Uint8Array(run.last + 1);
    this.rows = run.threads.slice(0, LANES_DRAWN).map(() => 1);
    for (const callback of run.callbacks) {
      const outer = run.callbackAt(run.data.within[callback]);
      const thread = run.data.thread[callback];
      if (outer !== NONE) this.rowOf[callback] = Math.min(this.rowOf[outer] + 1, DEEPEST_ROW);
      if (thread < LANES_DRAWN)
        this.rows[thread] = Math.max(this.rows[thread], this.rowOf[callback] + 1);
    }
    const [threads, drawn] = [run.threads.length, this.rows.length];
    const leftOut =
      threads > drawn ? `, of which the last ${sayCount(threads - drawn)} are not drawn` : '';
    const hidden = this.callLanes.leftOut.size;
    byId('lanes').textContent = [
      threads > 1 && `${sayCount(threads)} threads${leftOut}`,
      hidden > 0 && `${sayCount(hidden)} more lanes are not drawn`,
    ]
      .filter(Boolean)
      .join('; ');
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
    this.moment = moment;
    const position = this.run.data.position[moment];
    const { from, width } = this.view;
    if ((mayScroll && !this.isInView(position, position)) || this.svg.clientWidth !== width)
      this.drawFrom(position, position < from ? 0.8 : 0.2);
    this.showCursor();
    const thread = this.run.data.thread[moment];
    if (mayScroll && thread < this.rows.length) this.revealLane(thread);
  }

  showCursor() {
    const position = this.run.data.position[this.moment];
    const thread = this.run.data.thread[this.moment];
    const isShown = thread < this.rows.length && this.isInView(position, position);
    const path = `M${this.x(position)} ${this.tops[thread] + 6}l-4 -6h8l-4 6V${this.rows.length > 1 ? this.tops[thread + 1] : this.bottom}`;
    this.cursor.setAttribute('d', isShown ? path : '');
    this.overview.show(this.view, position);
  }

  /** @param {number} thread */
  revealLane(thread) {
    const box = byId('lane-box');
    const top = thread === 0 ? 0 : this.tops[thread];
    box.scrollTop = Math.min(
      top,
      Math.max(box.scrollTop, this.tops[thread + 1] - box.clientHeight),
    );
  }

  /** @param {number} clientX */
  positionAt(clientX) {
    const { from, left, scale } = this.view;
    return from + (clientX - this.svg.getBoundingClientRect().left - left) / scale;
  }

  /**
   * @param {number} factor 0 shows the whole run.
   * @param {number} [clientX] The point that stays where it is, if not the current step.
   */
  zoom(factor, clientX) {
    const { from, to } = this.view;
    const position =
      clientX === undefined ? this.run.data.position[this.moment] : this.positionAt(clientX);
    const share = this.isInView(position, position) ? (position - from) / (to - from) : 0.5;
    this.zoomed = (to - from) / factor;
    this.drawFrom(position, share);
    this.showCursor();
  }

  /** @param {number} pixels */
  pan(pixels) {
    const { from, scale } = this.view;
    this.drawFrom(from + pixels / scale, 0);
    this.showCursor();
  }

  /**
   * Moves the stretch to a point of the overview, and returns the step nearest to it.
   * @param {number} clientX
   */
  centreOn(clientX) {
    const position = this.overview.positionAt(clientX);
    this.drawFrom(position, 0.5);
    return this.stepNear(position, NONE);
  }

  /**
   * The step nearest to a point of the window, within the stretch.
   * @param {number} clientX
   * @param {number} clientY
   */
  stepAt(clientX, clientY) {
    const y = clientY - this.svg.getBoundingClientRect().top;
    const position = Math.min(Math.max(this.positionAt(clientX), this.view.from), this.view.to);
    return this.stepNear(position, this.tops.findIndex((top) => top > y) - 1);
  }

  /**
   * @param {number} target A position.
   * @param {number} lane Its steps count as somewhat nearer than others.
   */
  stepNear(target, lane) {
    const { position, thread } = this.run.data;
    let nearest = 0;
    let least = Infinity;
    this.run.steps.forEach((moment, step) => {
      const handicap = thread[moment] === lane ? 0 : LANE_REACH / this.view.scale;
      const distance = Math.abs(position[moment] - target) + handicap;
      if (distance < least) [nearest, least] = [step, distance];
    });
    return nearest;
  }

  /**
   * Draws a stretch, as near to the one asked for as the run and the limits of zooming allow.
   * @param {number} position
   * @param {number} share Of the stretch, that lies before that position.
   */
  drawFrom(position, share) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const width = this.svg.clientWidth;
    const names = Math.min(this.callLanes.letters * LANE.letter * rem, 0.3 * width);
    const isNamed = this.rows.length + this.callLanes.lanes.size > 1 || width > 40 * rem;
    const left = isNamed ? Math.max(LANE.left * rem, names) : 4;
    const room = Math.max(width - left - 6, 1);
    const wanted = this.zoomed ?? room / (rem * REM_PER_POSITION.first);
    const least = room / (rem * REM_PER_POSITION.most);
    const length = Math.min(Math.max(wanted, least), this.run.length);
    const from = Math.max(0, Math.min(position - share * length, this.run.length - length));
    this.view = { from, to: from + length, left, scale: room / length, width, rem };
    this.drawnTo.clear();
    this.tops = [LANE.axis * rem];
    this.rows.forEach((rows, i) =>
      this.tops.push(this.tops[i] + (LANE.marks + rows * LANE.row + LANE.output) * rem),
    );
    this.svg.replaceChildren();
    this.bottom = this.callLanes.drawFrom(this, this.tops[this.rows.length]);
    this.svg.style.height = `${this.bottom}px`;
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
   * @param {number} to In pixels.
   * @param {number} y
   * @param {string} kind
   */
  isCovered(to, y, kind) {
    return to - (this.drawnTo.get(y + kind) ?? -Infinity) < NARROWEST_BOX;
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
    if (this.isCovered(to, y, kind)) return;
    this.drawnTo.set(y + kind, to);
    this.svg.append(
      draw(
        'rect',
        {
          x: from,
          y,
          width: Math.max(to - from, NARROWEST_BOX),
          height,
          rx: to - from > 6 && 3,
          class: kind,
        },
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
    const last = Math.min(
      countUpTo(position, this.view.to),
      this.run.last + (this.run.data.cut ? 0 : 1),
    );
    const first = countUpTo(position, Math.ceil(this.view.from) - 1);
    let freeFrom = 0;
    for (let moment = first; moment < last; moment++) {
      const [us, x] = [time[moment], this.x(position[moment])];
      if ((moment > first && us === time[moment - 1]) || x + 4 < freeFrom) continue;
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
    const hue = hueOf(run.queue(callback));
    if (this.isCovered(to, y, hue)) return;
    this.box(from, to, y, height, hue, sayNamed(run, callback));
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
      if (this.isInView(middle, middle) && (folds.to[i] - from) * this.view.scale > rem / 2)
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
