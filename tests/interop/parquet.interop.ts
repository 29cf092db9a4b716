import { afterAll, describe, expect, test } from 'vitest';
import { site } from '../server/harness';
import { hive, sparkSql } from './engines';
import { expectSameRows, print, ROWS, rowsOf, sourceTable, tableAt } from './every-type';
import { python } from './python';

const here = site(afterAll);
const source = sourceTable(here);
const table = (name, storage = 'stored as parquet') => tableAt(name, storage, here.path(name));
const fill = (name, without = []) => `insert into table ${name} ${rowsOf('source', without)};\n`;

async function hivelet(script, timeZone = 'UTC') {
  const { stdout, stderr, status } = await here.start(['--temp', '-S', '--format', 'hive', '-e', source + script], {
    TZ: timeZone,
  }).ended;
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  return stdout;
}

describe.each([
  ['UTC', 'utc', 'gzip'],
  ['America/New_York', 'new_york', 'snappy'],
])('in %s', (timeZone, suffix, codec) => {
  /** Has an engine print a table that hivelet wrote, and then hivelet print one that the engine wrote. */
  async function exchange(engine, { storage, settings = '', unread, unwritten }) {
    const [ours, theirs] = ['ours', 'theirs'].map((whose) => `${whose}_${engine.name.toLowerCase()}_${suffix}`);
    await hivelet(`set parquet.compression=${codec};\n${table(ours)}${fill(ours)}`, timeZone);
    const script = [
      settings,
      source,
      table(ours, storage),
      table(theirs, storage),
      fill(theirs, unwritten),
      print('source'),
      print(ours),
    ];
    expectSameRows(await engine(here, script.join(''), { timeZone }), ours, unread);
    expectSameRows(await hivelet(table(theirs) + print('source') + print(theirs), timeZone), theirs, unwritten);
  }

  // Hive 2 has no Gregorian calendar before 1582, and neither writes nor reads an empty array or map in Parquet.
  test.concurrent('Hive', () =>
    exchange(hive, {
      unread: [ROWS.beforeGregorianCalendar, ROWS.emptyCollections],
      unwritten: [ROWS.emptyCollections],
    }));

  test.concurrent('Spark', () => {
    const modes = ['datetime', 'int96'].flatMap((kind) => [`${kind}RebaseModeInRead`, `${kind}RebaseModeInWrite`]);
    const settings = modes.map((mode) => `set spark.sql.parquet.${mode}=CORRECTED;\n`).join('');
    // Before zones had standard times, Spark goes by the sun, and Hive and hivelet by today's standard time.
    const shifted = timeZone === 'UTC' ? [] : [ROWS.beforeGregorianCalendar];
    return exchange(sparkSql, {
      storage: 'using parquet',
      settings,
      unread: shifted,
      unwritten: [ROWS.nanoseconds, ...shifted],
    });
  });
});

test('pyarrow reads our file, and we read what it makes of that in each of its encodings and codecs', async () => {
  await hivelet(table('for_arrow') + fill('for_arrow', [ROWS.nanoseconds]));
  const names = await python(
    here,
    `import os, pyarrow.parquet as pq
rows = pq.ParquetFile('for_arrow/' + os.listdir('for_arrow')[0], coerce_int96_timestamp_unit='us', page_checksum_verification=True).read()
plain = dict(use_dictionary=False, data_page_size=100, write_batch_size=30)
encoded = lambda encoding, names: {name: encoding for name in names.split()}
variants = dict(
  defaults={},
  indexed=dict(compression='zstd', data_page_version='2.0', write_page_index=True, write_page_checksum=True, row_group_size=100),
  overflowing=dict(compression='brotli', dictionary_pagesize_limit=200, write_batch_size=20, store_decimal_as_integer=True),
  old=dict(compression='gzip', version='1.0', use_compliant_nested_type=False, use_deprecated_int96_timestamps=True, **plain),
  deltas=dict(compression='lz4', data_page_version='2.0', **plain, column_encoding={
    **encoded('DELTA_BINARY_PACKED', 'id whole big born seen list.list.element'),
    **encoded('DELTA_BYTE_ARRAY', 'words huge'), **encoded('DELTA_LENGTH_BYTE_ARRAY', 'bytes short')}),
  streams=dict(compression='none', **plain, column_encoding=encoded('BYTE_STREAM_SPLIT', 'single twice whole big wide')))
for name, options in variants.items():
  os.mkdir(name)
  pq.write_table(rows, name + '/data', **options)
  print(name)`,
  );
  const variants = names.trim().split('\n');
  expect(variants).toHaveLength(6);
  const printed = await hivelet(print('source') + variants.map((name) => table(name) + print(name)).join(''));
  for (const name of variants) expectSameRows(printed, name, [ROWS.nanoseconds]);
});
