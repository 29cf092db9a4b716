import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { production, tablesAt } from '../catalog/production';
import { connect, site as serverSite } from '../server/harness';
import { until, workspace } from './harness';

const site = production('mount');
const JOB = 'insert overwrite table mart.daily partition (day = 2) select id, name from mart.shops';
const hasScript = spawnSync('script', ['--version']).status === 0;

test('a job is tried, compared, listed and discarded', async () => {
  const { run } = workspace({ 'daily.hql': JOB });
  expect(run('-f', 'daily.hql', ...site.flags())).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^note: mart.daily now has a local shadow in .*; production is not changed\n$/),
  });
  const diff = run(...site.flags(), 'diff', 'mart.daily', '--key', 'id');
  expect(diff).toMatchObject({ status: 1, stdout: expect.stringContaining('0 rows the same, 2 changed') });
  expect(run('diff', 'mart.daily')).toMatchObject({ status: 2, stderr: expect.stringContaining('--metastore') });

  const tables = tablesAt(site.root);
  await site.metastore.hold({ ...tables, 'mart.daily': { ...tables['mart.daily'], columns: 'id int' } });
  expect(run('shadows', ...site.flags()).stdout.split('\n')).toEqual([
    'mart.daily: table, changed',
    '  1 partition written: day=2',
    expect.stringMatching(/^ {2}files in .*warehouse\/shadow.files\/hdfs\/cluster\/data\/daily$/),
    "  out of date: production's mart.daily has since lost the columns (name string)",
    '',
  ]);
  const discarded = run('shadows', 'discard', 'mart.daily', '--format', 'json');
  expect(JSON.parse(discarded.stdout)).toMatchObject([{ name: 'mart.daily', partitions: { written: ['day=2'] } }]);
  expect(run('shadows')).toEqual({ status: 0, stdout: '', stderr: 'there are no shadows\n' });
  expect(run('shadows', 'discard').status).toBe(2);
});

test.each(['-o', '--rejects'])("%s does not replace one of production's files", (flag) => {
  const { stderr } = workspace().run(
    'select 1',
    '--format',
    'csv',
    flag,
    `${site.folder}/shops/000000_0`,
    ...site.flags(),
  );
  expect(stderr).toContain('refusing to change');
});

test('check and lineage need neither the files nor the partitions, and explain counts the files', async () => {
  const wrong = 'alter table mart.shops change name title string;\nselect name from mart.shops';
  const { run, files } = workspace({ 'daily.hql': JOB, 'wrong.hql': wrong });
  const metastore = ['--metastore', site.metastore.uri];
  await site.metastore.calls();
  expect(run('check', 'daily.hql', ...metastore)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(run('check', 'wrong.hql', ...metastore).stderr).toContain('wrong.hql:2:8: error: no column named name');
  expect(run('lineage', '-f', 'daily.hql', ...metastore).stdout).toContain('mart.shops.name');
  expect((await site.metastore.calls()).filter(({ name }) => name.includes('partition'))).toEqual([]);
  expect(run('explain', 'select * from mart.daily where day = 2', ...site.flags()).stdout).toContain('2 files');
  expect(files()).toEqual(['daily.hql', 'wrong.hql']);
});

test.skipIf(!hasScript)("the prompt completes production's names", async () => {
  const flags = `--temp --database mart ${site.flags().join(' ')}`;
  const child = workspace().onTerminal(`TERM=xterm NO_COLOR=1 HIVELET_HISTORY= exec hivelet ${flags}`);
  const type = (keys, awaited) => {
    child.stdin.write(keys);
    return until(child.stdout, awaited);
  };
  await until(child.stdout, 'hivelet (mart)> ');
  await type('select * from dai', 'dai');
  await expect(type('\t', 'ly')).resolves.toContain('ly');
});

test("a server shows production's tables, and keeps its clients' writes", async () => {
  const server = await serverSite().serve([...site.flags(), '--allow-path', site.folder]);
  const client = await connect(server);
  const tableNames = async () => (await client.list('GetTables', { schemaName: 'mart' })).map((row) => row[2]).sort();
  expect(await tableNames()).toEqual(['daily', 'first', 'logs', 'shops']);
  await client.query(JOB);
  await client.query('drop table mart.logs');
  expect((await client.query('select name from mart.daily order by name')).join()).toBe('a,b,e,north,south');
  await site.metastore.hold({ ...tablesAt(site.root), 'mart.added': { columns: 'id int' } });
  expect(await tableNames()).toEqual(['added', 'daily', 'first', 'shops']);
});
