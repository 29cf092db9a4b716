import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { globSync } from 'tinyglobby';
import { HiveletError } from '../../errors';
import type { Script } from '../../session/script';
import { localFileSystem } from '../../storage';
import { reportError } from '../messages';
import { tell } from '../output';

const POLL_MS = 300;
const WATCHED = '**/*.{hql,sql,q,csv,tsv,json,jsonl,txt}';

/**
 * Runs the tests, and again whenever a script or a data file changes beside them, or a script that they source.
 * It polls, since watching a tree for events loses files that an editor replaces, and meets the system's limits.
 */
export async function watchTests(
  paths: readonly string[],
  runAll: (onSource: (script: Script) => void) => Promise<boolean>,
): Promise<never> {
  const folders = paths.map((path) => (localFileSystem.stat(path)?.kind === 'folder' ? path : dirname(path)));
  const nearby = (): string[] =>
    [...new Set(folders)].flatMap((cwd) => globSync(WATCHED, { cwd, absolute: true, ignore: '**/node_modules/**' }));
  for (;;) {
    const seen = new Map(nearby().map((file) => [file, modified(file)]));
    try {
      await runAll(({ path }) => {
        if (path !== undefined && !seen.has(path)) seen.set(path, modified(path));
      });
    } catch (error) {
      if (!(error instanceof HiveletError) || error.kind === 'usage') throw error;
      await reportError(error);
    }
    tell('Waiting for changes. Ctrl-C ends.\n');
    while ([...seen.keys(), ...nearby()].every((file) => seen.get(file) === modified(file))) await setTimeout(POLL_MS);
    tell('\n');
  }
}

function modified(file: string): number | undefined {
  return localFileSystem.stat(file)?.modified;
}
