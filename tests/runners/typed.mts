// Only compiled: index.d.ts must allow each line, and refuse those that are marked.
import { choose, everyOrder, type Io, type OrderError, type Result } from 'evsim';

class Db {
  #rows = new Map<string, number>();
  async get(key: string) {
    return this.#rows.get(key);
  }
}

async function body(io: Io) {
  const db: Db = io.wrap(new Db(), { name: 'db', takes: [1, Infinity], mayFail: true });
  const count: number | undefined = await db.get('tea');
  const get: typeof fetch = io.wrap(fetch);
  const size: 's' | 'm' = io.choose('s', 'm');
  const some: number = choose(...[1, 2].map(Number));
  // @ts-expect-error It keeps the types of the arguments.
  await db.get(1);
  // @ts-expect-error Only objects and functions.
  io.wrap('db');
  // @ts-expect-error Two numbers.
  io.wrap(db, { takes: 5 });
}

const result: Result = await everyOrder(body, { seed: undefined, signal: AbortSignal.abort() });
// @ts-expect-error There is no such option.
await everyOrder(body, { run: 5 });
await everyOrder(body).catch((error: OrderError) => error.schedule.length);
