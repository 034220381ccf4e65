// What tools/playground.js puts into the bundle.

interface Lesson {
  chapter: string;
  title: string;
  /** In .evl, in JavaScript, or both in that order. */
  forms: { code: string; lang: string; scenario: string }[];
}

declare const GIVEN: {
  lessons: Lesson[];
  hosts: string[];
  builtins: { name: string; usage: string }[];
  /** The blocks of the manual page, each with its tag. */
  reference: [string, string][];
  /** The text of worker.js, bundled. */
  worker: string;
};
