// The editor: the text, its problems at their places, and the line of the viewer's step.
/* global byId, make */
import { isolateHistory } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Prec, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, placeholder } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { evl } from './language.js';
import { prose } from './prose.js';

/** @typedef {import('./problems.js').Problem} Problem */

/** @type {import('@codemirror/state').StateEffectType<number | null>} */
const light = StateEffect.define();

/** An edit puts the light out, because the run is then of another text. */
const litLine = StateField.define({
  create: () => Decoration.none,
  update(lit, { effects, docChanged }) {
    const place = effects.find((effect) => effect.is(light))?.value;
    if (place === null || docChanged) return Decoration.none;
    if (place === undefined) return lit;
    return Decoration.set(Decoration.line({ class: 'lit' }).range(place));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  /**
   * @param {string} code
   * @param {{ edited(code: string): void, run(): void }} listener Not told of `replace`.
   */
  constructor(code, listener) {
    this.isReplacing = false;
    this.view = new EditorView({
      doc: code,
      parent: byId('editor'),
      extensions: [
        basicSetup,
        evl,
        litLine,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Scenario' }),
        placeholder('log "hello"'),
        Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => (listener.run(), true) }])),
        EditorView.updateListener.of(({ docChanged }) => {
          if (docChanged && !this.isReplacing) listener.edited(this.code);
        }),
      ],
    });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  /** Undo brings the old text back. @param {string} code */
  replace(code) {
    if (code === this.code) return;
    this.isReplacing = true;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: code },
      selection: { anchor: 0 },
      annotations: isolateHistory.of('full'),
      scrollIntoView: true,
    });
    this.isReplacing = false;
  }

  /** @param {number} line 0 for none. */
  lightLine(line) {
    const { doc } = this.view.state;
    const place = line > 0 && line <= doc.lines ? doc.line(line).from : null;
    const follows = place !== null && !this.view.hasFocus;
    const scroll = follows ? [EditorView.scrollIntoView(place, { yMargin: 48 })] : [];
    this.view.dispatch({ effects: [light.of(place), ...scroll] });
  }

  /** @param {Problem} problem */
  rangeOf({ line, column, width }) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const after = (/** @type {number} */ count) => from + [...text].slice(0, count).join('').length;
    return { from: after(column - 1), to: after(column - 1 + width) };
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    const marks = problems
      .filter(({ line }) => line > 0)
      .map((problem) => ({
        ...this.rangeOf(problem),
        severity: problem.severity,
        message: [problem.message, ...problem.notes].join('\n'),
      }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    byId('problems').hidden = problems.length === 0;
    byId('problems').replaceChildren(...problems.map((problem) => this.describe(problem)));
  }

  /** @param {Problem} problem */
  describe(problem) {
    const place = make('button', { type: 'button', class: 'link' }, `Line ${problem.line}`);
    place.addEventListener('click', () => {
      this.view.dispatch({
        selection: { anchor: this.rangeOf(problem).from },
        scrollIntoView: true,
      });
      this.view.focus();
    });
    return make(
      'div',
      { class: `problem ${problem.severity}` },
      make('p', {}, ...(problem.line > 0 ? [place, ' '] : []), ...prose(problem.message)),
      ...problem.notes.map((note) => make('p', { class: 'aside' }, ...prose(note))),
    );
  }
}
