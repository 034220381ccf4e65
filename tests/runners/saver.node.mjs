import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { everyOrder } from 'evsim';
import { AutoSaver } from './saver.cjs';

const folder = await mkdtemp(join(tmpdir(), 'saver-'));
after(() => rm(folder, { recursive: true }));

it('saves the last change', () =>
  everyOrder(async () => {
    const saver = new AutoSaver(join(await mkdtemp(join(folder, 'run-')), 'doc.json'));
    saver.change({ v: 1 });
    saver.change({ v: 2 });
    await sleep(100);
    assert.deepEqual(JSON.parse(await readFile(saver.file, 'utf8')), { v: 2 });
  }));
