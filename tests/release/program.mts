// A program written for the library of commit b599a6a, which uses its every export and option. It must never need a change.
import { Readable } from 'node:stream';
import { inspect } from 'node:util';
import {
  type Cell,
  type Column,
  type ErrorKind,
  type Hivelet,
  HiveletError,
  type Hook,
  type OpenOptions,
  open,
  type Position,
  type QueryOptions,
  type Row,
  type Rows,
  type StatementRecord,
} from 'hivelet';

const show = (value: unknown): void =>
  console.log(inspect(value, { depth: null, breakLength: Infinity, compact: true }));

const hook: Hook = ({ file, line, sql, user, inputs, outputs, predicates }: StatementRecord) => {
  if (outputs.length > 0) show({ file, line, sql, user: typeof user, inputs, outputs, predicates });
};

const options: OpenOptions = {
  warehouse: 'warehouse',
  database: 'shop',
  cwd: '.',
  settings: { 'hive.auto.convert.join': 'false' },
  variables: { least: '2' },
  tables: { prices: 'prices.csv' },
  mounts: { 'hdfs://prod': '.' },
  read: {
    delimiter: ';',
    header: true,
    skipRows: 1,
    types: { price: 'decimal(5,2)' },
    nullText: '-',
    dateFormat: 'dd.MM.yyyy',
    encoding: 'utf-8',
    strict: false,
  },
  stdin: Readable.from([Buffer.from('a title\nname;n\npiped;1\n')]),
  memory: 2 ** 26,
  threads: 2,
  spillDirectory: '.',
  plugins: ['plugin.mjs'],
  hooks: [hook],
  onNotice: (message: string) => show({ notice: message }),
};
const session: Hivelet = await open(options);

async function print(sql: string, how?: QueryOptions): Promise<void> {
  try {
    const rows: Row[] = await (await session.query(sql, how)).toArray();
    show(rows);
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    const kind: ErrorKind = error.kind;
    const position: Position | undefined = error.details.position;
    show([error.name, kind, position?.file, position?.line, position?.column, error.details.hint]);
  }
}

const typed: Rows<Record<string, Cell>> = await session.query('select * from default.orc_types where i = 1');
show(typed.columns.map(({ name, type }: Column) => `${name} ${type}`));
for await (const row of typed) show({ ...row, bin: [...(row.bin as Uint8Array)] });
await (await session.query('select * from sales')).close();

await print('select * from prices');
await print("select count(*) as n, count(*) as n from 'hdfs://prod/prices.csv'");
await print('select * from stdin');
await print('select twice(id) as n from sales where id >= ${least} order by n');
await print("select longest(letter) as n, count(*) as letters from (select letters('abc') as letter) t");
await print("select '${unset}' as text");
await print('select * from salse');
await print('select 1', { signal: AbortSignal.abort() });
await session.run('create table copy (id int); insert into copy select id from sales where id > 2');
await session.runFile('script.hql');
await print('select id from copy order by id');
await session.close();
