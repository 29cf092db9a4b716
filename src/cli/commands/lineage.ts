import { HiveletError } from '../../errors';
import { DataFlow } from '../../planner/lineage/flow';
import { lineageRecord } from '../../planner/lineage/record';
import { runScript, runScripts } from '../../session/run-script';
import type { Script } from '../../session/script';
import { lineageGraph } from '../lineage/graph';
import { runEvents } from '../lineage/open-lineage';
import { lineageTree } from '../lineage/tree';
import { columnView, type LineageView, statementsIn, wholeView } from '../lineage/view';
import { reportNotice } from '../messages';
import type { SessionFlags } from '../options';
import { printLines, STDOUT } from '../output';
import { paletteFor } from '../palette';
import { draw } from '../pictures/draw';
import type { PictureFormat } from '../pictures/formats';
import { connect, givenScript, pipedScript, scriptFile } from '../setup';

interface LineageFlags extends SessionFlags {
  readonly execute?: string;
  readonly file?: readonly string[];
  readonly column?: string;
  readonly format?: 'tree' | 'json' | 'openlineage' | PictureFormat;
  readonly namespace?: string;
}

export async function lineage(sql: string | undefined, flags: LineageFlags): Promise<void> {
  const files = flags.file ?? [];
  const given = givenScript(sql, { execute: flags.execute });
  const piped = files.includes('-') || (!given && files.length === 0);
  if (piped && process.stdin.isTTY) {
    throw new HiveletError('usage', 'there is nothing to trace', { hint: 'give SQL, or scripts with -f' });
  }
  const scripts: Script[] = [];
  for (const file of files) scripts.push(file === '-' ? await pipedScript() : scriptFile(file));
  if (given || files.length === 0) scripts.push(given ?? (await pipedScript()));

  const connection = await connect(flags, { dry: 'catalog', readsRows: !piped });
  const flow = new DataFlow();
  await runScripts(connection, (flags.init ?? []).map(scriptFile), { onNotice: reportNotice });
  // Each script is traced to its own end or QUIT, as it would be run.
  for (const script of scripts) {
    await runScript(connection, script, {
      onNotice: reportNotice,
      onEffect: (statement, effect) => flow.add(statement, effect),
    });
  }
  if (flow.writes.length === 0) reportNotice('no statement writes a table, a view or a directory');
  const view = flags.column === undefined ? wholeView(flow) : columnView(flow, flags.column, connection.database);
  await printLines(await render(view, flags));
}

async function render(view: LineageView, { format = 'tree', namespace = 'hivelet' }: LineageFlags): Promise<string[]> {
  switch (format) {
    case 'tree':
      return lineageTree(view, await paletteFor(STDOUT));
    case 'json': {
      const records = statementsIn(view).map(([statement, outputs]) => ({ ...statement, ...lineageRecord(outputs) }));
      return [JSON.stringify(records, undefined, 2)];
    }
    case 'openlineage':
      return statementsIn(view)
        .flatMap(([statement, outputs]) => runEvents(statement, outputs, namespace))
        .map((event) => JSON.stringify(event));
    default:
      return [await draw(lineageGraph(view), format)];
  }
}
