import { afterAll, expect, test } from 'vitest';
import { displayFormatter } from '../../src/casts/text-forms';
import { families } from '../../src/functions/registry';
import { Host } from '../../src/session/host';
import { statementsOf } from '../../src/session/script';
import { Session } from '../../src/session/session';
import { asRows } from '../../src/session/tabular';

const host = await Host.open({ threads: 1 });
const session = new Session(host, {});
afterAll(async () => {
  await session.close();
  await host.close();
});

async function printed(sql) {
  const [statement] = statementsOf({ name: 'example', text: /^select /i.test(sql) ? sql : `select ${sql}` });
  const { fields, cursor } = await asRows(await session.execute(statement, {}));
  const formatters = fields.map(({ type }) => displayFormatter(type));
  const lines = [];
  for await (const batch of cursor) {
    for (let row = 0; row < batch.length; row++) lines.push(batch.row(row).map((value, at) => formatters[at](value)));
  }
  return lines.map((cells) => cells.join('\t')).join('\n');
}

const documented = Object.values(families)
  .flatMap((family) => family())
  .filter(({ doc }) => doc !== undefined);

test.each(documented)('$name gives what its examples show', async ({ examples = [] }) => {
  expect(examples.length, 'a documented function needs an example').toBeGreaterThan(0);
  for (const [sql, shown] of examples) expect(await printed(sql), sql).toBe(shown);
});

test('no two functions share a name', () => {
  const names = Object.values(families).flatMap((family) =>
    family().flatMap(({ name, aliases = [] }) => [name, ...aliases]),
  );
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
