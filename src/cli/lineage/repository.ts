import { findScripts, readRepository, type StatementOutcome } from '../../check/repository';
import { splitName } from '../../check/repository/definitions';
import { readCheckSettings } from '../../check/settings-file';
import { counted } from '../../errors/wording';
import type { Statement } from '../../parser/ast';
import { DataFlow, type TextualInputs } from '../../planner/lineage/flow';
import type { Effect } from '../../planner/lineage/model';
import { type SketchContext, sketchEffect } from '../../planner/lineage/sketch';
import { referencesOf } from '../../planner/lineage/sketch/references';
import { traceLineage } from '../../planner/lineage/trace';
import { reportNotice } from '../messages';
import type { SessionFlags } from '../options';
import { repositoryOptionsOf } from '../repository-options';
import { wordedAsWritten } from './wording';

/** One graph for the scripts under a folder. A statement that does not bind is traced from its syntax. */
export async function traceRepository(folder: string, flags: SessionFlags): Promise<DataFlow> {
  const settings = readCheckSettings(undefined, folder);
  const flow = new DataFlow(false);
  // A script that several others source is read once for each.
  const seen = new Set<string>();
  let sketched = 0;
  await readRepository(findScripts([folder], settings), {
    ...(await repositoryOptionsOf(settings, flags)),
    onUnreadable: (_, error) => reportNotice(error.message),
    onOtherDialect: (file, dialect) => reportNotice(`${file} looks like ${dialect}, and is left out`),
    onStatement: (outcome) => {
      const { parsed, text: sql, database, positionOf } = outcome.surveyed;
      const { file, line } = positionOf();
      const key = JSON.stringify([file, line, database, sql]);
      if (seen.has(key) || flags.init?.includes(file)) return;
      seen.add(key);
      const { context, errors, doubt } = outcome;
      if (!('statement' in parsed) || !context) {
        // What does not parse and is no error is GRANT and the like, or a placeholder for a whole statement.
        const mayWrite = errors.length > 0 || /\b(select|import)\b.*\bfrom\b/is.test(sql);
        if (mayWrite) reportNotice(`${file}:${line} is left out: ${errors[0]?.message ?? doubt}`);
        return;
      }
      const { statement } = parsed;
      const effect = effectOf(outcome, statement, context);
      if (!outcome.effect && effect?.kind === 'sketch') sketched++;
      flow.add({ file, line, sql }, effect, readingOf(outcome, statement, context));
      if (statement.kind === 'createTable' && !statement.temporary)
        flow.declare(context.fullName(statement.name), context.columnsOf(statement.name) ?? []);
    },
  });
  flow.joinUnknownColumns();
  if (sketched > 0)
    reportNotice(`${counted(sketched, 'statement')} could be traced only from the text; hivelet check says why`);
  return flow;
}

/** The tables that a statement reads, and the columns of them that it names. */
function readingOf(
  { mentions, session }: StatementOutcome,
  statement: Statement,
  context: SketchContext,
): TextualInputs {
  const tables = [...new Set(mentions.flatMap(({ table, role }) => (role === 'read' ? [table] : [])))];
  const views = tables.filter((table) => session.catalog.find(splitName(table))?.kind === 'view');
  return { tables, views, used: referencesOf(statement, context).used };
}

function effectOf(outcome: StatementOutcome, statement: Statement, context: SketchContext): Effect | undefined {
  const { effect, callsJava, surveyed } = outcome;
  if (effect && (effect.kind !== 'write' || (!callsJava && surveyed.standIns.length === 0))) return effect;
  const sketch = sketchEffect(statement, context);
  if (!effect) return sketch;
  const bound = traceLineage(effect.plan, effect.targets);
  if (sketch?.kind !== 'sketch' || sketch.outputs.length !== bound.length) return effect;
  return { kind: 'sketch', outputs: bound.map((output, i) => wordedAsWritten(output, sketch.outputs[i])) };
}
