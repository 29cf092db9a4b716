import { findScripts, readRepository, type StatementOutcome } from '../../check/repository';
import { splitName } from '../../check/repository/definitions';
import { readCheckSettings } from '../../check/settings-file';
import { counted } from '../../errors/wording';
import type { QualifiedName } from '../../parser/ast';
import { DataFlow } from '../../planner/lineage/flow';
import type { Effect } from '../../planner/lineage/model';
import { sketchEffect } from '../../planner/lineage/sketch';
import { tableNamed } from '../../planner/table-name';
import { reportNotice } from '../messages';
import type { SessionFlags } from '../options';
import { repositoryOptionsOf } from '../repository-options';

/** One graph for the scripts under a folder. A statement that does not bind is traced from its syntax. */
export async function traceRepository(folder: string, flags: SessionFlags): Promise<DataFlow> {
  const settings = readCheckSettings();
  const flow = new DataFlow(false);
  // A script that several others source is read once for each.
  const seen = new Set<string>();
  let sketched = 0;
  await readRepository(findScripts([folder], settings.exclude), {
    ...(await repositoryOptionsOf(settings, flags)),
    onUnreadable: (_, error) => reportNotice(error.message),
    onOtherDialect: (file, dialect) => reportNotice(`${file} looks like ${dialect}, and is left out`),
    onStatement: (outcome) => {
      const { parsed, text: sql, database, positionOf } = outcome.surveyed;
      const { file, line } = positionOf();
      const key = JSON.stringify([file, line, database, sql]);
      if (seen.has(key) || flags.init?.includes(file)) return;
      seen.add(key);
      if (!('statement' in parsed)) reportNotice(`${file}:${line} is left out: ${parsed.message}`);
      const effect = outcome.effect ?? sketchOf(outcome);
      if (effect?.kind === 'sketch') sketched++;
      if (effect) flow.add({ file, line, sql }, effect, viewsReadBy(outcome));
    },
  });
  flow.joinUnknownColumns();
  if (sketched > 0)
    reportNotice(`${counted(sketched, 'statement')} could be traced only from the text; hivelet check says why`);
  return flow;
}

function viewsReadBy({ mentions, session }: StatementOutcome): string[] {
  const read = mentions.flatMap(({ table, role }) => (role === 'read' ? [table] : []));
  return [...new Set(read)].filter((table) => session.catalog.find(splitName(table))?.kind === 'view');
}

function sketchOf({ surveyed: { parsed, text, database }, session }: StatementOutcome): Effect | undefined {
  if (!('statement' in parsed)) return undefined;
  const fullName = (written: QualifiedName): string => {
    const table = tableNamed(written, database);
    return `${table.database}.${table.name}`.toLowerCase();
  };
  const columnsOf = (written: QualifiedName): string[] | undefined => {
    const table = session.catalog.find(tableNamed(written, database));
    return table && [...table.columns, ...table.partitionColumns].map(({ name }) => name);
  };
  return sketchEffect(parsed.statement, { sql: text, fullName, columnsOf });
}
