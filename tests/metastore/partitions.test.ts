import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_PARTITION } from '../../src/catalog';
import { catalogAt, tableName } from './harness';
import { mockMetastore } from './mock';

const compare = (column, operator, value) => ({ kind: 'comparison', column, operator, value });
const and = (...terms) => ({ kind: 'and', terms });
const or = (...terms) => ({ kind: 'or', terms });
const dayOf = (index) => new Date(index * 86_400_000).toISOString().slice(0, 10);
const days = (count) => Array.from({ length: count }, (_, index) => [dayOf(index)]);

async function tableOf(partitionedBy, partitions, behaviour = {}, settings = {}) {
  const stored = { columns: 'id int', location: 's3a://lake/t', partitionedBy, partitions };
  const server = await mockMetastore({ 'shop.t': stored }, behaviour);
  const catalog = catalogAt(server.uri, settings);
  const { table } = catalog.table(tableName('shop.t'));
  await server.calls();
  return {
    catalog,
    table,
    matching: (condition) => catalog.partitions(table, condition).map(({ values }) => values.join()),
    filters: async () =>
      (await server.calls()).filter(({ name }) => /filter/.test(name)).map(({ parameters }) => parameters[3]),
    fetches: async () =>
      (await server.calls()).map(({ name, partitions: count }) => (count === undefined ? name : `${name} ${count}`)),
  };
}

test.each([
  ['string', ['get_partitions_by_filter 1']],
  ['date', ['get_partition_names', 'get_partitions_by_names 1']],
])('of 20,000 partitions by a %s, one day fetches one, and a week seven', async (type, calls) => {
  const { matching, fetches } = await tableOf(`day ${type}`, days(20_000));
  expect(matching(compare('day', '=', '2024-03-05'))).toEqual(['2024-03-05']);
  expect(await fetches()).toEqual(calls);
  expect(matching(and(compare('day', '>=', '2024-03-01'), compare('day', '<', '2024-03-08')))).toHaveLength(7);
  expect(await fetches()).toEqual(['get_partition_names', 'get_partitions_by_names 7']);
});

test('long lists come in batches, and share their layout', async () => {
  const { catalog, table, fetches } = await tableOf('day string', days(700));
  const partitions = catalog.partitions(table);
  expect(partitions.map(({ values }) => values)).toEqual(days(700));
  expect(new Set(partitions.map(({ layout }) => layout)).size).toBe(1);
  expect(await fetches()).toEqual([
    'get_partition_names',
    ...[300, 300, 100].map((count) => `get_partitions_by_names ${count}`),
  ]);
});

test('a filter that matches more than a batch loses none', async () => {
  const partitions = [...days(5).map(([day]) => ['a', day]), ['b', dayOf(0)]];
  const { matching } = await tableOf('shop string, day string', partitions, {}, { 'batch.retrieve.max': '2' });
  expect(matching(compare('shop', '=', 'a'))).toEqual(partitions.slice(0, 5).map(String));
});

test('a filter that the server refuses is tested on the names', async () => {
  const refusals = { get_partitions_by_filter: 'Filtering is supported only on partition keys of type string' };
  const { matching, fetches } = await tableOf('month int', [['9'], ['10'], [DEFAULT_PARTITION]], { refusals });
  expect(matching(compare('month', '>', '9'))).toEqual(['10']);
  expect((await fetches()).slice(-2)).toEqual(['get_partition_names', 'get_partitions_by_names 1']);
});

test('integers are not sent to a server that may compare them as text', async () => {
  const settings = { 'hive.metastore.integral.jdo.pushdown': 'true' };
  const { matching, filters } = await tableOf('month int', [['01'], ['2']], { settings });
  expect(matching(compare('month', '=', '1'))).toEqual(['01']);
  expect(await filters()).toEqual([]);
});

test('only what is safe is sent', async () => {
  const { matching, filters } = await tableOf('s string, n int, d date', []);
  const [plain, number, range] = [compare('s', '=', 'a'), compare('n', '<=', '-3'), compare('s', '>', 'a')];
  const many = { kind: 'in', column: 'n', values: Array.from({ length: 500 }, (_, index) => String(index)) };
  for (const [condition, sent] of [
    [and(plain, or(number, plain)), ['(s = "a" and (n <= -3 or s = "a"))']],
    [{ kind: 'in', column: 's', values: ['a', 'b'] }, ['(s = "a" or s = "b")']],
    [and(range, number, many, compare('d', '=', '2024-03-05')), ['n <= -3']],
    [or(range, number), []],
    [compare('s', '=', 'a" or s = "b'), []],
    [compare('n', '=', '1.5'), []],
  ]) {
    matching(condition);
    expect(await filters()).toEqual(sent);
  }
});

test('values that a name must escape come back as they were', async () => {
  const values = [['a/b=c'], ['50% + "x"'], ['10:00:00'], ['Zoë'], [DEFAULT_PARTITION]];
  const { catalog, table } = await tableOf('s string', values);
  expect(catalog.partitionValues(table)).toEqual(values);
  const found = catalog.partitionsWithValues(table, [...values, ['absent']]);
  expect(found.map((partition) => partition.values)).toEqual(values);
  expect(found[0].location).toBe('s3a://lake/t/s=a%2Fb%3Dc');
});

test('any condition gives exactly the partitions that meet it', async () => {
  const texts = ['a', 'B', 'a b', "it's", 'a"', 'x/y', '9', '10', DEFAULT_PARTITION];
  const numbers = ['-1', '01', '9', '10', DEFAULT_PARTITION];
  const partitions = texts.flatMap((text) => numbers.map((number) => [text, number]));
  const { matching } = await tableOf('s string, n int', partitions, {}, { 'batch.retrieve.max': '20' });
  const operators = fc.constantFrom('=', '=', '<>', '<', '<=', '>', '>=');
  const comparisons = (column, values) =>
    fc.tuple(operators, fc.constantFrom(...values)).map((parts) => compare(column, ...parts));
  const { condition: conditions } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 3 },
      comparisons('s', texts),
      comparisons('n', ['-1', '1', '9', '10']),
      fc.record({ kind: fc.constantFrom('and', 'or'), terms: fc.array(tie('condition'), { maxLength: 3 }) }),
    ),
  }));
  const meets = ({ kind, terms, column, operator, value }, row) => {
    if (terms) return terms[kind === 'and' ? 'every' : 'some']((term) => meets(term, row));
    const [own, bound] = column === 's' ? [row[0], value] : [Number(row[1]), Number(value)];
    return (
      (operator.includes('<') && own < bound) ||
      (operator.includes('=') && own === bound) ||
      (operator.includes('>') && own > bound)
    );
  };
  fc.assert(
    fc.property(conditions, (condition) => {
      expect(matching(condition)).toEqual(partitions.filter((row) => meets(condition, row)).map(String));
    }),
    { seed: 1, numRuns: 150 },
  );
});
