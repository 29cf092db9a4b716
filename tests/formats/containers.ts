// What the tests of Hadoop's formats share.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { open } from '../../src';
import { folderOf } from './files';

export async function sessionWith(files = {}) {
  const cwd = folderOf(files);
  const session = await open({ cwd, warehouse: join(cwd, 'warehouse') });
  onTestFinished(() => session.close());
  const rows = async (sql) => (await (await session.query(sql)).toArray()).map(Object.values);
  return { cwd, run: (sql) => session.run(sql), rows };
}

/** Gives a seeded source of whole numbers below a bound. */
export function randomNumbers(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return state % bound;
  };
}

/** Copies of a file with a bit flipped, a byte replaced, a few bytes made extreme, or a stretch taken out. */
export function* mutations(bytes, count) {
  const random = randomNumbers(bytes.length);
  for (let made = 0; made < count; made++) {
    const copy = Buffer.from(bytes);
    // Headers are at the start, so that is chosen more often.
    const at = random(1 + random(copy.length));
    if (made % 4 === 0) copy[at] ^= 1 << random(8);
    if (made % 4 === 1) copy[at] = random(256);
    if (made % 4 === 2) copy.fill([0x7f, 0x88, 0xff][random(3)], at, Math.min(copy.length, at + 4));
    yield made % 4 === 3 ? Buffer.concat([copy.subarray(0, at), copy.subarray(at + 1 + random(20))]) : copy;
  }
}
