import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { checkPaths } from '../../src/check';
import { Host } from '../../src/session/host';

/** Checks a folder of these files, and gives `file:line rule` for each finding. */
export async function findingsIn(files, options = {}) {
  const root = mkdtempSync(join(tmpdir(), 'hivelet-check-'));
  const host = await Host.open({ dry: 'catalog', threads: 1 });
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const rules = { unchecked: 'warning', ...options.rules };
    const { findings } = await checkPaths([root], {
      host,
      session: { cwd: root },
      dialect: 'hive2',
      ...options,
      rules,
    });
    return findings.map(({ file, line, rule }) => `${relative(root, resolve(root, file))}:${line} ${rule}`);
  } finally {
    await host.close();
    rmSync(root, { recursive: true });
  }
}
