// An editor: the text, its problems at their places, and the line of the viewer's step.
/* global byId, make */
import { autocompletion } from '@codemirror/autocomplete';
import { isolateHistory } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, Prec, StateEffect, StateField, Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, placeholder } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { advised } from './advice.js';
import { evl, javascript } from './language.js';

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
   * @param {string} id Of its box.
   * @param {string} label
   * @param {string} hint What it shows while it is empty.
   * @param {{ edited(code: string): void, run(): void }} listener Not told of `replace`.
   */
  constructor(id, label, hint, listener) {
    this.language = new Compartment();
    this.lang = 'evl';
    this.isReplacing = false;
    this.view = new EditorView({
      parent: byId(id),
      extensions: [
        basicSetup,
        this.language.of(evl),
        // Enter is a new line, unless an arrow key has picked a completion.
        autocompletion({ selectOnOpen: false }),
        litLine,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label }),
        placeholder(hint),
        Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => (listener.run(), true) }])),
        EditorView.updateListener.of(({ docChanged }) => {
          // The listener may change the editor, which cannot be done from here.
          if (docChanged && !this.isReplacing) queueMicrotask(() => listener.edited(this.code));
        }),
      ],
    });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  get lines() {
    return this.view.state.doc.lines;
  }

  /** @param {string} lang */
  setLanguage(lang) {
    if (lang !== this.lang)
      this.view.dispatch({ effects: this.language.reconfigure(lang === 'evl' ? evl : javascript) });
    this.lang = lang;
  }

  /** Undo brings the old text back. @param {string} code */
  replace(code) {
    if (code === this.code) return;
    this.isReplacing = true;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: code },
      selection: { anchor: 0 },
      // The first text is not to be undone.
      annotations: this.hasText ? isolateHistory.of('full') : Transaction.addToHistory.of(false),
      scrollIntoView: true,
    });
    this.isReplacing = false;
    this.hasText = true;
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
  mark(problems) {
    const marks = problems
      .filter(({ line }) => line > 0)
      .map((problem) => ({
        ...this.rangeOf(problem),
        severity: problem.severity,
        message: [problem.message, ...problem.notes].join('\n'),
      }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** @param {Problem} problem */
  goTo(problem) {
    this.view.dispatch({ selection: { anchor: this.rangeOf(problem).from }, scrollIntoView: true });
    this.view.focus();
  }
}

/**
 * @param {Problem[]} problems
 * @param {(file: string) => Editor | undefined} editorOf
 * @param {Editor} second The second pane's, whose file ends with lines that the page added.
 */
export function listProblems(problems, editorOf, second) {
  /** @param {Problem} problem */
  function describe(problem) {
    const editor = editorOf(problem.file);
    const label = `Line ${problem.line}${editor === second ? ' of the scenario' : ''}`;
    const place = make('button', { type: 'button', class: 'link' }, label);
    place.addEventListener('click', () => editor?.goTo(problem));
    const isPlaced =
      editor && problem.line > 0 && (editor !== second || problem.line <= second.lines);
    return make(
      'div',
      { class: `problem ${problem.severity}` },
      make('p', {}, ...(isPlaced ? [place, ' '] : []), ...advised(problem.message)),
      ...problem.notes.map((note) => make('p', { class: 'aside' }, ...advised(note))),
    );
  }
  byId('problems').hidden = problems.length === 0;
  byId('problems').replaceChildren(...problems.map(describe));
}
