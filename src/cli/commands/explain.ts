import { HiveletError } from '../../core/errors';
import { drain, runScript, runScripts } from '../../session/run-script';
import type { ScriptFlags, SessionFlags } from '../options';
import { printLines } from '../output';
import { Presenter } from '../presenter';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

interface ExplainFlags extends ScriptFlags, SessionFlags {
  readonly analyze?: boolean;
  readonly format?: 'text' | 'json';
}

export async function explain(sql: string | undefined, flags: ExplainFlags): Promise<void> {
  const given = givenScript(sql, flags);
  if (!given && process.stdin.isTTY) {
    throw new HiveletError('usage', 'there is nothing to explain', { hint: 'give SQL, or a script with -f' });
  }
  const script = given ?? (await pipedScript());
  const connection = await connect(flags, { dry: flags.analyze ? undefined : 'files', readsRows: given !== undefined });
  const json = flags.format === 'json';
  let plans = 0;
  await new Presenter({ silent: flags.silent }).present(async (shown) => {
    await runScripts(connection, (flags.init ?? []).map(scriptFile), { ...shown, onResult: drain });
    await runScript(connection, script, {
      ...shown,
      explain: flags.analyze ? 'analyze' : 'plan',
      onResult: async (result, statement) => {
        if (result.kind !== 'plan') return drain(result);
        if (plans++ > 0 && !json) await printLines(['']);
        await shown.onResult?.({ ...result, json }, statement);
      },
    });
  });
  if (plans === 0) throw new HiveletError('semantic', `${script.name} has no query or write to explain`);
}
