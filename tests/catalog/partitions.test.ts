import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import * as names from '../../src/catalog/names';
import { PartitionSet } from '../../src/catalog/partitions';
import { RecordEncoder } from '../../src/catalog/record-encoder';
import { decodeRecord, tableKey } from '../../src/catalog/records';
import { lines } from '../cli/harness';
import { catalogIn, linesOf, scratchFolder, sessionIn } from './support';

vi.mock('../../src/catalog/names', { spy: true });

test('after any run of changes, the record holds the sorted partitions and their layouts', async () => {
  const cwd = scratchFolder();
  await (await sessionIn(cwd)).run('create table t (n int) partitioned by (k string)');
  const empty = catalogIn(cwd).get({ database: 'default', name: 't' });
  const layouts = ['a', 'b', 'c'].map((name) => ({ storage: empty.storage, columns: [{ ...empty.columns[0], name }] }));
  const change = fc.record({ from: fc.nat(700), count: fc.constantFrom(0, 1, 1, 2, 300), layout: fc.nat(3) });
  const holds = (changes) => {
    const [encoder, model] = [new RecordEncoder(), new Map()];
    let table = empty;
    for (const { from, count, layout } of changes) {
      const set = new PartitionSet(table);
      for (let key = from; key < from + count; key++) {
        const partition = { values: [`é${key}`], layout: layouts[layout] };
        if (partition.layout) set.set(`k=é${key}`, partition);
        else set.delete(partition);
        model.set(`é${key}`, partition.layout?.columns[0].name);
      }
      table = { ...table, partitions: set.toList() };
      const { partitions } = decodeRecord(tableKey(table), encoder.encode(table, 'r').toString(), 't.json');
      const expected = [...model].filter(([, layout]) => layout).map(([key, layout]) => `${key} ${layout}`);
      const stored = partitions.map(({ values, layout }) => `${values[0]} ${layout.columns[0].name}`);
      expect(stored.join()).toBe(expected.sort().join());
    }
  };
  fc.assert(fc.property(fc.array(change, { minLength: 8 }), holds), { seed: 1, numRuns: 30 });
});

test.each([
  'alter table t add partition (k = N5000)',
  'insert into t partition (k = N) values (1)',
  'alter table t drop partition (k = N)',
])('%s neither names nor encodes the other partitions', async (statement) => {
  const session = await sessionIn(scratchFolder());
  await session.run(`create table t (n int) partitioned by (k int);
    alter table t add ${lines(3000, (k) => `partition (k = ${k})`)}; ${statement.replace('N', '1')}`);
  const named = vi.mocked(names.partitionName).mockClear();
  const [encoded, parsed] = [vi.spyOn(JSON, 'stringify'), vi.spyOn(JSON, 'parse')];
  await session.run(statement.replace('N', '2'));
  const characters = [...encoded.mock.results.map(({ value }) => value), ...parsed.mock.calls.flat()].join('').length;
  for (const spy of [encoded, parsed]) spy.mockRestore();
  expect(named.mock.calls.length).toBeGreaterThan(0);
  expect(named.mock.calls.length).toBeLessThan(100);
  expect(characters).toBeLessThan(20_000);
});

test('DROP PARTITION finds every spelling of a value, once its column has changed type', async () => {
  const session = await sessionIn(scratchFolder());
  await session.run(`create table t (n int) partitioned by (k string);
    alter table t add partition (k = '01') partition (k = '1') partition (k = '2') partition (k = '3');
    alter table t drop partition (k = '3');
    alter table t partition column (k int);
    alter table t drop partition (k = 1)`);
  expect(await linesOf(session, 'show partitions t')).toEqual(['k=2']);
});
