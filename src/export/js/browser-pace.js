// Helpers that hold a browser to a schedule's times. snippets.h explains the markers.

//// pace
// The page passes the steps of SCHEDULE one by one. None happens before millisecond `at`, and
// after each the thread stays busy until millisecond `until`.
const steps = self.document ? [...SCHEDULE] : [];
const windows = self.document ? WINDOWS[0] : [];

/** @type {(kind: string, act?: () => any) => any} */
function pace(kind, act) {
  const step = steps.shift();
  if (step?.kind !== kind) {
    if (step !== undefined) console.warn(`note: this run left the schedule at ${step.at} ms`);
    steps.length = 0;
    return act?.();
  }
  while (now() < step.at);
  const result = act?.();
  while (now() < (step.until ?? 0));
  return result;
}
