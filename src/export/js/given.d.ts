// What src/export/export.c and pacing.c write ahead of the helpers.

type Step = {
  kind: string;
  at: number;
  until?: number;
  thread?: number;
  finish?: number[];
  turn?: number;
};

declare const SCHEDULE: Step[];
/** For each thread, what its windows took. */
declare const WINDOWS: number[][];
declare const UNTIL: number;
/** Only Node's pace has it. */
declare function skipsWork(): boolean;
declare const helpers: object;
declare function makeHelpers(): object;
