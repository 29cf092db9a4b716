import type { Option } from 'commander';
import { runScripts } from '../../session/run-script';
import type { OutputFlags, RemoteFlags, ScriptFlags, SessionFlags } from '../options';
import { Presenter } from '../presenter';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

/** It gives false if the last statement failed and was passed over. That is what Hive's shell and Beeline report. */
export async function run(
  sql: string | undefined,
  flags: ScriptFlags & SessionFlags & OutputFlags & RemoteFlags & { readonly force?: boolean },
  options: readonly Option[],
): Promise<boolean> {
  const presenter = new Presenter(flags);
  const given = givenScript(sql, flags);
  const main = given ?? (process.stdin.isTTY ? undefined : await pipedScript());
  const scripts = [...(flags.init ?? []).map(scriptFile), ...(main ? [main] : [])];
  const connection =
    (flags.connect ?? flags.user ?? flags.passwordFile) === undefined
      ? await connect(flags, { readsRows: given !== undefined })
      : await (await import('../remote')).connectRemotely(flags, options);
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
  if (!goesOn || main) return succeeded;
  await (await import('../prompt')).prompt(connection, presenter);
  return true;
}
