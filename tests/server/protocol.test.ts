import hive from 'hive-driver';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, ENDLESS, numbers, type Server, site, types } from './harness';

const { TOperationState: State, TStatusCode: Code, TTypeId } = types;
const here = site(afterAll);
let server: Server;
beforeAll(async () => {
  server = await here.serve();
});
afterAll(() => expect(server.log()).not.toContain('internal error'));

test.each(['plain', 'noSasl', 'http'])("hive-driver's own API runs a query over %s", async (over) => {
  const { driver } = await connect(server, { over });
  const utils = new hive.HiveUtils(types);
  const session = await driver.openSession({ client_protocol: 9, username: 'ann' });
  const operation = await session.executeStatement(`select i, current_user() as u from ${numbers(250)}`, {
    runAsync: true,
  });
  await utils.waitUntilReady(operation, false);
  await utils.fetchAll(operation);
  expect(utils.getResult(operation).getValue()).toEqual(Array.from({ length: 250 }, (_, i) => ({ i, u: 'ann' })));
  await operation.close();
  await session.close();
});

test('every type arrives as Hive sends it', async () => {
  const client = await connect(server);
  const cases = [
    ['true', 'BOOLEAN', true],
    ['-1Y', 'TINYINT', -1],
    ['2S', 'SMALLINT', 2],
    ['-9223372036854775807L', 'BIGINT', -9223372036854775807n],
    ['cast(0.1 as float)', 'FLOAT', 0.1],
    ['cast(1.5 as decimal(30,2))', 'DECIMAL', '1.50'],
    ["'ünï'", 'STRING', 'ünï'],
    ["cast('a' as char(3))", 'CHAR', 'a  '],
    ["unhex('00ff')", 'BINARY', Buffer.of(0, 255)],
    ["date '2024-02-29'", 'DATE', '2024-02-29'],
    ["timestamp '2024-02-29 01:02:03.000000004'", 'TIMESTAMP', '2024-02-29 01:02:03.000000004'],
    ["map('k', array(1, null))", 'MAP', '{"k":[1,null]}'],
    ['cast(null as int)', 'INT', null],
    ['null', 'NULL', null],
  ];
  const operation = await client.start(`select ${cases.map(([sql]) => sql)}`);
  const { schema } = await client.call('GetResultSetMetadata', operation);
  const entries = schema.columns.map((column) => column.typeDesc.types[0].primitiveEntry);
  expect(entries.map(({ type }) => type)).toEqual(cases.map(([, type]) => TTypeId[`${type}_TYPE`]));
  expect(entries[5].typeQualifiers.qualifiers).toMatchObject({ precision: { i32Value: 30 }, scale: { i32Value: 2 } });
  expect(await client.read(operation)).toEqual([cases.map(([, , value]) => value)]);
});

describe("PyHive's expectations", () => {
  const asPyHive = () =>
    connect(server, { open: { client_protocol: types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6 } });

  test('V6 is answered with V6, and a back-quoted USE with plain success', async () => {
    const client = await asPyHive();
    expect(client.opened.serverProtocolVersion).toBe(types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6);
    const { status, operationHandle } = await client.call('ExecuteStatement', { statement: 'USE `default`' });
    expect([status.statusCode, operationHandle.hasResultSet]).toEqual([Code.SUCCESS_STATUS, false]);
  });

  test('pages are columnar, only the last is empty, and it has its columns', async () => {
    const client = await asPyHive();
    const operation = await client.start(`select i, s from ${numbers(10_000)} where i in (0, 1, 5000, 9999)`, {
      runAsync: false,
    });
    expect(operation.operationHandle.hasResultSet).toBe(true);
    for (const expected of [[0, 1], [5000, 9999], [], []]) {
      const { status, results } = await client.call('FetchResults', { ...operation, orientation: 0, maxRows: 2 });
      expect([status.statusCode, results.rows, results.columns.length]).toEqual([Code.SUCCESS_STATUS, [], 2]);
      expect(results.columns[0].i32Val.values).toEqual(expected);
    }
  });

  test('the handle of a statement that still runs says whether it will have rows', async () => {
    const client = await asPyHive();
    const hasRows = async (sql) => (await client.start(sql)).operationHandle.hasResultSet;
    expect([await hasRows('show tables'), await hasRows('set x'), await hasRows('set x=1')]).toEqual([
      true,
      true,
      false,
    ]);
  });
});

