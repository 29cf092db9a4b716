import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CALLS } from '../../src/metastore/protocol';
import { catalogAt, failureOf, tableName } from './harness';
import { mockMetastore } from './mock';

const TABLES = { 'shop.orders': { columns: 'id int', location: '/data/orders' } };
const ORDERS = tableName('shop.orders');
const namesOf = async (server) => (await server.calls()).map(({ name }) => name);

async function stoppedServer() {
  const server = await mockMetastore({});
  await server.stop();
  return server.uri;
}

test('the client has no call that changes a metastore', () => {
  expect(Object.keys(CALLS).sort()).toEqual([
    'get_aggr_stats_for',
    'get_all_databases',
    'get_all_functions',
    'get_all_tables',
    'get_config_value',
    'get_database',
    'get_fields',
    'get_functions',
    'get_partition_names',
    'get_partitions_by_filter',
    'get_partitions_by_names',
    'get_table',
    'get_table_req',
    'get_table_statistics_req',
    'set_ugi',
  ]);
});

test('it connects at the first question, says who asks, and hangs up when closed', async () => {
  const server = await mockMetastore(TABLES);
  const catalog = catalogAt(server.uri);
  expect(await server.connections()).toBe(0);
  expect(catalog.databaseNames()).toEqual(['default', 'shop']);
  expect(catalog.tableNames('shop')).toEqual(['orders']);
  expect((await server.calls())[0]).toEqual({ name: 'set_ugi', parameters: { 1: 'ann', 2: [] } });
  expect(await server.connections()).toBe(1);
  catalog.close();
  await vi.waitFor(async () => expect(await server.connections()).toBe(0), 30_000);
});

test.each([
  [2.1, ['get_table_req', 'get_table', 'get_table']],
  [3, ['get_table_req', 'get_table_req']],
  [4, ['get_table_req', 'get_table_req']],
])('a server of Hive %s describes a table, and says when there is none', async (version, calls) => {
  const server = await mockMetastore(TABLES, { version });
  const catalog = catalogAt(server.uri, { 'execute.setugi': 'false' });
  expect(catalog.table(ORDERS).table.location).toBe('/data/orders');
  expect(catalog.table(tableName('shop.none'))).toBeUndefined();
  expect(await namesOf(server)).toEqual(calls);
});

test('the next address is tried when one is down, and when one goes down later', async () => {
  const [first, second] = [await mockMetastore(TABLES), await mockMetastore(TABLES)];
  const catalog = catalogAt(`${await stoppedServer()}, ${first.uri},${second.uri}`);
  expect(catalog.table(ORDERS)).toBeDefined();
  expect(await namesOf(second)).toEqual([]);
  await first.stop();
  expect(catalog.table(ORDERS)).toBeDefined();
  expect(await namesOf(second)).toEqual(['set_ugi', 'get_table_req']);
});

test('a server that accepts and then says nothing is passed over', async () => {
  const silent = await mockMetastore({}, { faults: { set_ugi: Array(50).fill('hang') } });
  const sound = await mockMetastore(TABLES);
  const settings = { 'client.connection.timeout': '300ms', 'connect.retries': '50' };
  expect(catalogAt(`${silent.uri},${sound.uri}`, settings).table(ORDERS)).toBeDefined();
});

test('when every address is down, each is named with its reason', async () => {
  const uris = [await stoppedServer(), await stoppedServer()];
  const { kind, message } = failureOf(() => catalogAt(uris.join()).databaseNames());
  expect(kind).toBe('io');
  for (const uri of uris) expect(message).toContain(`${uri} (connect ECONNREFUSED`);
});

test.each([
  ['drop', /closed|ECONNRESET/],
  ['truncate', /the connection was closed/],
  ['garble', /not Thrift/],
])('after a %s a call is made once more, and a second one is reported', async (fault, reason) => {
  const server = await mockMetastore(TABLES, { faults: { get_table_req: [fault, fault, fault] } });
  const catalog = catalogAt(server.uri);
  const { message } = failureOf(() => catalog.table(ORDERS));
  expect(message).toContain(`the metastore at ${server.uri} failed during get_table_req`);
  expect(message).toMatch(reason);
  expect(catalog.table(ORDERS)).toBeDefined();
});

test('a connection that was closed while idle is opened again', async () => {
  const server = await mockMetastore(TABLES);
  const catalog = catalogAt(server.uri);
  catalog.databaseNames();
  await server.hangUp();
  expect(catalog.table(ORDERS)).toBeDefined();
});

test('a reply that does not come ends in a time-out that names its setting', async () => {
  const server = await mockMetastore(TABLES, { faults: { get_all_databases: ['hang'] } });
  const settings = { 'client.socket.timeout': '50ms', 'failure.retries': '0', 'execute.setugi': 'false' };
  const catalog = catalogAt(server.uri, { ...settings, 'client.connection.timeout': '30s' });
  expect(failureOf(() => catalog.databaseNames())).toEqual({
    kind: 'io',
    message: `the metastore at ${server.uri} failed during get_all_databases: it did not answer within 0.05 s`,
    hint: 'hive.metastore.client.socket.timeout sets how long to wait',
  });
});

test("a server's exception is given without its stack, and is not taken for a missing table", async () => {
  const denial = 'java.security.AccessControlException: Permission denied: user=ann';
  const server = await mockMetastore(TABLES, { refusals: { get_table_req: `${denial}\n\tat org.apache` } });
  expect(failureOf(() => catalogAt(server.uri).table(ORDERS))).toMatchObject({
    kind: 'permission',
    message: `the metastore could not describe shop.orders: ${denial}`,
  });
});

test('the framed transport is used when it is set, and suggested when it is not', async () => {
  const server = await mockMetastore(TABLES, { framed: true });
  expect(catalogAt(server.uri, { 'thrift.framed.transport.enabled': 'true' }).table(ORDERS)).toBeDefined();
  expect(failureOf(() => catalogAt(server.uri).table(ORDERS)).hint).toContain('thrift.framed.transport.enabled');
});

test('TLS needs a certificate that is trusted', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hivelet-metastore-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const subject = ['-subj', '/CN=metastore', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key.pem'];
  execFileSync('openssl', ['req', '-x509', ...newKey, ...subject, '-out', 'cert.pem'], {
    cwd: folder,
    stdio: 'ignore',
  });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(folder, name), 'utf8'));
  const { uri } = await mockMetastore(TABLES, { tls: { key, cert } });
  const trusting = (name) => catalogAt(uri, { 'use.SSL': 'true', 'truststore.path': join(folder, name) });
  expect(trusting('cert.pem').table(ORDERS)).toBeDefined();
  expect(failureOf(() => trusting('key.pem').table(ORDERS)).message).toContain('holds no certificate in PEM');
  expect(failureOf(() => catalogAt(uri, { 'use.SSL': 'true' }).table(ORDERS)).message).toMatch(/self.signed/);
});
