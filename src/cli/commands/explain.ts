import { HiveletError } from '../../errors';
import type { PlanDescription } from '../../planner/explain';
import { drain, runScript, runScripts } from '../../session/run-script';
import type { ScriptFlags, SessionFlags } from '../options';
import { printLines } from '../output';
import { draw } from '../pictures/draw';
import type { PictureFormat } from '../pictures/formats';
import { planGraph } from '../pictures/plan-graph';
import { Presenter } from '../presenter';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

interface ExplainFlags extends ScriptFlags, SessionFlags {
  readonly analyze?: boolean;
  readonly rules?: boolean;
  readonly format?: 'text' | 'json' | PictureFormat;
}

export async function explain(sql: string | undefined, flags: ExplainFlags): Promise<void> {
  const given = givenScript(sql, flags);
  if (!given && process.stdin.isTTY) {
    throw new HiveletError('usage', 'there is nothing to explain', { hint: 'give SQL, or a script with -f' });
  }
  const script = given ?? (await pipedScript());
  const hiveconf: SessionFlags['hiveconf'] = flags.rules
    ? [...(flags.hiveconf ?? []), ['hivelet.explain.rules', 'true']]
    : flags.hiveconf;
  const connection = await connect(
    { ...flags, hiveconf },
    { dry: flags.analyze ? undefined : 'files', readsRows: given !== undefined },
  );
  const { format = 'text' } = flags;
  const picture = format === 'text' || format === 'json' ? undefined : format;
  const plans: PlanDescription[] = [];
  await new Presenter({ silent: flags.silent }).present(async (shown) => {
    await runScripts(connection, (flags.init ?? []).map(scriptFile), { ...shown, onResult: drain });
    await runScript(connection, script, {
      ...shown,
      explain: flags.analyze ? 'analyze' : 'plan',
      onResult: async (result, statement) => {
        if (result.kind !== 'plan') return drain(result);
        plans.push(result.plan);
        if (plans.length > 1 && format === 'text') await printLines(['']);
        await shown.onResult?.(picture ? { kind: 'done' } : { ...result, json: format === 'json' }, statement);
      },
    });
  });
  if (plans.length === 0) throw new HiveletError('semantic', `${script.name} has no query or write to explain`);
  if (picture) await printLines([await draw(planGraph(plans), picture)]);
}
