import type { Execution, FetchPosition } from '../exec/execution';
import type { Explain, Query, QueryStatement, Statement } from '../parser/ast';
import { bindQuery, resultFields } from '../planner/bind';
import { describePlan } from '../planner/explain';
import { trimConstants } from '../planner/fetch-task';
import type { PhysicalPlan } from '../planner/physical';
import type { Output } from '../planner/plan';
import { summaryOf } from '../planner/summary';
import { setting } from '../settings';
import { meterS3Traffic } from '../storage/s3/connection';
import type { Field } from '../types';
import { Batch } from '../vectors/batch';
import { openCursor, type Result } from './connection';
import type { Listing, Write } from './context';
import { type SqlStatement, textResult } from './shell';
import type { StatementRun } from './statement-run';
import { handleStatement } from './statements';

type Handled = Exclude<SqlStatement, QueryStatement | Explain>;
type Planned = Extract<
  Statement,
  { kind: 'query' | 'insert' | 'update' | 'delete' | 'merge' | 'createTable' | 'alterMaterializedView' }
>;

interface PlannedQuery {
  readonly kind: 'query';
  readonly fields: readonly Field[];
  readonly qualifiers: Output['qualifiers'];
  readonly physical: PhysicalPlan;
}

type PlannedWrite = Write & { readonly physical: PhysicalPlan };

export function isPlanned(statement: Statement): statement is Planned {
  const { kind } = statement;
  if (kind === 'createTable') return statement.query !== undefined;
  if (kind === 'alterMaterializedView') return statement.action === 'rebuild';
  return ['query', 'insert', 'update', 'delete', 'merge'].includes(kind);
}

/**
 * Starts a query, and runs it up to its first rows. Only then are its types known: a value that does not fit a bare
 * file's column makes that column wider, and the query is planned again.
 */
export async function runQuery(statement: QueryStatement, run: StatementRun): Promise<Result> {
  let planned = await planQuery(statement, run);
  if (run.dry) return { kind: 'done' };

  async function* chunks<T>(read: (execution: Execution) => AsyncGenerator<T>): AsyncGenerator<T> {
    let resumeAt: FetchPosition | undefined;
    for (let delivered = false; ; planned = await planQuery(statement, run)) {
      const streams = planned.physical.mode === 'fetch';
      const execution = run.start(planned.physical, { resumeAt });
      let retries = false;
      try {
        for await (const chunk of read(execution)) {
          if (!streams) run.catalog.checkReads();
          delivered = true;
          yield chunk;
        }
        return run.catalog.checkReads();
      } catch (error) {
        if (delivered && !run.options.widens) throw error;
        const change = await run.recover(error);
        retries = true;
        if (delivered) run.notice(change);
        // Starting again is simplest, but is impossible once rows have been delivered or a pipe has been read.
        if (streams && (delivered || !run.sources.canRewind)) resumeAt = execution.position;
      } finally {
        if (!retries) run.flushRejects();
      }
    }
  }

  const { encoding } = run.options;
  const table = {
    ordered: statement.summarize || isOrdered(statement.query),
    hiveHeader: hiveHeader(run, planned.fields, planned.qualifiers),
  };
  if (encoding) {
    const cursor = await openCursor(chunks((execution) => execution.encoded(encoding)));
    return { kind: 'encoded', ...table, fields: planned.fields, encoding, cursor };
  }
  const cursor = await openCursor(chunks((execution) => execution.batches()));
  return { kind: 'rows', ...table, fields: planned.fields, context: run.query, cursor };
}

/** Runs a write, or a statement that needs no plan. */
export function runOther(statement: Handled, run: StatementRun): Promise<Result> {
  return widening(run, async () => {
    const outcome = await prepare(statement, run);
    if (!outcome) return { kind: 'done' };
    if (outcome.kind === 'listing') return listed(outcome, statement, run);
    const written = await commit(outcome, run.dry ? undefined : run.start(outcome.physical), run);
    return outcome.tally === undefined ? { kind: 'done', written } : { kind: 'done', written, isChange: true };
  });
}

/** The EXPLAIN statement. As in Hive, EXPLAIN ANALYZE of a write changes nothing. */
export async function runExplain({ statement, analyze, formatted }: Explain, run: StatementRun): Promise<Result> {
  if (!isPlanned(statement)) return textResult('Explain', ['This statement reads no rows, and has no plan.'].values());
  const result = await runAnalysis(statement, run, analyze ? 'analyze' : 'plan', false);
  return result.kind === 'plan' ? { ...result, json: formatted } : result;
}

