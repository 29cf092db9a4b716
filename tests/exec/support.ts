import { afterAll } from 'vitest';
import { open } from '../../src';

/** A session for one test file. Each query runs under its own settings, and gives its rows as arrays. */
export async function engine(options = {}) {
  const notices = [];
  const session = await open({
    threads: 2,
    memory: 64 * 2 ** 20,
    onNotice: (notice) => notices.push(notice),
    ...options,
  });
  afterAll(() => session.close());
  async function rows(sql, settings = {}) {
    notices.length = 0;
    await session.run(
      ['reset', ...Object.entries(settings).map(([name, value]) => `set ${name}=${value}`)].join(';\n'),
    );
    return (await (await session.query(sql)).toArray()).map(Object.values);
  }
  async function operators(sql, settings) {
    const lines = await rows(`explain formatted analyze ${sql}`, settings);
    return JSON.parse(lines.join('\n')).operators;
  }
  return { session, rows, operators, notices };
}

export const inAnyOrder = (rows) => rows.map((row) => row.map(String).join('|')).sort();

/** A subquery with these rows of integers. */
export function tableOf(columns, rows) {
  const cells = (rows.length > 0 ? rows : [columns.map(() => 0)]).flat().map((cell) => `cast(${cell} as int)`);
  return `(select stack(${Math.max(1, rows.length)}, ${cells}) as (${columns}) limit ${rows.length})`;
}
