import { afterAll, expect, test } from 'vitest';
import { site } from '../server/harness';
import { hive, sparkSql } from './engines';
import { COLUMNS, expectSameRows, sourceTable } from './every-type';
import { python } from './python';

const here = site(afterAll);

// Avro's maps have only strings for keys, and Hive 2 keeps only milliseconds. So `source` is made to fit here.
const columns = COLUMNS.replace('map<int,', 'map<string,');
const text = sourceTable(here).replace(COLUMNS, columns).replace('table source', 'table unrounded');
const toMillis = (time) => `cast(substr(cast(${time} as string), 1, 23) as timestamp)`;
const source = `${text}create view source as select id, flag, tiny, small, whole, big, single, twice, money, wide, huge,
  words, short, padded, bytes, born, ${toMillis('seen')} as seen, list, pairs,
  if(record is null, record, named_struct('a', record.a, 't', ${toMillis('record.t')})) as record, deep from unrounded;\n`;

const table = (name) => `create external table ${name} (${columns}) stored as avro location '${here.path(name)}';\n`;
const fill = (name) => `insert into table ${name} select * from source;\n`;
const compressed = (codec) => `set hive.exec.compress.output=true;\nset avro.output.codec=${codec};\n`;
const print = (name) => `select '${name}' as origin, * from ${name};\n`;

async function hivelet(script, timeZone = 'UTC') {
  const run = here.start(['--temp', '-S', '--format', 'hive', '-e', source + script], { TZ: timeZone });
  const { stdout, stderr, status } = await run.ended;
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  return stdout;
}

// Spark comes without its own Avro source, so it goes through Hive's SerDe.
test.concurrent.for([
  ['Hive', 'America/New_York', 'snappy', hive],
  ['Spark', 'UTC', 'deflate', sparkSql],
])('%s reads our files in %s, and we read its', async ([name, timeZone, codec, engine]) => {
  const [ours, theirs] = ['ours', 'theirs'].map((whose) => `${whose}_${name.toLowerCase()}`);
  await hivelet(compressed(codec) + table(ours) + fill(ours), timeZone);
  const script = [source, table(ours), table(theirs), print('source'), print(ours), compressed(codec), fill(theirs)];
  expectSameRows(await engine(here, script.join(''), { timeZone }), ours);
  expectSameRows(await hivelet(table(theirs) + print('source') + print(theirs), timeZone), theirs);
});

test.concurrent('fastavro reads our file, and we read what it makes of that in each codec', async () => {
  const gregorian = 'set hive.avro.proleptic.gregorian=true;\nset hive.avro.proleptic.gregorian.default=true;\n';
  await hivelet(gregorian + compressed('snappy') + table('for_python') + fill('for_python'));
  const codecs = ['null', 'deflate', 'snappy', 'bzip2'];
  const seen = await python(
    here,
    `import os, decimal, fastavro
reader = fastavro.reader(open('for_python/' + os.listdir('for_python')[0], 'rb'))
rows = list(reader)
for codec in ${JSON.stringify(codecs)}:
  os.mkdir('in_' + codec)
  with open('in_' + codec + '/data', 'wb') as file:
    fastavro.writer(file, reader.writer_schema, rows, codec=codec, sync_interval=500)
print(rows[1]['big'], rows[1]['huge'], rows[1]['seen'], rows[6]['born'], rows[6]['seen'])`,
  );
  expect(seen.trim()).toBe(
    `-9223372036854775808 -${'9'.repeat(28)}.${'9'.repeat(10)} 1921-12-31 23:59:58.500000+00:00 0001-01-01 1500-03-01 12:00:00+00:00`,
  );
  const reads = codecs.map((codec) => table(`in_${codec}`) + print(`in_${codec}`));
  const printed = await hivelet(`${gregorian}set hivelet.piece.bytes=2000;\n${print('source')}${reads.join('')}`);
  for (const codec of codecs) expectSameRows(printed, `in_${codec}`);
});
