import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { HiveletError, open } from '../../src';

async function opened(options) {
  const session = await open(options);
  onTestFinished(() => session.close());
  return session;
}

const rowsOf = async (session, sql) => (await session.query(sql)).toArray();
const piped = (text) => Readable.from([Buffer.from(text)]);
const lateText = `code\n${'1\n'.repeat(1_000_000)}A-17\n`;

test('values are typed by their column, and exact', async () => {
  const session = await opened();
  const rows = await session.query(`select 1 as i, 9007199254740993 as b, 2L as small, 1.50BD * 1.1BD as d, 0.5D as f,
    date '2024-03-05' as day, timestamp '2024-03-05 01:02:03.000000004' as at, null as nothing,
    array(1L) as a, map('k', true) as m, named_struct('x', 'y') as s, cast('a' as binary) as bytes`);
  expect(rows.columns.slice(0, 2)).toEqual([
    { name: 'i', type: 'int' },
    { name: 'b', type: 'bigint' },
  ]);
  expect(await rows.toArray()).toEqual([
    {
      ...{ i: 1, b: 9007199254740993n, small: 2n, d: '1.65', f: 0.5 },
      ...{ day: '2024-03-05', at: '2024-03-05 01:02:03.000000004', nothing: null },
      ...{ a: [1n], m: new Map([['k', true]]), s: { x: 'y' }, bytes: Uint8Array.of(97) },
    },
  ]);
});

test('no column is lost to its name', async () => {
  const [row] = await rowsOf(await opened(), 'select 1 as id, 2 as id, 3 as id_2, 4 as `__proto__`');
  expect(Object.entries(row).join(' ')).toBe('id,1 id_3,2 id_2,3 __proto__,4');
});

test('scripts, variables, bare tables and commands', async () => {
  const session = await opened({ cwd: 'fixtures/school', tables: { s: 'student.csv' }, variables: { id: '2' } });
  await session.run('create table t as select * from s; set a=b');
  expect(await rowsOf(session, 'select name from t where id = ${id}')).toEqual([{ name: 'Bao' }]);
  expect(await rowsOf(session, 'set a')).toEqual([{ set: 'a=b' }]);
  expect(await rowsOf(session, 'drop table t')).toEqual([]);
  await expect(session.query('select 1; select 2')).rejects.toThrow('one statement');
});

test('errors have a kind and a position', async () => {
  const error = await (await opened()).run('select 1;\nselect nope').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HiveletError);
  expect(error).toMatchObject({ kind: 'semantic', details: { position: { line: 2, column: 8 } } });
});

test('hooks hear of each statement that succeeds', async () => {
  const heard = [];
  const session = await opened({ hooks: [({ line, sql }) => void heard.push([line, sql])], variables: { n: '1' } });
  await session.run('set a=b;\ncreate table t (n int);\nselect ${n};\nselect nope').catch(() => undefined);
  expect(heard).toEqual([
    [2, 'create table t (n int)'],
    [3, 'select 1'],
  ]);
});

test('a cancelled statement leaves the session usable', async () => {
  const session = await opened();
  await session.run("create table t as select pos as n from (select posexplode(split(space(5000), ' '))) s");
  const endless = 'select count(*) from t a, t b, t c where a.n + b.n + c.n < 0';
  await expect(session.query(endless, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    kind: 'cancelled',
  });
  expect(await rowsOf(session, 'select count(*) as n from t')).toEqual([{ n: 5001n }]);
});

test('a staged plan settles its types before it names them', async () => {
  const rows = await (await opened({ stdin: piped(lateText) })).query('select max(code) as top from stdin');
  expect([rows.columns, await rows.toArray()]).toEqual([[{ name: 'top', type: 'string' }], [{ top: 'A-17' }]]);
});

test('a fetch task keeps the type that it promised, or fails', async () => {
  const rows = await (await opened({ stdin: piped(lateText) })).query('select code from stdin');
  expect(rows.columns).toEqual([{ name: 'code', type: 'bigint' }]);
  await expect(rows.toArray()).rejects.toMatchObject({ details: { hint: expect.stringContaining('--types') } });
});

test('a closed session refuses statements', async () => {
  const session = await open();
  await session.close();
  await expect(session.run('select 1')).rejects.toThrow('closed');
});

test('rows that are gone are an error, never an empty or a short result', async () => {
  const session = await opened();
  const sql = 'select explode(array(1, 2, 3)) as n';
  const read = await session.query(sql);
  await read.toArray();
  await expect(read.toArray()).rejects.toThrow('read or closed already');

  const unread = await session.query(sql);
  const begun = (await session.query(sql))[Symbol.asyncIterator]();
  await begun.next();
  await session.close();
  await expect(unread.toArray()).rejects.toThrow('read or closed already');
  await expect(begun.next()).rejects.toMatchObject({ kind: 'cancelled' });
});

test.each(['', 'n\n1\n'])('closing cancels a statement that has read %j and waits for more', async (input) => {
  const stdin = new Readable({ read: () => undefined });
  stdin.push(input);
  const session = await open({ stdin });
  const outcome = session.query('select count(*) from stdin').catch((error) => error.kind);
  await session.close();
  expect(await outcome).toBe('cancelled');
});
