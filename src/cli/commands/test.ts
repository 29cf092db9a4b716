import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import writeFileAtomic from 'write-file-atomic';
import { explainSystemError, HiveletError } from '../../errors';
import { counted, printable } from '../../errors/wording';
import { Host } from '../../session/host';
import { localFileSystem } from '../../storage';
import type { SessionFlags } from '../options';
import { printLines, STDOUT } from '../output';
import { paletteFor } from '../palette';
import { hostOptions, scriptFile, sessionOptionsOf } from '../setup';
import { failureLines, junitReport } from '../testing/report';
import { runTestFile, type TestOptions, type TestResult, updatedText } from '../testing/runner';
import { watchTests } from '../testing/watch';

interface TestFlags extends SessionFlags {
  readonly update?: boolean;
  readonly watch?: boolean;
  readonly junit?: string;
  readonly now?: string;
}

export async function test(given: readonly string[], flags: TestFlags): Promise<boolean> {
  const paths = given.length > 0 ? given : ['.'];
  const host = await Host.open(hostOptions({ ...flags, temp: true }));
  const runAll = (onSource?: TestOptions['onSource']): Promise<boolean> =>
    runTests(host, findTests(paths), flags, { ...testOptions(flags), onSource });
  return flags.watch ? watchTests(paths, runAll) : runAll();
}

function findTests(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const stats = localFileSystem.stat(path);
    if (!stats) throw new HiveletError('usage', `there is no file or folder named ${path}`);
    if (stats.kind !== 'folder') return [path];
    const found = globSync('**/*.test.hql', { cwd: path, ignore: '**/node_modules/**' });
    return found.sort().map((file) => join(path, file));
  });
  if (files.length === 0) throw new HiveletError('io', `there is no *.test.hql file in ${paths.join(' or ')}`);
  return [...new Set(files)];
}

async function runTests(
  host: Host,
  files: readonly string[],
  flags: TestFlags,
  options: TestOptions,
): Promise<boolean> {
  const palette = await paletteFor(STDOUT);
  const results: TestResult[] = [];
  for (const file of files) {
    const result = await runTestFile(host, scriptFile(file), options);
    const differs = result.mismatches.length > 0;
    if (differs && flags.update) save(file, () => writeFileAtomic.sync(file, updatedText(result)));
    const label = !differs ? palette.green('pass') : flags.update ? palette.yellow('updated') : palette.red('FAIL');
    const details = failureLines(result, palette).map((line) => line && `    ${line}`);
    if (differs || !flags.silent) await printLines([`${label} ${printable(file)}`, ...details]);
    results.push(result);
  }
  const { junit } = flags;
  if (junit !== undefined) localFileSystem.write(junit, junitReport(results));
  const differing = results.filter((result) => result.mismatches.length > 0).length;
  const summary = `${files.length - differing} passed, ${differing} ${flags.update ? 'updated' : 'failed'}`;
  await printLines([palette.bold(`${counted(files.length, 'file')}: ${summary}`)]);
  return flags.update === true || differing === 0;
}

/** A test runs in its own folder, so the paths on the command line are made absolute. */
function testOptions(flags: TestFlags): TestOptions {
  return {
    ...sessionOptionsOf(flags),
    tables: flags.table?.map(([name, path]) => [name, resolve(path)]),
    directories: flags.dir?.map((directory) => resolve(directory)),
    init: flags.init?.map(scriptFile),
    now: flags.now,
    exhaustive: flags.update,
  };
}

function save(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw explainSystemError(error, `write ${file}`);
  }
}
