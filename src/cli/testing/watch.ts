import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { globSync } from 'tinyglobby';
import { HiveletError } from '../../core/errors';
import { reportError } from '../messages';
import { tell } from '../output';

const POLL_MS = 300;
const WATCHED = '**/*.{hql,sql,q,csv,tsv,json,jsonl,txt}';

/**
 * Runs the tests, and again whenever a script or a data file changes under the working directory or beside a test.
 * It polls, since watching a tree for events loses files that an editor replaces, and meets the system's limits.
 */
export async function watchTests(paths: readonly string[], runAll: () => Promise<boolean>): Promise<never> {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  const folders = [...new Set(['.', ...paths].map((path) => resolve(isFolder(path) ? path : dirname(path))))];
  for (;;) {
    const seen = snapshot(folders);
    try {
      await runAll();
    } catch (error) {
      if (!(error instanceof HiveletError) || error.kind === 'usage') throw error;
      await reportError(error);
    }
    tell('Waiting for changes. Ctrl-C ends.\n');
    while (snapshot(folders) === seen) await setTimeout(POLL_MS);
    tell('\n');
  }
}

function snapshot(folders: readonly string[]): string {
  const files = folders.flatMap((cwd) => globSync(WATCHED, { cwd, absolute: true, ignore: '**/node_modules/**' }));
  return files.map((file) => `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`).join('\n');
}
