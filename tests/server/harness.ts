import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import hive from 'hive-driver';
import { onTestFinished } from 'vitest';

export const { TCLIService, TCLIService_types: types } = hive.thrift;
export const isRoot = process.getuid() === 0;
/** Somebody whom a server that we start can impersonate. */
export const osUser = isRoot ? 'nobody' : userInfo().username;
export const DO_AS = ['--hiveconf', 'hive.server2.enable.doAs=true'];

export type Server = Awaited<ReturnType<ReturnType<typeof site>['serve']>>;
export type Client = Awaited<ReturnType<typeof connect>>;

/** A throw-away folder that every user can use, with `data`, `scratch` and `warehouse` in it. */
export function site(cleanUp = onTestFinished) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hivelet-server-')));
  const path = (...names) => join(root, ...names);
  const children = [];
  cleanUp(async () => {
    await Promise.all(children.map(stop));
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  chmodSync(root, 0o755);
  for (const folder of ['data', 'scratch', 'warehouse']) {
    mkdirSync(path(folder));
    chmodSync(path(folder), 0o777);
  }
  // A copy, since other users may be unable to read the project's folder.
  for (const part of ['bin', 'dist', 'package.json']) cpSync(part, path('app', part), { recursive: true });
  symlinkSync(resolve('node_modules'), path('app/node_modules'));

  function launch(command, args, env = {}) {
    const child = spawn(command, args, { cwd: root, env: { ...process.env, TMPDIR: path('scratch'), ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    children.push(child);
    return { child, output, ended: once(child, 'close').then(([status]) => ({ ...output, status })) };
  }
  const executable = path('app/bin/hivelet');
  const start = (args, env) => launch(executable, args, env);

  return {
    path,
    launch,
    executable,
    start,
    run: (...args) => start(args).ended,
    write: (name, text) => writeFileSync(path(name), text),
    scratch: () => readdirSync(path('scratch')),
    addUser: (name, password) =>
      execFileSync(executable, ['add-user', name, '--passwords', 'users'], { cwd: root, input: `${password}\n` }),
    async serve(flags = [], env = {}) {
      const { child, output, ended } = start(
        ['serve', '--port', '0', '--allow-path', 'data', '--memory', '256m', ...flags],
        env,
      );
      const listening = () => /listening on \S+:(\d+)\/.*\n/.exec(output.stderr);
      while (!listening()) {
        if ((await Promise.race([once(child.stderr, 'data'), ended])).status !== undefined)
          throw new Error(output.stderr);
      }
      const port = Number(listening()[1]);
      return { port, child, url: `jdbc:hive2://localhost:${port}/`, log: () => output.stderr };
    },
    makeCertificate() {
      const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
      const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key.pem'];
      execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', 'cert.pem'], { cwd: root, stdio: 'ignore' });
      return ['--tls-cert', 'cert.pem', '--tls-key', 'key.pem'];
    },
  };
}

async function stop(child) {
  if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, 'exit');
}

/** A session through `hive-driver`. Its calls give their responses whatever the status; its `query` throws. */
export async function connect(
  { port },
  { over = 'plain', username = 'ann', password = 'x', options = {}, open = {} } = {},
) {
  const { auth, connections } = hive;
  const [connection, login] = {
    plain: [new connections.TcpConnection(), new auth.PlainTcpAuthentication({ username, password })],
    noSasl: [new connections.TcpConnection(), new auth.NoSaslAuthentication()],
    http: [new connections.HttpConnection(), new auth.PlainHttpAuthentication({ username, password })],
  }[over];
  const driver = new hive.HiveClient(TCLIService, types);
  const lost = once(driver, 'error').then(([error]) => Promise.reject(error));
  lost.catch(() => undefined);
  driver.on('error', () => undefined);
  await driver.connect({ host: '127.0.0.1', port, options: { path: '/cliservice', ...options } }, connection, login);
  const raw = (name, request) => Promise.race([driver.getClient()[name](request), lost]);
  const opened = succeeded(await raw('OpenSession', { client_protocol: 9, username, ...open }));
  const call = (name, request) => raw(name, { sessionHandle: opened.sessionHandle, ...request });
  const start = async (statement, more) => {
    const { operationHandle } = succeeded(await call('ExecuteStatement', { statement, runAsync: true, ...more }));
    return { operationHandle };
  };
  const finish = async (operation) => {
    const status = succeeded(await call('GetOperationStatus', operation));
    return status.operationState === types.TOperationState.RUNNING_STATE ? finish(operation) : status;
  };
  const page = async (operation, maxRows = 1000) =>
    rowsOf(succeeded(await call('FetchResults', { ...operation, orientation: 0, maxRows })).results);
  const read = async (operation) => {
    const rows = [];
    try {
      for (let more = await page(operation); more.length > 0; more = await page(operation)) rows.push(...more);
    } finally {
      await call('CloseOperation', operation);
    }
    return rows;
  };
  return {
    driver,
    opened,
    call,
    start,
    finish,
    page,
    read,
    query: async (statement, more) => read(await start(statement, more)),
    list: async (name, search) => read({ operationHandle: succeeded(await call(name, search)).operationHandle }),
    drop: () => connection.getConnection().connection.destroy(),
  };
}

function succeeded(response) {
  const { statusCode, sqlState, errorMessage } = response.status;
  if (statusCode !== 0) throw new Error(`${sqlState}: ${errorMessage}`);
  return response;
}

function rowsOf({ columns }) {
  const lists = columns.map((column) => {
    const { values, nulls } = Object.values(column).find(Boolean);
    const cell = (value) => (column.i64Val ? value.buffer.readBigInt64BE(value.offset) : value);
    return values.map((value, row) => (nulls[row >> 3] & (1 << (row & 7)) ? null : cell(value)));
  });
  return (lists[0] ?? []).map((_, row) => lists.map((values) => values[row]));
}

/** A table `n` of the numbers from 0, as `i`. */
export const numbers = (count) => `(select posexplode(split(space(${count - 1}), ' ')) as (i, s)) n`;
export const ENDLESS = `select count(*) from ${numbers(50_000)} cross join (select i as j from ${numbers(50_000)}) m where hash(i, j, rand()) = 7`;
