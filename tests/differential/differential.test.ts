// Generated queries must give the same rows however they are run. docs/testing.md lists the environment variables.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Queries, type Query } from './queries';
import { Random } from './random';
import { COLUMNS, ROWS, Values } from './tables';

const {
  HIVELET_SEED = '1',
  HIVELET_SEEDS = '1',
  HIVELET_QUERIES = '60',
  HIVELET_REFERENCE,
  HIVELET_KEEP,
} = process.env;

interface Way {
  readonly program?: string;
  readonly threads?: number;
  /** The tables are first copied to this format, whose reader gives dictionaries and lazy columns. */
  readonly storedAs?: string;
  readonly settings?: Record<string, unknown>;
}

const SMALL_PIECES = { 'hivelet.piece.bytes': 1500 };
const ways: Record<string, Way> = {
  'forced spill': { settings: { 'hivelet.spill.force': true } },
  'three threads': { threads: 3, settings: SMALL_PIECES },
  'rules off': { settings: { 'hivelet.optimize': false, 'hive.fetch.task.conversion': 'none' } },
  'common joins': {
    settings: { 'hive.auto.convert.join': false, 'hive.join.cache.size': 5, 'hive.join.emit.interval': 3 },
  },
  'tiny batches': { settings: { 'hivelet.batch.rows': 3, ...SMALL_PIECES } },
  Parquet: { storedAs: 'parquet' },
  ORC: { storedAs: 'orc' },
  ...(HIVELET_REFERENCE && { 'another build': { program: HIVELET_REFERENCE } }),
};

const END_OF_ROWS = 'end of rows';
const WORKERS_TAKE_PART = { sql: 'select max(on_a_worker(id)) from large', isOrdered: false };

function writeTables(folder: string, values: Values): void {
  const columns = COLUMNS.map(({ name, type }) => `${name} ${type}`).join(', ');
  const definitions = Object.entries(ROWS).map(([name, rows]) => {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'rows.txt'), values.file(rows));
    return `create external table ${name} (${columns}) location '${join(folder, name)}';\n`;
  });
  writeFileSync(join(folder, 'tables.hql'), definitions.join(''));
}

/** A temporary table hides the table whose name it has. */
const copiesAs = (format: string): string[] =>
  Object.keys(ROWS).map((name) => `create temporary table ${name} stored as ${format} as select * from ${name};\n`);

/** Runs the queries as one script, and starts again after any that fails. */
function answers(folder: string, queries: readonly Query[], way: Way): { rows?: string[]; failure?: string }[] {
  if (queries.length === 0) return [];
  const { program = 'bin/hivelet', threads = 1, settings = {}, storedAs } = way;
  const statements = queries.map(({ sql }) => `${sql};\nselect '${END_OF_ROWS}';\n`);
  writeFileSync(join(folder, 'queries.hql'), [...(storedAs ? copiesAs(storedAs) : []), ...statements].join(''));
  const options = [
    ...['--temp', '-S', '--format', 'hive', '--threads', `${threads}`, '-i', 'tables.hql', '-f', 'queries.hql'],
    ...['--plugin', resolve('tests/differential/threads.mjs')],
    ...Object.entries(settings).flatMap(([name, value]) => ['--hiveconf', `${name}=${value}`]),
  ];
  const run = spawnSync(resolve(program), options, {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    timeout: 300_000,
  });
  if (run.error) throw run.error;
  const results = run.stdout.split(`${END_OF_ROWS}\n`).slice(0, -1);
  const done = results.map((text, index) => {
    const rows = text.split('\n').slice(0, -1);
    return { rows: queries[index].isOrdered ? rows : rows.sort() };
  });
  if (done.length === queries.length) return done;
  const failure = run.stderr || `ended by ${run.signal ?? run.status}`;
  return [...done, { failure }, ...answers(folder, queries.slice(done.length + 1), way)];
}

const seeds = Array.from({ length: Number(HIVELET_SEEDS) }, (_, index) => Number(HIVELET_SEED) + index);

describe.each(seeds)('seed %i', { timeout: 600_000 }, (seed) => {
  let folder: string;
  let queries: Query[];
  let plain: ReturnType<typeof answers>;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), `hivelet-seed-${seed}-`));
    const random = new Random(`${seed}`);
    const values = new Values(random);
    writeTables(folder, values);
    const generator = new Queries(random, values);
    queries = Array.from({ length: Number(HIVELET_QUERIES) }, () => generator.next());
    plain = answers(folder, queries, {});
  }, 600_000);
  afterAll(() => HIVELET_KEEP || rmSync(folder, { recursive: true }));

  const about = (index) => `in ${folder}, after tables.hql:\n${queries[index].sql}\n`;

  test('every query runs, and most give rows', () => {
    for (const [index, { failure }] of plain.entries()) expect.soft(failure, about(index)).toBeUndefined();
    expect(plain.filter(({ rows }) => rows?.length > 0).length).toBeGreaterThan(queries.length / 2);
  });

  test.each(Object.entries(ways))('%s', (_, way) => {
    const found = answers(folder, way.threads ? [WORKERS_TAKE_PART, ...queries] : queries, way);
    if (way.threads) expect(found.shift()).toEqual({ rows: ['true'] });
    for (const [index, answer] of found.entries()) {
      if (plain[index].rows) expect.soft(answer, about(index)).toEqual(plain[index]);
    }
  });
});
