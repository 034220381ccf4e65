// Goes before each file of probes/. A probe is a function; what it gives or throws is printed as a line.
// A `loose` one may be refused instead. The run starts at the probe numbered `globalThis.firstProbe`.
// eslint-disable-next-line no-unused-vars -- The probes follow.
const { probe, loose, seeded } = (() => {
  const probes = [];
  const print = console.log;

  function show(value, depth = 0) {
    const inner = (item) => (depth > 5 ? '…' : show(item, depth + 1));
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'function') return 'function';
    if (Object(value) !== value)
      return Object.is(value, -0) ? '-0' : `${typeof value} ${String(value)}`;
    if (value instanceof Error) return `${value.name}(${value.code ?? ''})`;
    if (value instanceof ArrayBuffer) return `ArrayBuffer ${inner([...new Uint8Array(value)])}`;
    if (ArrayBuffer.isView(value))
      return `${value.constructor.name}[${Array.prototype.join.call(value)}]`;
    if (Symbol.iterator in value) return `[${Array.from(value, inner).join(', ')}]`;
    return `{${Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`)}}`;
  }

  async function runAll() {
    for (let i = globalThis.firstProbe ?? 0; i < probes.length; i++) {
      const { action, values, isLoose } = probes[i];
      const source = `${action}`.replace(/\s+/g, ' ').slice(0, 300);
      const label = `${isLoose ? '?' : '!'} ${source} ${values.length > 0 ? show(values) : ''}`;
      let result;
      try {
        result = show(await action(...values));
      } catch (error) {
        result = `throws ${show(error)}`;
      }
      print('%s', `${label} gives ${result}`);
    }
    print('the end');
  }
  setTimeout(runAll);

  return {
    probe: (action, ...values) => probes.push({ action, values }),
    loose: (action, ...values) => probes.push({ action, values, isLoose: true }),
    /** A function that picks one of its list, the same way in each run. */
    seeded: (seed) => (list) => list[((seed = (seed * 48271) % 2147483647) >> 4) % list.length],
  };
})();
