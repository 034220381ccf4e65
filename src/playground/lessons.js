// The menu of lessons. It ends with the user's own scenario, which is the text last edited.
/* global GIVEN, byId, make */
import { stored } from './address.js';

const menu = /** @type {HTMLSelectElement} */ (byId('lesson'));
const draft = stored('localStorage', 'draft');

export class Lessons {
  own = draft.get() ?? '';
  /** Text that came by a link, and has not been edited. */
  linked = new Option('From a link');
  linkedCode = '';

  /** @param {(code: string) => void} open */
  constructor(open) {
    const chapters = new Set(GIVEN.lessons.map(({ chapter }) => chapter));
    for (const label of chapters) {
      const lessons = GIVEN.lessons.filter(({ chapter }) => chapter === label);
      menu.append(make('optgroup', { label }, ...lessons.map(({ title }) => new Option(title))));
    }
    menu.append(new Option('Your own scenario'));
    menu.addEventListener('change', () => open(this.texts[menu.selectedIndex]));
    byId('earlier').addEventListener('click', () => open(this.near(-1)));
    byId('later').addEventListener('click', () => open(this.near(1)));
  }

  /** In the menu's order. */
  get texts() {
    return [...GIVEN.lessons.map(({ code }) => code), this.own, this.linkedCode];
  }

  /** What a visit with no link begins with. */
  get first() {
    return this.own || GIVEN.lessons[0].code;
  }

  /** After an edit, this counts from the lesson that was edited. @param {1 | -1} direction */
  near(direction) {
    const count = GIVEN.lessons.length;
    return this.texts[((this.lastLesson ?? -direction) + direction + count) % count];
  }

  /** @param {string} code @param {boolean} [isEdited] */
  show(code, isEdited = false) {
    if (isEdited && !this.texts.slice(0, -2).includes(code)) draft.set((this.own = code));
    if (!this.texts.slice(0, this.linked.parentNode ? undefined : -1).includes(code)) {
      this.linkedCode = code;
      menu.append(this.linked);
    }
    menu.selectedIndex = this.texts.indexOf(code);
    if (menu.selectedIndex < GIVEN.lessons.length) this.lastLesson = menu.selectedIndex;
    document.title = `${menu.value} - evsim playground`;
  }
}
