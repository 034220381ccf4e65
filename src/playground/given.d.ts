// What tools/playground.js puts into the bundle.

interface Lesson {
  chapter: string;
  title: string;
  code: string;
}

declare const GIVEN: {
  lessons: Lesson[];
  hosts: string[];
  builtins: { name: string; usage: string }[];
  /** The text of worker.js, bundled. */
  worker: string;
};
