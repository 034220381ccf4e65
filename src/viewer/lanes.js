// Under the threads, the timeline has a lane for each connection or wrapped object. A call is a bar
// from when it is made to when it answers, with a notch where each earlier part begins.
/* global draw, sayNamed */
/* exported CallLanes */

const CALL_LANES = { most: 12, rows: 4, row: 1.35, gap: 0.3 };

class CallLanes {
  /** @type {Map<string, { ends: number[], bars: { call: Call, row: number }[] }>} */
  lanes = new Map();
  leftOut = new Set();

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    const { list } = run.calls;
    const isWanted = run.data.story || list.some((call) => call.isWrapped || call.isEvent);
    for (const call of isWanted ? list : []) {
      const lane = this.lanes.get(call.lane) ?? { ends: [], bars: [] };
      if (lane.bars.length === 0 && this.lanes.size === CALL_LANES.most) {
        this.leftOut.add(call.lane);
        continue;
      }
      this.lanes.set(call.lane, lane);
      const free = lane.ends.findIndex((end) => end <= call.parts[0]);
      const row = free >= 0 ? free : Math.min(lane.ends.length, CALL_LANES.rows - 1);
      lane.ends[row] = Math.max(lane.ends[row] ?? 0, run.calls.endOf(call));
      lane.bars.push({ call, row });
    }
    /** That the longest name needs. */
    this.letters = Math.max(0, ...[...this.lanes.keys()].map((name) => name.length + 1));
  }

  /**
   * Returns where they end, in pixels.
   * @param {TimelineView} timeline
   * @param {number} top
   */
  drawFrom(timeline, top) {
    const { rem, left, width } = timeline.view;
    for (const [name, { ends, bars }] of this.lanes) {
      const title = draw('title', {}, name);
      timeline.svg.append(draw('path', { class: 'rule lane', d: `M0 ${top}H${width}` }, title));
      top += (CALL_LANES.gap / 2) * rem;
      timeline.write([name], 0, top + 0.95 * rem, left, 'lane');
      for (const { call, row } of bars)
        this.drawCall(timeline, call, top + row * CALL_LANES.row * rem);
      top += (ends.length * CALL_LANES.row + CALL_LANES.gap / 2) * rem;
    }
    return top;
  }

  /**
   * @param {TimelineView} timeline
   * @param {Call} call
   * @param {number} y
   */
  drawCall(timeline, call, y) {
    const { run } = this;
    const { position } = run.data;
    const { rem } = timeline.view;
    const [first] = call.parts;
    const [start, end] = [position[first], position[run.calls.endOf(call)]];
    if (!timeline.isInView(start, end)) return;
    const [from, to, height] = [timeline.x(start), timeline.x(end), CALL_LANES.row * rem - 2];
    timeline.box(from, to, y, height, 'call', `${sayNamed(run, first)} ${call.result}`.trimEnd());
    for (const part of call.parts.slice(0, -1)) {
      const at = position[run.calls.began.get(part) ?? part];
      const x = timeline.x(at);
      if (timeline.isInView(at, at))
        timeline.box(
          x - 1,
          x + 2,
          y + height - 5,
          5,
          'logged',
          call.isWrapped ? 'takes effect' : 'a trip',
        );
    }
    const label = run.label(first);
    timeline.write([`${label} ${call.result}`, label], from + 4, y + 0.9 * rem, to - from - 5, '');
  }
}
