import type { Catalog } from '../catalog';
import { cancellation, HiveletError } from '../errors';
import type { Execution, ExecutionOptions } from '../exec/execution';
import type { BareTable } from '../formats/bare';
import type { Reader } from '../parser/ast';
import { planStatement } from '../planner';
import { type Environment, sourcesOf } from '../planner/bind';
import type { Effect } from '../planner/lineage/model';
import type { PhysicalPlan } from '../planner/physical';
import type { LogicalPlan, Plan } from '../planner/plan';
import { inputsOf } from '../planner/tree';
import type { QueryContext } from '../settings';
import type { BareName } from '../sources/bare-tables';
import { fetchEndsAhead } from '../sources/fetch-ahead';
import { StatementSources } from '../sources/statement-sources';
import { ownS3Thread } from '../storage/s3/connection';
import type { Value } from '../types/values';
import type { RunOptions } from './connection';
import type { SessionState, StatementContext } from './context';
import type { Session } from './session';

/** One SQL statement's link to its session. It lasts over all attempts at the statement. */
export class StatementRun implements StatementContext {
  readonly catalog: Catalog;
  readonly state: SessionState;
  readonly dry: boolean;
  effect?: Effect;
  /** Whether the plan is to be shown, with its estimates. */
  explains = false;
  readonly sources: StatementSources;

  constructor(
    private readonly session: Session,
    readonly options: RunOptions,
    readonly query: QueryContext,
  ) {
    this.catalog = session.catalog;
    this.catalog.beginStatement(this.notice);
    this.state = session.state;
    this.dry = session.catalog.dry;
    this.sources = new StatementSources(session.bareTables, this.notice);
  }

  get bareNames(): readonly string[] {
    return this.session.bareTables.names;
  }

  readonly notice = (message: string): void => this.options.onNotice?.(message);

  expect(bytes: number): void {
    if (!this.dry) this.session.host.engine.expect(bytes, this.query);
  }

  note(effect: Effect): void {
    this.effect = effect;
  }

  async bareTable(name: BareName): Promise<BareTable | undefined> {
    await unlessCancelled(this.sources.open([name]), this.options.signal);
    return this.sources.get(name)?.sampled;
  }

  async environment(reader?: Reader, database: string = this.query.database): Promise<Environment> {
    const { catalog, sources } = this;
    const context = { ...this.query, database };
    const temporaryView: Environment['temporaryView'] = (name) => this.state.temporaryViews.get(name);
    const mayStopEarly = reader?.kind === 'select' && reader.limit !== undefined && reader.orderBy.length === 0;
    const onSize = mayStopEarly ? undefined : (bytes: number): void => this.expect(bytes);
    if (reader) {
      const { names, tables, countsKeys } = sourcesOf(reader, { catalog, context, temporaryView });
      // A table in S3 is rarely small, and threads are best started while its listing is awaited.
      if (!this.dry && tables.some(({ location }) => catalog.paths.isInS3(location))) {
        ownS3Thread();
        onSize?.(Number.POSITIVE_INFINITY);
      }
      await unlessCancelled(sources.open(names, onSize), this.options.signal);
      // A statement whose plan does not depend on estimates does not pay for them.
      const isJoin = tables.length + names.filter((name) => sources.get(name)).length > 1;
      if (isJoin || countsKeys || this.explains) await sources.measure(catalog, tables);
    }
    const { macros, functionClasses } = this.state;
    return {
      catalog,
      context,
      macros,
      functionClasses,
      temporaryView,
      notice: this.notice,
      types: this.options.observed?.types,
      bareTable: (name) => sources.get(name),
      declaredTable: (table) => sources.declared(catalog, table, context),
    };
  }

  async plan(logical: LogicalPlan): Promise<PhysicalPlan> {
    if (!this.session.mayRunPrograms && runsProgram(logical)) {
      throw new HiveletError('permission', 'this session may not run programs with TRANSFORM, MAP or REDUCE');
    }
    const { observed } = this.options;
    if (observed) observed.plan = logical;
    if (observed?.bindsOnly && this.dry) return { mode: 'staged', operators: [] };
    const plan = planStatement(logical, this.query, this.explains);
    const knowsMore = await unlessCancelled(this.sources.measureScanned(), this.options.signal);
    return knowsMore ? planStatement(logical, this.query, this.explains) : plan;
  }

  start(plan: PhysicalPlan, how: Pick<ExecutionOptions, 'resumeAt' | 'analyze'> = {}): Execution {
    const { pipes } = this.sources;
    const { signal, onStart } = this.options;
    const scans = plan.operators.flatMap((op) => (op.kind === 'scan' ? [op.files.map(({ file }) => file)] : []));
    for (const files of scans) fetchEndsAhead(files);
    this.sources.beginScan(scans.flat());
    const execution = this.session.host.engine.execute(plan, this.query, {
      ...how,
      pipes,
      signal,
      onNotice: this.notice,
    });
    onStart?.(() => {
      // Nobody knows how long a pipe is until it has ended.
      const done = [...pipes.values()].at(0)?.bytesSoFar;
      return done === undefined ? execution.progress() : { done, total: 0 };
    });
    return execution;
  }

  async rowsOf(plan: LogicalPlan): Promise<Value[][]> {
    const rows: Value[][] = [];
    for await (const batch of this.start(planStatement(plan, this.query)).batches()) {
      for (let row = 0; row < batch.length; row++) rows.push(batch.row(row));
    }
    return rows;
  }

  /** Writes out the bad rows that the statement has met, however it ended. */
  flushRejects(): void {
    this.sources.flushRejects();
  }

  /** Has the sources mend what made the last plan fail, and says how. An error that cannot be mended is thrown again. */
  recover(error: unknown): Promise<string> {
    return unlessCancelled(this.sources.recover(error), this.options.signal);
  }
}

/** Taking a sample of a silent pipe may never end. */
function unlessCancelled<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(cancellation());
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
  });
}

function runsProgram({ shared, outputs }: LogicalPlan): boolean {
  const plans = new Set<Plan>([...shared, ...outputs.map((output) => output.input)]);
  for (const plan of plans) {
    if (plan.kind === 'script') return true;
    for (const input of inputsOf(plan)) plans.add(input);
  }
  return false;
}
