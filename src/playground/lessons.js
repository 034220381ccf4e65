// The menu of lessons. It ends with the texts that the user has edited.
/* global GIVEN, byId, make */
import { Drafts, isSame } from './drafts.js';
import { clip } from './prose.js';

/** @typedef {import('./program.js').Program} Program */

const OWN = 'Your own scenario';
const EMPTY = { code: '', lang: 'evl', scenario: '' };
const menu = /** @type {HTMLSelectElement} */ (byId('lesson'));

/** Whether an edit has left most of a lesson. @param {Lesson} lesson @param {string} code */
function isStill({ forms }, code) {
  return forms.some((form) => {
    const lines = form.code.split('\n').filter(Boolean);
    return 2 * lines.filter((line) => code.includes(line)).length > lines.length;
  });
}

export class Lessons {
  drafts = new Drafts();
  /** The draft that is in the editor, as this tab last saw it. @type {import('./drafts.js').Draft | undefined} */
  draft;
  /** The lesson that is in the editor, unedited. @type {Lesson | undefined} */
  lesson;
  /** Text that came by a link, and has not been edited. @type {Program | undefined} */
  linked;
  /** Lessons open in the language that the last one was seen in. */
  wantsJavaScript = false;
  /** What the end of the menu offers. @type {Program[]} */
  others = [];
  group = make('optgroup', { label: 'Yours' });

  /** @param {(program: Program) => void} open */
  constructor(open) {
    const chapters = new Set(GIVEN.lessons.map(({ chapter }) => chapter));
    for (const label of chapters) {
      const lessons = GIVEN.lessons.filter(({ chapter }) => chapter === label);
      menu.append(make('optgroup', { label }, ...lessons.map(({ title }) => new Option(title))));
    }
    menu.append(this.group);
    menu.addEventListener('change', () => {
      const place = menu.selectedIndex;
      const { code, lang, scenario } =
        this.others[place - GIVEN.lessons.length] ?? this.formOf(place);
      open({ code, lang, scenario });
    });
    byId('earlier').addEventListener('click', () => open(this.near(-1)));
    byId('later').addEventListener('click', () => open(this.near(1)));
    addEventListener('storage', () => this.shown && this.list(this.shown));
  }

  /** What a visit with no link begins with. @returns {Program} */
  get first() {
    const drafts = this.drafts.list();
    const { code, lang, scenario } = drafts.find((it) => !it.lesson) ?? drafts[0] ?? this.formOf(0);
    return { code, lang, scenario };
  }

  /** @param {number} place */
  formOf(place) {
    const { forms } = GIVEN.lessons[place];
    return forms[this.wantsJavaScript ? forms.length - 1 : 0];
  }

  /** After an edit, this counts from the lesson that was edited. @param {1 | -1} direction */
  near(direction) {
    const count = GIVEN.lessons.length;
    return this.formOf(((this.lastLesson ?? -direction) + direction + count) % count);
  }

  /** @param {Program} program @param {boolean} [isEdited] */
  show(program, isEdited = false) {
    const place = GIVEN.lessons.findIndex(({ forms }) => forms.some((it) => isSame(it, program)));
    this.lesson = GIVEN.lessons[place];
    if (this.lesson) {
      this.lastLesson = place;
      if (this.lesson.forms.length > 1) this.wantsJavaScript = program.lang !== 'evl';
    }
    if (!isEdited || this.lesson) {
      this.draft = this.drafts.list().find((it) => isSame(it, program));
      if (!this.lesson && !this.draft && program.code !== '') this.linked = program;
    } else {
      const from = GIVEN.lessons.find(
        (it) =>
          isStill(it, program.code) &&
          (it.title === this.draft?.lesson || it === GIVEN.lessons[this.lastLesson ?? -1]),
      );
      this.draft = this.drafts.save(program, this.draft, from?.title);
    }
    this.list((this.shown = program));
  }

  /** @param {Program} shown */
  list(shown) {
    const drafts = this.drafts.list();
    const own = drafts.find((it) => !it.lesson) ?? EMPTY;
    const rest = drafts.filter((it) => it !== own);
    /** @type {[string, Program][]} */
    const entries = [[OWN, own]];
    for (const it of rest)
      entries.push([
        it.lesson ? `${it.lesson}, edited` : `Earlier: ${clip(it.code.trim().split('\n')[0], 32)}`,
        it,
      ]);
    if (this.linked) entries.push(['From a link', this.linked]);
    if (own !== EMPTY) entries.push(['A new scenario', EMPTY]);
    // Another tab has edited the draft that is here.
    if (!this.lesson && shown.code !== '' && !entries.some(([, it]) => isSame(it, shown)))
      entries.push(['In this tab', shown]);
    this.others = entries.map(([, it]) => it);
    this.group.replaceChildren(...entries.map(([label]) => new Option(label)));
    const place = this.others.findIndex((it) => isSame(it, shown.code === '' ? EMPTY : shown));
    menu.selectedIndex = this.lesson
      ? GIVEN.lessons.indexOf(this.lesson)
      : GIVEN.lessons.length + place;
    document.title = `${menu.value} - evsim playground`;
  }
}