/** Gives a statement's plan in place of its rows. */
export function runAnalysis(
  statement: Planned,
  run: StatementRun,
  depth: 'plan' | 'analyze',
  commits = true,
): Promise<Result> {
  const s3Traffic = depth === 'analyze' ? meterS3Traffic() : undefined;
  run.explains = true;
  return widening(run, async () => {
    const planned = await (statement.kind === 'query' ? planQuery(statement, run) : prepare(statement, run));
    if (!planned || planned.kind === 'listing') return { kind: 'done' };
    const execution = depth === 'analyze' && !run.dry ? run.start(planned.physical, { analyze: true }) : undefined;
    if (planned.kind === 'query') await discardRows(execution);
    // A dry run commits to a catalog in memory, where later statements will look for a table that this one makes.
    else if (commits && (execution || run.dry)) await commit(planned, execution, run);
    else if (execution) await discardFiles(planned, execution, run);
    const plan = describePlan(planned.physical, execution?.statistics);
    const s3 = s3Traffic?.();
    return { kind: 'plan', plan: s3 ? { ...plan, s3 } : plan, json: false };
  });
}

function planQuery({ query, summarize }: QueryStatement, run: StatementRun): Promise<PlannedQuery> {
  return run.catalog.withSnapshot(async () => {
    const environment = await run.environment(query);
    const rows = (run.options.bind ?? bindQuery)(query, environment, run.sources);
    const bound = summarize ? bindQuery(summaryOf(query, resultFields(rows)), environment) : rows;
    const logical = run.options.encoding?.format === 'hive' ? trimConstants(bound, run.query) : bound;
    const [{ qualifiers }] = logical.outputs;
    return { kind: 'query', fields: resultFields(logical), qualifiers, physical: await run.plan(logical) };
  });
}

function prepare(statement: Handled, run: StatementRun): Promise<PlannedWrite | Listing | undefined> {
  return run.catalog.withSnapshot(async () => {
    const outcome = await handleStatement(statement, run);
    return outcome?.kind === 'write' ? { ...outcome, physical: await run.plan(outcome.plan) } : outcome;
  });
}

/** Makes attempts until every column of the bare files has a type that fits. */
async function widening(run: StatementRun, attempt: () => Promise<Result>): Promise<Result> {
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        await run.recover(error);
      }
    }
  } finally {
    run.flushRejects();
  }
}

/** Gives the number of rows written, or changed. */
async function commit(write: Write, execution: Execution | undefined, run: StatementRun): Promise<number> {
  let rows = 0;
  await write.perform(async (folders) => {
    const files = execution ? await execution.write(folders) : write.plan.outputs.map(() => []);
    run.catalog.checkReads();
    rows = (write.tally === undefined ? files.flat() : files[write.tally]).reduce((sum, file) => sum + file.rows, 0);
    return files;
  });
  return rows;
}

async function discardRows(execution?: Execution): Promise<void> {
  for await (const batch of execution?.batches() ?? []) batch.vectors();
}

async function discardFiles(write: Write, execution: Execution, { catalog }: StatementRun): Promise<void> {
  const staging = catalog.warehouse.stage();
  try {
    await execution.write(write.plan.outputs.map(() => staging.folderNear(catalog.warehouse.root)));
  } finally {
    staging.discard();
  }
}

async function listed({ fields, rows }: Listing, { kind }: Handled, run: StatementRun): Promise<Result> {
  if (kind === 'dfs' || kind === 'showCreateTable' || kind === 'showCreateDatabase' || kind === 'describeFunction') {
    return textResult(fields[0].name, rows.map((row) => row.join('\t')).values());
  }
  const types = fields.map((field) => field.type);
  const cursor = await openCursor([Batch.fromRows(types, rows)].values());
  return { kind: 'rows', fields, cursor, ordered: false, hiveHeader: hiveHeader(run, fields) };
}

/** Hive spells a column that came from a `*`, or was written with its table, as `table.column`. */
function hiveHeader(run: StatementRun, fields: readonly Field[], tables?: Output['qualifiers']): string[] | undefined {
  if (!setting(run.query, 'hive.cli.print.header')) return undefined;
  const qualifies = setting(run.query, 'hive.resultset.use.unique.column.names');
  return fields.map(({ name }, index) => (qualifies && tables?.[index] ? `${tables[index]}.${name}` : name));
}

function isOrdered(query: Query): boolean {
  if (query.kind === 'with') return isOrdered(query.body);
  return query.kind !== 'values' && query.orderBy.length > 0;
}
