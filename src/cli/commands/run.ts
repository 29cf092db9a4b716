import { runScripts } from '../../session/run-script';
import type { OutputFlags, ScriptFlags, SessionFlags } from '../options';
import { Presenter } from '../presenter';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

export async function run(sql: string | undefined, flags: ScriptFlags & SessionFlags & OutputFlags): Promise<void> {
  const presenter = new Presenter(flags);
  const given = givenScript(sql, flags);
  const main = given ?? (process.stdin.isTTY ? undefined : await pipedScript());
  const scripts = [...(flags.init ?? []).map(scriptFile), ...(main ? [main] : [])];
  const connection = await connect(flags, { readsRows: given !== undefined });
  const goesOn = await presenter.present((options) => runScripts(connection, scripts, options));
  if (goesOn && !main) await (await import('../prompt')).prompt(connection, presenter);
}
