// A reporter for node:test, whose JSON is that of Jest and Vitest as far as runners.test.js reads it.
export default async function* report(events) {
  const assertionResults = [];
  for await (const { type, data } of events) {
    if (!['test:pass', 'test:fail'].includes(type) || data.details.type === 'suite') continue;
    const { error } = data.details;
    assertionResults.push({ title: data.name, failureMessages: error ? [error.message] : [] });
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
