import { expect, test } from 'vitest';
import { engine } from '../exec/support';

const { rows } = await engine({ threads: 1 });

const estimate = async (operator) =>
  (await rows('explain select * from t where i = 3'))
    .flat()
    .find((line) => line.startsWith(operator))
    .match(/~([\d,]+) rows/)[1];

test('the planner goes by what ANALYZE found, until the table is written again', async () => {
  await rows('create table t (i int) stored as sequencefile');
  await rows("insert into t select pos % 4 from (select posexplode(split(space(999), ' '))) numbers");
  const guess = await estimate('TS');
  expect(guess).not.toBe('1,000');

  await rows('analyze table t compute statistics for columns');
  expect([await estimate('TS'), await estimate('FIL')]).toEqual(['1,000', '250']);

  await rows('insert overwrite table t select * from t');
  expect(await estimate('TS')).toBe(guess);
});
