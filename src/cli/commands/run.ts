// Each module of this folder is one subcommand. This is the default one, which runs statements and prints their
// results.
import type { Option } from 'commander';
import { HiveletError } from '../../errors';
import { OUTPUT_FORMATS } from '../../formats/output';
import { runScripts } from '../../session/run-script';
import { ownS3Thread } from '../../storage/s3/connection';
import type { OutputFlags, RemoteFlags, ScriptFlags, SessionFlags } from '../options';
import { Presenter } from '../presenter';
import type { ResultFile } from '../result-file';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

/** It gives false if the last statement failed and was passed over. That is what Hive's shell and Beeline report. */
export async function run(
  sql: string | undefined,
  flags: ScriptFlags & SessionFlags & OutputFlags & RemoteFlags & { readonly force?: boolean },
  options: readonly Option[],
): Promise<boolean> {
  const given = givenScript(sql, flags);
  const main = given ?? (process.stdin.isTTY ? undefined : await pipedScript());
  const scripts = [...(flags.init ?? []).map(scriptFile), ...(main ? [main] : [])];
  // The thread that talks to S3 takes as long to start as the engine does, so the two start side by side.
  if (!flags.connect && !flags.mount && /\bs3[an]?:\/\//.test(main?.text ?? '')) ownS3Thread();
  const connection =
    (flags.connect ?? flags.user ?? flags.passwordFile) === undefined
      ? await connect(flags, { readsRows: given !== undefined })
      : await (await import('../remote')).connectRemotely(flags, options);
  // Opening it writes in its folder, so that waits until the session has found that the folder is not production's.
  const file = await resultFileOf(flags);
  if (file && !main)
    throw new HiveletError('usage', 'the prompt cannot write a file', { hint: 'give a statement, or -f' });
  const presenter = new Presenter(flags, file);
  let succeeded = true;
  const goesOn = await presenter.present((shown) =>
    runScripts(connection, scripts, {
      ...shown,
      async onResult(result, statement): Promise<void> {
        await shown.onResult?.(result, statement);
        succeeded = true;
      },
      async onError(error): Promise<void> {
        if (error.kind === 'cancelled' || !(flags.force || connection.ignoresErrors)) throw error;
        await presenter.showError(error);
        succeeded = false;
      },
    }),
  );
  await file?.commit();
  if (!goesOn || main) return succeeded;
  await (await import('../prompt')).prompt(connection, presenter);
  return true;
}

/** Nothing if rows are text for standard output, which `-o -` names too. */
async function resultFileOf(flags: OutputFlags & SessionFlags): Promise<ResultFile | undefined> {
  const { format = 'csv' } = flags;
  const output = flags.output === '-' ? undefined : flags.output;
  if (output === undefined && OUTPUT_FORMATS.some((name) => name === format)) return undefined;
  return (await import('../result-file')).ResultFile.open({ ...flags, output });
}
