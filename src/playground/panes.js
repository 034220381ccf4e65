// The editors, and the controls around them: the first pane holds the program, and for JavaScript a
// second holds the lines of a scenario.
/* global byId, make */
import { Editor, listProblems } from './editor.js';
import { FILE_NAME } from './engine.js';
import { LANGUAGES, nameFor, withClick } from './program.js';

const languageMenu = /** @type {HTMLSelectElement} */ (byId('lang'));
const secondPane = /** @type {HTMLDetailsElement} */ (byId('second-pane'));

export class Panes {
  lang = 'evl';

  /** @param {{ edited(changes: Partial<import('./program.js').Program>): void, run(): void }} listener */
  constructor({ edited, run }) {
    this.edited = edited;
    this.code = new Editor('editor', 'Scenario', 'Write a scenario, or paste JavaScript', {
      edited: (code) => edited({ code }),
      run,
    });
    this.scenario = new Editor(
      'scenario',
      'The page, its events and your claims',
      'element button in panel\nat 100ms click button\nnetwork "/user" 20ms..300ms "Ada"\nexpect "a" before "b"',
      {
        edited: (scenario) => edited({ scenario }),
        run,
      },
    );
    languageMenu.append(...Object.entries(LANGUAGES).map(([lang, name]) => new Option(name, lang)));
    languageMenu.addEventListener('change', () => edited({ lang: languageMenu.value }));
  }

  /** @param {import('./program.js').Program} program */
  show({ code, lang, scenario }) {
    languageMenu.value = this.lang = lang;
    this.code.replace(code);
    this.code.setLanguage(lang);
    if (scenario !== this.scenario.code) secondPane.open = scenario !== '';
    this.scenario.replace(scenario);
    secondPane.hidden = lang === 'evl';
  }

  /** The editor that holds a file. @param {string} name */
  editorOf(name) {
    if (name === nameFor(this.lang)) return this.code;
    return name === FILE_NAME ? this.scenario : undefined;
  }

  /** @param {import('./problems.js').Problem[]} problems */
  showProblems(problems) {
    for (const editor of [this.code, this.scenario])
      editor.mark(
        problems.filter(
          ({ file, line }) =>
            this.editorOf(file) === editor && (editor === this.code || line <= editor.lines),
        ),
      );
    if (
      problems.some(
        ({ file, line }) => this.editorOf(file) === this.scenario && line <= this.scenario.lines,
      )
    )
      secondPane.open = true;
    listProblems(problems, (file) => this.editorOf(file), this.scenario);
  }

  /** @param {string} file @param {number} line 0 for none. */
  lightLine(file, line) {
    for (const editor of [this.code, this.scenario])
      editor.lightLine(this.editorOf(file) === editor ? line : 0);
  }

  /** Puts a line at the end of the pane that takes a scenario's lines. @param {string} line */
  addLine(line) {
    const [name, editor] = this.lang === 'evl' ? ['code', this.code] : ['scenario', this.scenario];
    const word = line.split(' ')[0];
    const rest = editor.code
      .replace(new RegExp(`^${word} .*\n?`, 'm'), '')
      .replace(/[^\n]$/, '$&\n');
    this.edited({ [name]: `${rest}${line}\n` });
  }

  /** @param {string[]} ids Of the elements that a user could click. */
  offerClicks(ids) {
    const buttons = ids.map((id) => {
      const button = make(
        'button',
        { type: 'button', title: 'Adds a user’s click to the run' },
        `Click #${id}`,
      );
      button.addEventListener('click', () =>
        this.edited({ scenario: withClick(this.scenario.code, id) }),
      );
      return button;
    });
    const box = byId('clicks');
    // A button that was just pressed keeps the focus.
    if (box.textContent !== buttons.map((it) => it.textContent).join(''))
      box.replaceChildren(...buttons);
  }
}
