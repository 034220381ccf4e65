// The whole run in a strip under the timeline, with a window on the stretch that the timeline shows.
/* global byId, draw, hueOf, countUpTo, sayTime */
/* exported Overview */

const OVERVIEW = { height: 16, labelWidth: 130 };

class Overview {
  svg = byId('overview');
  window = draw('rect', { class: 'window', y: 1, height: OVERVIEW.height - 2, rx: 2 });
  cursor = draw('path', { class: 'cursor' });
  width = 0;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
  }

  /** @param {number} position */
  x(position) {
    return (position / this.run.length) * this.width;
  }

  /** @param {number} clientX */
  positionAt(clientX) {
    return ((clientX - this.svg.getBoundingClientRect().left) / this.width) * this.run.length;
  }

  /**
   * @param {{ from: number, to: number }} view
   * @param {number} position
   */
  show({ from, to }, position) {
    if (this.svg.clientWidth !== this.width) this.drawRun();
    this.window.setAttribute('x', String(Math.min(this.x(from), this.width - 4)));
    this.window.setAttribute('width', String(Math.max(this.x(to - from), 4)));
    this.cursor.setAttribute('d', `M${this.x(position)} 0V${OVERVIEW.height}`);
  }

  drawRun() {
    const { run } = this;
    const { position, amount, longTurns, time_us: time } = run.data;
    this.width = this.svg.clientWidth;
    /** @type {Record<string, Uint8Array>} The pixels that each class fills. Later ones cover. */
    const columns = Object.fromEntries(
      ['task', 'frame', 'micro', 'late', 'long'].map((hue) => [hue, new Uint8Array(this.width)]),
    );
    /** @param {string} hue @param {number} first @param {number} last */
    const fill = (hue, first, last) =>
      columns[hue].fill(1, this.x(position[first]), this.x(position[Math.min(last, run.last)]) + 1);
    for (const callback of run.callbacks) {
      fill(hueOf(run.queue(callback)), callback, run.until[callback]);
      if (amount[callback] > 0) fill('late', callback, run.until[callback]);
    }
    longTurns.first.forEach((first, i) => fill('long', first, longTurns.last[i]));
    for (const moment of run.output) if (run.kind(moment) === 'threw') fill('long', moment, moment);

    const bars = Object.entries(columns).map(([hue, filled]) => {
      const top = hue === 'late' || hue === 'long' ? OVERVIEW.height - 3 : 0;
      const strokes = [...filled.keys()].filter((x) => filled[x]).map((x) => `M${x + 0.5} ${top}`);
      return draw('path', { class: `bar ${hue}`, d: strokes.map((it) => `${it}v16`).join('') });
    });
    /** @type {Element[]} */
    const labels = [];
    for (let x = 0; x + OVERVIEW.labelWidth / 2 < this.width; x += OVERVIEW.labelWidth) {
      const moment = Math.max(countUpTo(position, (x / this.width) * run.length) - 1, 0);
      const text = sayTime(time[moment]);
      if (labels.at(-1)?.textContent !== text) labels.push(draw('text', { x: x + 3, y: 11 }, text));
    }
    this.svg.replaceChildren(...bars, ...labels, this.window, this.cursor);
  }
}
