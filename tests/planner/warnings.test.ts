import { expect, test } from 'vitest';
import { engine } from '../exec/support';

const { rows, notices } = await engine({ threads: 1 });
const TABLE = '(select 5 as amount) t';

test('a column in double quotes is a string to an aggregate, with a warning', async () => {
  expect(await rows(`select sum("Amount") from ${TABLE}`)).toEqual([[0]]);
  expect(notices).toEqual(['in sum("Amount"), the quotes make a string: for the column, write amount']);
  await rows(
    `select max('amount'), max("other"), concat("amount", 1), count(if(amount > 1, "amount", null)) from ${TABLE}`,
  );
  expect(notices).toEqual([]);
});

test("a pattern for strftime is read as Java's, with a warning", async () => {
  expect(await rows("select date_format('2024-05-17 01:02:03', '%Y-%m')")).toEqual([['%2024-%2']]);
  expect(notices).toEqual([
    "date_format takes a Java pattern, in which % is only a character: for '%Y-%m', write 'yyyy-MM'",
  ]);
  await rows("select date_format('2024-05-17', 'yyyy%MM%'), printf('%d', 1)");
  expect(notices).toEqual([]);
});
