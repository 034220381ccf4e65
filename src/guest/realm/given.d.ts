// What tools/libraries/realm.js puts into the bundle.

/** An expression that makes the kernel, with each unit of src/runtime/. */
declare const KERNEL: string;

declare module '*.txt' {
  const text: string;
  export = text;
}
