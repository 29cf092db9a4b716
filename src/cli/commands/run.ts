import type { Option } from 'commander';
import { runScripts } from '../../session/run-script';
import type { OutputFlags, RemoteFlags, ScriptFlags, SessionFlags } from '../options';
import { Presenter } from '../presenter';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

export async function run(
  sql: string | undefined,
  flags: ScriptFlags & SessionFlags & OutputFlags & RemoteFlags,
  options: readonly Option[],
): Promise<void> {
  const presenter = new Presenter(flags);
  const given = givenScript(sql, flags);
  const main = given ?? (process.stdin.isTTY ? undefined : await pipedScript());
  const scripts = [...(flags.init ?? []).map(scriptFile), ...(main ? [main] : [])];
  const connection =
    (flags.connect ?? flags.user ?? flags.passwordFile) === undefined
      ? await connect(flags, { readsRows: given !== undefined })
      : await (await import('../remote')).connectRemotely(flags, options);
  const goesOn = await presenter.present((shown) => runScripts(connection, scripts, shown));
  if (goesOn && !main) await (await import('../prompt')).prompt(connection, presenter);
}
