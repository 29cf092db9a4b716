import type { Catalog } from '../catalog';
import { cancellation, HiveletError, type Span } from '../errors';
import type { Execution, ExecutionOptions } from '../exec/execution';
import type { BareTable } from '../formats/bare';
import { TypeMisfit } from '../formats/misfit';
import type { Insert, Query } from '../parser/ast';
import { planStatement } from '../planner';
import { type Environment, type Source, sourcesOf } from '../planner/bind';
import type { Effect } from '../planner/lineage/model';
import type { PhysicalPlan } from '../planner/physical';
import type { LogicalPlan, Plan } from '../planner/plan';
import { inputsOf } from '../planner/tree';
import type { QueryContext } from '../settings';
import { SniffedTables } from './bare-tables';
import type { RunOptions } from './connection';
import type { SessionState, StatementContext } from './context';
import type { Session } from './session';

/** One SQL statement's link to its session. It lasts over all attempts at the statement. */
export class StatementRun implements StatementContext {
  readonly catalog: Catalog;
  readonly state: SessionState;
  readonly dry: boolean;
  effect?: Effect;
  private readonly sniffed: SniffedTables;
  private readRows = false;

  constructor(
    private readonly session: Session,
    readonly options: RunOptions,
    readonly query: QueryContext,
  ) {
    this.catalog = session.catalog;
    this.state = session.state;
    this.dry = session.catalog.dry;
    this.sniffed = new SniffedTables(session.bareTables, this.notice);
  }

  get bareNames(): readonly string[] {
    return this.session.bareTables.names;
  }

  get readsStdin(): boolean {
    return this.sniffed.readsStdin;
  }

  readonly notice = (message: string): void => this.options.onNotice?.(message);

  expect(bytes: number): void {
    if (!this.dry) this.session.host.engine.expect(bytes, this.query);
  }

  note(effect: Effect): void {
    this.effect = effect;
  }

  bareTable(source: Source): Promise<BareTable | undefined> {
    return this.sniffed.open(source);
  }

  async environment(reader?: Query | Insert): Promise<Environment> {
    const { catalog, query: context, sniffed } = this;
    const mayStopEarly = reader?.kind === 'select' && reader.limit !== undefined && reader.orderBy.length === 0;
    const onSize = mayStopEarly ? undefined : (bytes: number): void => this.expect(bytes);
    for (const source of reader ? sourcesOf(reader, { catalog, context }) : []) {
      await unlessCancelled(sniffed.open(source, onSize), this.options.signal).catch((error) =>
        rethrowAt(error, source.span),
      );
    }
    const { macros, functionClasses } = this.state;
    return {
      catalog,
      context,
      macros,
      functionClasses,
      notice: this.notice,
      bareTable: (source) => sniffed.get(source),
    };
  }

  plan(logical: LogicalPlan): PhysicalPlan {
    if (!this.session.mayRunPrograms && runsProgram(logical)) {
      throw new HiveletError('permission', 'this session may not run programs with TRANSFORM, MAP or REDUCE');
    }
    return planStatement(logical, this.query);
  }

  start(plan: PhysicalPlan, how: Pick<ExecutionOptions, 'resumeAt' | 'analyze'> = {}): Execution {
    const { host, bareTables } = this.session;
    const stdin = this.readsStdin ? bareTables.stdin : undefined;
    if (stdin && plan.mode === 'fetch') bareTables.spendStdin();
    bareTables.rejects?.protect(
      plan.operators.flatMap((op) => (op.kind === 'scan' ? op.files.map(({ file }) => file.path) : [])),
    );
    this.readRows = true;
    const { signal, onStart } = this.options;
    const execution = host.engine.execute(plan, this.query, { ...how, stdin, signal, onNotice: this.notice });
    onStart?.(() => (stdin && !stdin.ended ? { done: stdin.offset, total: 0 } : execution.progress()));
    return execution;
  }

  /** Writes out the bad rows that the statement has met, however it ended. */
  flushRejects(): void {
    const message = this.readRows && this.sniffed.readsCsv ? this.session.bareTables.rejects?.flush() : undefined;
    if (message) this.notice(message);
  }

  /** Widens the column that the error is about, and says how. An error that this cannot mend is thrown again. */
  recover(error: unknown): string {
    if (!(error instanceof TypeMisfit)) throw error;
    const type = this.sniffed.widen(error.misfit);
    if (type === undefined) throw error;
    const { position } = error.details;
    const place = position ? `${position.file}:${position.line}: ` : '';
    return `${place}column ${error.misfit.column} is read as ${type} from the value '${error.misfit.text}' on`;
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

function rethrowAt(error: unknown, span: Span): never {
  throw error instanceof HiveletError ? error.withDefaults({ span }) : error;
}

function runsProgram({ shared, outputs }: LogicalPlan): boolean {
  const plans = new Set<Plan>([...shared, ...outputs.map((output) => output.input)]);
  for (const plan of plans) {
    if (plan.kind === 'script') return true;
    for (const input of inputsOf(plan)) plans.add(input);
  }
  return false;
}
