// The source, with the current line lit. Of a long file only the part near that line is drawn.
/* global byId, make, scrollWithin */
/* exported SourceView */

const LINES_DRAWN = 400;
const LONGEST_LINE = 1000;

/** Enough of .evl and JavaScript to colour one line. Each group's name is a class. */
const TOKENS = new RegExp(
  [
    /(?<comment>(?<![\w.])#(?!\w+\s*[=;(]).*|\/\/.*|\/\*.*?(?:\*\/|$))/,
    /(?<string>(?<quote>["'`])(?:\\.|(?!\k<quote>).)*\k<quote>)/,
    /(?<number>\b\d+(?:\.\d+)?(?:us|ms|s|min|h)?\b)/,
    /(?<keyword>^(?:host|module|jitter|faults|refresh|until|element|at|script|network|expect)\b(?!\s*[=.(])|(?<!\.)\b(?:log|work|repeat|let|const|var|function|class|new|async|await|yield|if|else|while|for|of|break|continue|return|throw|try|catch|finally|import|export)\b)/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/** @param {string} line */
function colour(line) {
  const text = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
  const code = make('code', {});
  let at = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = ['comment', 'string', 'number'].find((name) => match.groups?.[name]) ?? 'keyword';
    code.append(text.slice(at, match.index), make('span', { class: kind }, match[0]));
    at = match.index + match[0].length;
  }
  code.append(text.slice(at));
  return code;
}

class SourceView {
  box = byId('source');
  file = -1;
  firstLine = 1;

  /** @param {PageData['files']} files */
  constructor(files) {
    this.files = files.map(({ name, text }) => ({
      name,
      lines: text.replace(/\n$/, '').split('\n'),
    }));
  }

  /** @param {Place} place */
  show({ file, line, isMarked }) {
    this.box.querySelector('[aria-current]')?.removeAttribute('aria-current');
    if (this.files.length === 0) return;
    if (file !== this.file || line < this.firstLine || line >= this.firstLine + LINES_DRAWN)
      this.drawAround(file, line);
    const shown = this.box.children[line - this.firstLine];
    if (!(shown instanceof HTMLElement)) return;
    if (isMarked) shown.setAttribute('aria-current', 'step');
    scrollWithin(this.box, shown);
  }

  /**
   * @param {number} file
   * @param {number} line
   */
  drawAround(file, line) {
    const { name, lines } = this.files[file];
    const start = Math.max(0, Math.min(line - LINES_DRAWN / 2, lines.length - LINES_DRAWN));
    const drawn = lines.slice(start, start + LINES_DRAWN);
    this.file = file;
    this.firstLine = start + 1;
    this.box.replaceChildren(
      ...drawn.map((text, i) =>
        make('div', { class: 'line', 'data-line': start + i + 1 }, colour(text)),
      ),
    );
    const range =
      drawn.length < lines.length
        ? ` lines ${start + 1} to ${start + drawn.length} of ${lines.length}`
        : '';
    byId('source-name').textContent = (this.files.length > 1 ? name : '') + range;
  }
}
