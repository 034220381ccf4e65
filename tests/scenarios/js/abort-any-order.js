// Signals made by `any` abort in the order they were made, however deeply they nest.
if (!AbortSignal.any) process.exit();
const root = new AbortController();
const child = AbortSignal.any([root.signal]);
const grandchild = AbortSignal.any([child]);
const sibling = AbortSignal.any([root.signal]);
for (const [name, signal] of Object.entries({ child, grandchild, sibling })) signal.onabort = () => console.log(name);
root.abort();