test('errors carry a message and a SQLSTATE', async () => {
  const client = await connect(server);
  await expect(client.start('select 1 +')).rejects.toThrow(/^42000: <statement>:1:/);
  await expect(client.start('select 1; select 2')).rejects.toThrow('exactly one statement');
  const operation = await client.start('select * from nope');
  const failure = { sqlState: '42S02', errorMessage: expect.stringContaining('nope') };
  expect(await client.finish(operation)).toMatchObject({ operationState: State.ERROR_STATE, ...failure });
  await expect(client.page(operation)).rejects.toThrow('nope');
  await expect(connect(server, { open: { client_protocol: 2 } })).rejects.toThrow('older than V6');
  await expect(connect(server, { open: { configuration: { 'use:database': 'nope' } } })).rejects.toThrow('nope');
});

test("the common errors have Hive's codes, states and words", async () => {
  const client = await connect(server);
  for (const sql of [
    'create database e',
    'create table e.t (a int, b int) partitioned by (p int)',
    'alter table e.t add partition (p = 1)',
  ]) {
    await client.query(sql);
  }
  // The codes, states and words are those of Hive 2.3.9's Driver.
  for (const [statement, errorCode, sqlState, words] of [
    ['describe nope', 10001, '42S02', 'SemanticException [Error 10001]: Table not found nope'],
    ['describe e.nope', 10001, '42S02', 'Table not found e.nope'],
    ['describe `default`.`Nope`', 10001, '42S02', 'Table not found default.Nope'],
    ['select t.z from e.t', 10002, '42000', "Invalid column reference 'z'"],
    ['select z from e.t', 10004, '42000', "Invalid table alias or column reference 'z'"],
    ['select z.a from e.t', 10004, '42000', "Invalid table alias or column reference 'z'"],
    ['describe e.t partition (p = 2)', 10006, '42000', 'Partition not found {p=2}'],
    ['select nofn(1)', 10011, '42000', 'Invalid function nofn'],
    ['select upper(1, 2)', 10015, '21000', 'Arguments length mismatch'],
    ['select a from e.t group by b', 10025, '42000', "Expression not in GROUP BY key 'a'"],
    ['create table dup (a int, a int)', 10036, '42000', 'Duplicate column name: a'],
    ['insert into e.t partition (p = 1) select 1', 10044, '42000', 'Cannot insert into target table'],
    ['use nodb', 10072, '42000', 'Database does not exist: nodb'],
    ['select * from e.t where count(*) > 1', 10128, '42000', "Not yet supported place for UDAF 'count'"],
    ['create table e.t (a int)', 1, '08S01', 'AlreadyExistsException(message:Table t already exists)'],
    ['alter table e.t add partition (p = 1)', 1, '08S01', 'AlreadyExistsException(message:Partition already exists'],
    ['create database e', 1, '08S01', 'Database e already exists'],
    ['drop database e', 1, '08S01', 'InvalidOperationException(message:Database e is not empty'],
    ['select a from e.t x join e.t y', 40000, '42000', ''],
    ['select 1 +', 40000, '42000', ''],
  ]) {
    const { status } = await client.call('ExecuteStatement', { statement });
    expect.soft(status, statement).toMatchObject({ errorCode, sqlState, errorMessage: expect.stringContaining(words) });
  }
});

test("a call that does not exist gets Thrift's UNKNOWN_METHOD", async () => {
  const name = Buffer.from('GetLog').toString('hex');
  const body = Buffer.from(`8001000100000006${name}0000000700`, 'hex');
  const response = await fetch(`http://127.0.0.1:${server.port}/`, { method: 'POST', body });
  // It is an exception, with the call's name and number, whose second field is the integer 1.
  const exception = new RegExp(`^8001000300000006${name}00000007.*0800020000000100$`);
  expect(Buffer.from(await response.arrayBuffer()).toString('hex')).toMatch(exception);
});

test('a result that breaks off stays an error, and cannot be rewound', async () => {
  const client = await connect(server);
  const operation = await client.start(`select assert_true(i < 5000) from ${numbers(9000)}`);
  here.write('data/late.csv', `i\n${'1\n'.repeat(20_000)}2\n`);
  const late = await client.start("select assert_true(i < 2) from 'data/late.csv'");
  expect(await client.page(late, 10)).toHaveLength(10);
  const again = await client.call('FetchResults', { ...late, orientation: 4, maxRows: 1 });
  expect(again.status.errorMessage).toContain('only once');
  for (const each of [operation, late, late]) await expect(client.page(each, 100_000)).rejects.toThrow(/assert/i);
});

