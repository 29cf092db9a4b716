import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { open } from '../../src';
import { Catalog, Warehouse } from '../../src/catalog';
import { Paths } from '../../src/storage/paths';

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hivelet-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A session whose working folder is `cwd`, with its warehouse there. */
export async function sessionIn(cwd, options = {}) {
  const session = await open({ cwd, warehouse: join(cwd, 'warehouse'), threads: 1, memory: 2 ** 26, ...options });
  onTestFinished(() => session.close());
  return session;
}

export const catalogIn = (cwd) => new Catalog(new Warehouse({ folder: join(cwd, 'warehouse') }), new Paths({ cwd }));

export async function linesOf(session, sql) {
  const rows = await (await session.query(sql)).toArray();
  return rows.map((row) => Object.values(row).join(' '));
}

/** Runs the command in a process of its own, with `fault.cjs` preloaded. */
export function hivelet(cwd, sql, env = {}) {
  const args = ['--require', resolve('tests/catalog/fault.cjs'), resolve('bin/hivelet'), '--format', 'hive', '-e', sql];
  return new Promise((done) => {
    execFile(process.execPath, args, { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      done({ code: error?.code ?? error?.signal ?? 0, stdout, stderr }),
    );
  });
}

export const filesUnder = (folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
