import { describe, expect, test } from 'vitest';
import { printed, workspace } from './harness';

describe('numbers in quotes', () => {
  const files = { 'a.jsonl': '{"v":"8","name":"Ada"}\n{"v":"100","name":"Bo"}\n' };

  test('are said to be ordered as text, with the option that changes it', () => {
    const { stdout, stderr } = workspace(files).run("select max(v) as v from 'a.jsonl'");
    expect(stdout).toBe('v\n8\n');
    expect(stderr).toMatch(/column v is ordered as text, since it holds '"8"'; --types/);
  });

  test('are numbers with that option, and words need no note', () => {
    const query = "select max(v) as v, max(name) as name from 'a.jsonl'";
    expect(workspace(files).run('--types', 'v=int', query)).toEqual(printed('v,name\n100,Bo\n'));
  });
});

test('a time with an offset has an hour, and is found as the file spells it', () => {
  const folder = workspace({ 'a.jsonl': '{"at":"2024-03-25T14:30:00Z"}\n{"at":"2024-03-25T23:30:00+02:00"}\n' });
  const query = "select hour(at) as h from 'a.jsonl' where at > '2024-03-25T14:30:00Z'";
  expect(folder.shell(`TZ=UTC hivelet "${query}"`)).toEqual(printed('h\n21\n'));
});