test('a running statement blocks nobody, and can be cancelled or time out', async () => {
  const [busy, other] = [await connect(server), await connect(server)];
  const operation = await busy.start(ENDLESS);
  expect(await other.query('select 1')).toEqual([[1]]);
  expect((await busy.call('GetOperationStatus', operation)).operationState).toBe(State.RUNNING_STATE);
  await busy.call('CancelOperation', operation);
  expect((await busy.finish(operation)).operationState).toBe(State.CANCELED_STATE);
  await expect(busy.page(operation)).rejects.toThrow('HY008');
  await expect(busy.query(ENDLESS, { queryTimeout: 1 })).rejects.toThrow('timeout of 1 s');
});

test('settings, database and temporary tables belong to one session', async () => {
  const one = await connect(server, { open: { configuration: { 'set:hivevar:v': '7', 'set:hiveconf:c': '8' } } });
  const two = await connect(server);
  for (const sql of ['create database mine', 'use mine', 'create temporary table t as select 1 as x'])
    await one.query(sql);
  expect(await one.query('select x, ${v}, ${hiveconf:c}, current_database() from t')).toEqual([[1, 7, 8, 'mine']]);
  expect(await two.query('select current_database()')).toEqual([['default']]);
  expect(await two.query('set c')).toEqual([['c is undefined']]);
  await expect(two.query('select * from mine.t')).rejects.toThrow('42S02');
  const sorted = 'select explode(array(1, null)) as x order by x';
  expect(await two.query(sorted, { confOverlay: { 'hive.default.nulls.last': 'true' } })).toEqual([[1], [null]]);
  expect(await two.query(sorted)).toEqual([[null], [1]]);
});

test('notices are in the log of their statement', async () => {
  const client = await connect(server);
  const operation = await client.start('add file data/absent.py', { runAsync: false });
  const { results } = await client.call('FetchResults', { ...operation, orientation: 0, maxRows: 9, fetchType: 1 });
  expect(results.columns[0].stringVal.values).toEqual([expect.stringContaining('absent.py')]);
});

test('the metadata calls', async () => {
  const client = await connect(server);
  for (const sql of [
    'create database meta',
    "create table meta.a_b (id int not null, price decimal(9,2), constraint pk primary key (id) disable novalidate) comment 'hi' partitioned by (ds string)",
    'create table meta.axb (a int, constraint fk foreign key (a) references meta.a_b (id) disable novalidate)',
    'create view meta.v as select 1 as x',
  ]) {
    await client.query(sql);
  }
  const list = async (name, search, ...columns) =>
    (await client.list(name, search)).map((row) => columns.map((at) => row[at]).join());
  const schemaName = 'meta';
  expect(await client.list('GetCatalogs')).toEqual([]);
  expect(await list('GetSchemas', { schemaName: 'M%A' }, 0)).toEqual(['meta']);
  expect(await list('GetTables', { schemaName, tableName: 'a_b' }, 2, 3, 4)).toEqual(['a_b,TABLE,hi', 'axb,TABLE,']);
  expect(await list('GetTables', { schemaName, tableTypes: ['VIEW'] }, 2)).toEqual(['v']);
  for (const [tableName, names] of [
    ['.*', ['a_b', 'axb', 'v']],
    ['a.*', ['a_b', 'axb']],
    ['nope*|ax.|v', ['axb', 'v']],
    ['a\\.b', []],
  ]) {
    expect(await list('GetTables', { schemaName: 'me.*', tableName }, 2), tableName).toEqual(names);
  }
  expect(await list('GetTableTypes', {}, 0)).toEqual(['TABLE', 'VIEW']);
  expect(await list('GetColumns', { schemaName, tableName: 'a\\_b' }, 3, 4, 5, 6, 16, 17)).toEqual([
    'id,4,INT,10,1,NO',
    'price,3,DECIMAL(9,2),9,2,YES',
    'ds,12,STRING,2147483647,3,YES',
  ]);
  expect(await list('GetFunctions', { functionName: 'conca%' }, 2)).toEqual(['concat', 'concat_ws']);
  expect(await list('GetTypeInfo', {}, 0, 1)).toContain('BIGINT,-5');
  expect(await list('GetPrimaryKeys', { schemaName, tableName: 'a_b' }, 3, 5)).toEqual(['id,pk']);
  expect(await list('GetCrossReference', { parentTableName: 'a_b' }, 1, 3, 6, 7)).toEqual(['meta,id,axb,a']);
  const { infoValue } = await client.call('GetInfo', { infoType: types.TGetInfoType.CLI_DBMS_NAME });
  expect(infoValue.stringValue).toBe('Apache Hive');
});
