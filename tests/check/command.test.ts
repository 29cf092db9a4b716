// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Hive's variables.
import { expect, test } from 'vitest';
import { workspace } from '../cli/harness';

const FILES = { 'etl/a,b.hql': 'select 1 as date;\nselect `50%`;' };

test('each format gives the same findings', () => {
  const { run } = workspace(FILES);
  const text = run('check', 'etl');
  expect(text.stderr).toMatch(
    /^etl\/a,b.hql:1:13: warning: .* \[reserved-word\]\n.*:2:8: error: .*\n1 error and 1 warning in 1 file\n$/s,
  );
  expect([text.stdout, text.status]).toEqual(['', 1]);
  expect(JSON.parse(run('check', 'etl', '--format', 'json').stdout)).toMatchObject([
    { file: 'etl/a,b.hql', line: 1, column: 13, severity: 'warning', rule: 'reserved-word' },
    { line: 2, column: 8, severity: 'error', rule: 'invalid', message: expect.stringContaining('50%') },
  ]);
  expect(JSON.parse(run('check', 'etl', '--format', 'sarif').stdout).runs[0].results[0]).toMatchObject({
    ruleId: 'reserved-word',
    level: 'warning',
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'etl/a%2Cb.hql' }, region: { startLine: 1, endColumn: 17 } } },
    ],
  });
  expect(run('check', 'etl', '--format', 'github').stdout).toMatch(
    /\n::error file=etl\/a%2Cb.hql,line=2,col=8,title=invalid::.*50%25/,
  );
});

test('a baseline survives moved lines, but does not excuse a second copy', () => {
  const { run, write } = workspace({ 'etl/a.hql': 'select nope;', 'other.json': '{}' });
  expect(run('check', 'etl', '--baseline', 'known.json', '--update-baseline').status).toBe(0);
  write('etl/a.hql', '\nselect\n  nope;\nselect nope;');
  const { stdout, status } = run('check', 'etl', '--baseline', 'known.json', '--format', 'json');
  expect([JSON.parse(stdout), status]).toMatchObject([[{ line: 4 }], 1]);
  expect(run('check', 'etl', '--baseline', 'other.json', '--update-baseline').stderr).toContain('is not a baseline');
});

test('the settings file gives variables, exclusions and rules', () => {
  const settings = { variables: { name: 'date' }, exclude: ['old/'], rules: { 'reserved-word': 'error' } };
  const { run, write } = workspace({
    'a.hql': 'select 1 as ${name};',
    'old/b.hql': 'nope',
    'hivelet-check.json': JSON.stringify(settings),
  });
  expect(JSON.parse(run('check', '.', '--format', 'json').stdout)).toMatchObject([
    { severity: 'error', rule: 'reserved-word' },
  ]);
  expect(run('check', '.', '-d', 'name=day').status).toBe(0);
  write('hivelet-check.json', '{"rules": {"reserved-words": "off"}}');
  expect(run('check', '.')).toMatchObject({
    stderr: expect.stringContaining('did you mean reserved-word?'),
    status: 2,
  });
});

test('the settings in the checked folder count from there', () => {
  const { run } = workspace({
    'repo/hivelet-check.json': '{"exclude": ["/old"]}',
    'repo/old/a.hql': 'select nope;',
    'repo/new/old/a.hql': 'select nope;',
  });
  const findings = JSON.parse(run('check', 'repo', '--format', 'json').stdout);
  expect(findings.map(({ file }) => file)).toEqual(['repo/new/old/a.hql']);
});
