import { HiveletError } from '../../errors';
import { DataFlow } from '../../planner/lineage/flow';
import { lineageRecord } from '../../planner/lineage/record';
import { runScript, runScripts } from '../../session/run-script';
import type { Script } from '../../session/script';
import { localFileSystem } from '../../storage';
import { lineageGraph } from '../lineage/graph';
import { runEvents } from '../lineage/open-lineage';
import { lineagePage } from '../lineage/page';
import { tableGraph, tableTree } from '../lineage/tables';
import { lineageTree } from '../lineage/tree';
import { columnView, directedView, type LineageView, statementsIn, tablesOnly, wholeView } from '../lineage/view';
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
  readonly upstream?: string;
  readonly downstream?: string;
  readonly tables?: boolean;
  readonly format?: 'tree' | 'html' | 'json' | 'openlineage' | PictureFormat;
  readonly namespace?: string;
}

export async function lineage(sql: string | undefined, flags: LineageFlags): Promise<void> {
  const isRepository = sql !== undefined && namesFolder(sql);
  const traced = isRepository ? await traceFolder(sql, flags) : await traceScripts(sql, flags);
  if (traced.flow.writes.length === 0) reportNotice('no statement writes a table, a view or a directory');
  await printLines(await render(viewOf(traced, flags), flags));
}

/** The database that the scripts end in is the one that a name on the command line may leave out. */
interface Traced {
  readonly flow: DataFlow;
  readonly database: string;
}

/** SQL is often too long to be a path at all. */
function namesFolder(text: string): boolean {
  const fits = text.length < 1024 && text.split('/').every((name) => Buffer.byteLength(name) < 256);
  return fits && localFileSystem.stat(text)?.kind === 'folder';
}

async function traceFolder(folder: string, flags: LineageFlags): Promise<Traced> {
  if (flags.file || flags.execute !== undefined)
    throw new HiveletError('usage', 'give a folder or statements, not both');
  const { traceRepository } = await import('../lineage/repository');
  return { flow: await traceRepository(folder, flags), database: flags.database ?? 'default' };
}

async function traceScripts(sql: string | undefined, flags: LineageFlags): Promise<Traced> {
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
  return { flow, database: connection.database };
}

function viewOf({ flow, database }: Traced, { column, upstream, downstream }: LineageFlags): LineageView {
  if (upstream !== undefined) return directedView(flow, upstream, database, 'upstream');
  if (downstream !== undefined) return directedView(flow, downstream, database, 'downstream');
  return column === undefined ? wholeView(flow) : columnView(flow, column, database);
}

async function render(
  whole: LineageView,
  { format = 'tree', namespace = 'hivelet', tables }: LineageFlags,
): Promise<string[]> {
  const view = tables ? tablesOnly(whole) : whole;
  const drawsTables = tables || view.chosenTables !== undefined;
  switch (format) {
    case 'tree':
      return (drawsTables ? tableTree : lineageTree)(view, await paletteFor(STDOUT));
    case 'html':
      return [lineagePage(view)];
    case 'json': {
      const records = statementsIn(view).map(([statement, outputs]) => ({ ...statement, ...lineageRecord(outputs) }));
      return [JSON.stringify(records, undefined, 2)];
    }
    case 'openlineage':
      return statementsIn(view)
        .flatMap(([statement, outputs]) => runEvents(statement, outputs, namespace))
        .map((event) => JSON.stringify(event));
    default:
      return [await draw((drawsTables ? tableGraph : lineageGraph)(view), format)];
  }
}
