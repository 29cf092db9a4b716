// A small production: a mock metastore, and files that are reached through a mount, by `file:` paths or in a mock of S3.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { awsEnvironment } from '../../scripts/s3/minio.mjs';
import { type MockTable, mockMetastore } from '../metastore/mock';
import { filesUnder, linesOf, scratchFolder, sessionIn } from './support';

export type Placement = 'mount' | 'file' | 's3';

const FILES = {
  'daily/day=1/000000_0': '1,a\n2,b\n',
  'daily/day=2/000000_0': '1,c\n',
  'daily/day=2/000001_0': '2,d\n',
  'elsewhere/000000_0': '3,e\n',
  'logs/day=1/000000_0': '4,f\n',
  'logs/day=2/000000_0': '5,g\n',
  'shops/000000_0': '1,north\n2,south\n',
  'landing/new.txt': '6,h\n',
};

const COLUMNS = 'id int, name string';
const text = { columns: COLUMNS, serdeProperties: { 'field.delim': ',' } };
const VIEW = 'select id, name from mart.daily where day = 1';

/** `logs` is external, and has a folder that is no partition yet. */
export const tablesAt = (root: string): Record<string, MockTable> => ({
  'mart.daily': {
    ...text,
    type: 'MANAGED_TABLE',
    location: `${root}/daily`,
    partitionedBy: 'day int',
    partitions: [['1'], ['2'], { values: ['3'], location: `${root}/elsewhere` }],
  },
  'mart.logs': { ...text, location: `${root}/logs`, partitionedBy: 'day int', partitions: [['1']] },
  'mart.shops': { ...text, type: 'MANAGED_TABLE', location: `${root}/shops` },
  'mart.first': { columns: COLUMNS, view: VIEW },
});

/** The same tables, as statements. */
const declarationsAt = (root: string) => `create database mart; use mart;
  create table daily (${COLUMNS}) partitioned by (day int) row format delimited fields terminated by ',' location '${root}/daily';
  alter table daily add partition (day = 1) partition (day = 2) partition (day = 3) location '${root}/elsewhere';
  create external table logs (${COLUMNS}) partitioned by (day int) row format delimited fields terminated by ',' location '${root}/logs';
  alter table logs add partition (day = 1);
  create table shops (${COLUMNS}) row format delimited fields terminated by ',' location '${root}/shops';
  create view first as ${VIEW}`;

function writeFiles(folder: string) {
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A folder's time shows even a file that was made there and removed again, and the count of links a hard one. */
const stateOf = (folder: string) =>
  ['', ...filesUnder(folder)].map((name) => {
    const stats = statSync(join(folder, name));
    return [name, stats.mtimeMs, stats.nlink, stats.isFile() && readFileSync(join(folder, name), 'utf8')];
  });

/** Serves the tests of one file or `describe`, and checks after each that no file of production has changed. */
export function production(placement: Placement) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'hivelet-production-')));
  const folder = join(home, 'data');
  writeFiles(folder);
  const before = stateOf(folder);
  const root = { mount: 'hdfs://cluster/data', file: `file:${folder}`, s3: 's3a://lake' }[placement];
  const mounts = placement === 'mount' ? { [root]: folder } : {};
  const cleanups = [() => rmSync(home, { recursive: true })];
  let metastore: Awaited<ReturnType<typeof mockMetastore>>;

  beforeAll(async () => {
    const databases = placement === 'file' ? { mart: `file:${home}/mart.db` } : {};
    metastore = await mockMetastore(tablesAt(root), { databases }, (stop) => void cleanups.push(stop));
    if (placement !== 's3') return;
    const s3 = fork('tests/storage/s3-mock.mjs', [folder, join(home, 'requests')], { execArgv: [] });
    cleanups.push(() => s3.disconnect());
    const endpoint = `http://127.0.0.1:${(await once(s3, 'message'))[0]}`;
    for (const [name, value] of Object.entries(awsEnvironment(endpoint))) vi.stubEnv(name, value);
  });
  afterEach(async () => {
    expect(stateOf(folder)).toEqual(before);
    await metastore.hold(tablesAt(root));
  });
  afterAll(() => Promise.all(cleanups.map((cleanUp) => cleanUp())));

  return {
    root,
    folder,
    get metastore() {
      return metastore;
    },
    /** What the command needs in order to reach it. */
    flags: () => ['--metastore', metastore.uri, ...(placement === 'mount' ? ['--mount', `${root}=${folder}`] : [])],
    /** A session over it, with a warehouse in `cwd`. */
    async session(cwd = scratchFolder(), options = {}) {
      const notices: string[] = [];
      const onNotice = (message: string) => notices.push(message);
      const session = await sessionIn(cwd, {
        metastore: metastore.uri,
        mounts,
        database: 'mart',
        onNotice,
        ...options,
      });
      return { cwd, notices, run: (sql: string) => session.run(sql), rows: (sql: string) => linesOf(session, sql) };
    },
  };
}

export const REPLICA_ROOT = 'hdfs://replica';

/** An ordinary session that owns a copy of production, and so shows what each statement would really do there. */
export async function replica() {
  const cwd = scratchFolder();
  writeFiles(join(cwd, 'data'));
  const session = await sessionIn(cwd, { mounts: { [REPLICA_ROOT]: join(cwd, 'data') } });
  await session.run(declarationsAt(REPLICA_ROOT));
  return { run: (sql: string) => session.run(sql), rows: (sql: string) => linesOf(session, sql) };
}

/** Every table's name, columns, partitions and rows. */
export async function contentsOf({ rows }: { rows(sql: string): Promise<string[]> }) {
  const contents: Record<string, unknown> = {};
  const sorted = (sql: string) =>
    rows(sql).then(
      (lines) => lines.sort(),
      (error) => (error.kind === 'semantic' ? 'refused' : Promise.reject(error)),
    );
  for (const database of await rows('show databases')) {
    for (const table of await rows(`show tables in ${database}`)) {
      const name = `${database}.${table}`;
      const questions = [`show columns in ${name}`, `show partitions ${name}`, `select * from ${name}`];
      contents[name] = [];
      for (const question of questions) (contents[name] as unknown[]).push(await sorted(question));
    }
  }
  return contents;
}
