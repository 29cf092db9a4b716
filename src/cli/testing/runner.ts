// `hivelet test` runs scripts whose comments say what each statement should give (`./expectations`). Each script has an
// empty warehouse of its own, so no test depends on another.
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { displayFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { expectCleanup } from '../../errors/interruption';
import { printable } from '../../errors/wording';
import type { Connection } from '../../session/connection';
import type { Host } from '../../session/host';
import { drain, runScripts, runStatement } from '../../session/run-script';
import type { Script } from '../../session/script';
import { Session, type SessionOptions } from '../../session/session';
import { asRows } from '../../session/tabular';
import { localFileSystem } from '../../storage';
import { WriteLayer } from '../../storage/write-layer';
import { rewritten, stepsOf, type TestStep } from './expectations';

const ERROR_PREFIX = 'error:';
const DEFAULT_NOW = '2024-01-01 00:00:00';

export interface TestOptions extends SessionOptions {
  /** What the clock says. */
  readonly now?: string;
  /** Scripts to run before the file. */
  readonly init?: readonly Script[];
  /** Go on after an error that was not expected, to learn what every statement gives. */
  readonly exhaustive?: boolean;
  readonly onSource?: (script: Script) => void;
}

/** A statement that did not give what was expected. */
export interface Mismatch {
  readonly step: TestStep;
  readonly actual: readonly string[];
  readonly ordered: boolean;
  readonly error?: HiveletError;
}

export interface TestResult {
  readonly script: Script;
  readonly steps: readonly TestStep[];
  readonly mismatches: readonly Mismatch[];
  readonly milliseconds: number;
}

/** Runs a test file in a warehouse of its own, with its folder as the working directory. It changes no real file. */
export async function runTestFile(host: Host, script: Script, options: TestOptions = {}): Promise<TestResult> {
  const start = Date.now();
  const steps = stepsOf(script);
  const mismatches: Mismatch[] = [];
  await inSandbox(host, script, options, async (session) => {
    await runScripts(session, options.init ?? [], { onResult: drain });
    for (const step of steps) {
      const outcome = await outcomeOf(session, step, options);
      if (meets(outcome, step.expected)) continue;
      mismatches.push(outcome);
      // What follows a failed statement would mostly fail for want of it.
      if (outcome.error && !expectedError(step.expected) && !options.exhaustive) break;
    }
  });
  return { script, steps, mismatches, milliseconds: Date.now() - start };
}

/** The file's text, expecting what its statements gave. */
export function updatedText({ script, steps, mismatches }: TestResult): string {
  return rewritten(script, steps, new Map(mismatches.map(({ step, actual }) => [step, actual])));
}

async function inSandbox(
  host: Host,
  script: Script,
  options: TestOptions,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  expectCleanup();
  const folder = localFileSystem.makeTemporaryFolder(join(tmpdir(), 'hivelet-test-'));
  const remove = (): void => localFileSystem.remove(folder);
  process.on('exit', remove);
  const sandbox = host.withFreshWarehouse();
  try {
    // A cluster's paths lead to empty folders, so that a production script can create and fill its tables.
    const standIns = ['hdfs', 's3', 's3a', 's3n'].map((scheme) => [`${scheme}://`, join(folder, scheme)] as const);
    await work(
      new Session(sandbox, {
        ...options,
        cwd: dirname(script.path ?? '.'),
        layer: new WriteLayer(join(folder, '.layer'), [folder, sandbox.warehouseFolder]),
        mounts: new Map([...standIns, ...(options.mounts ?? [])]),
        settings: [['hive.test.currenttimestamp', options.now ?? DEFAULT_NOW], ...(options.settings ?? [])],
        variables: [['test.tmp', folder], ...(options.variables ?? [])],
      }),
    );
  } finally {
    await sandbox.close();
    process.off('exit', remove);
    remove();
  }
}

async function outcomeOf(connection: Connection, step: TestStep, { onSource }: TestOptions): Promise<Mismatch> {
  const actual: string[] = [];
  let ordered = false;
  try {
    await runStatement(connection, step.statement, {
      widens: true,
      onSource,
      onResult: async (result) => {
        const rows = await asRows(result);
        ordered = rows.ordered;
        for await (const batch of rows.cursor) {
          const columns = batch.vectors().map((vector) => ({ vector, format: displayFormatter(vector.type) }));
          for (let row = 0; row < batch.length; row++) {
            actual.push(printable(columns.map(({ vector, format }) => format(vector.get(row))).join(' | ')).trimEnd());
          }
        }
      },
    });
    return { step, actual, ordered };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    return { step, actual: [`${ERROR_PREFIX} ${printable(error.message)}`], ordered, error };
  }
}

function meets({ actual, ordered, error }: Mismatch, expected: readonly string[]): boolean {
  if (error) {
    const said = printable([error.message, error.details.hint].join(' '));
    return expectedError(expected) && said.includes(expected[0].slice(ERROR_PREFIX.length).trim());
  }
  const [got, wanted] = ordered ? [actual, expected] : [actual.toSorted(), expected.toSorted()];
  return got.length === wanted.length && got.every((line, index) => line === wanted[index]);
}

function expectedError(expected: readonly string[]): boolean {
  return expected.length === 1 && expected[0].startsWith(ERROR_PREFIX);
}
