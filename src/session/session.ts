// A session takes a statement from text to rows. It fills in variables (`./substitution`), parses the text, and then
// either changes the catalog (`./statements`) or plans and runs a query (`./running`). The command line, the library
// (`./library`) and the server all run statements this way. What several sessions share belongs to their host
// (`./host`).
import { type Catalog, DEFAULT_DATABASE, type TemporaryTables } from '../catalog';
import { cancellation, HiveletError } from '../errors';
import { cleanUpInterrupted } from '../errors/interruption';
import { explainStackOverflow } from '../errors/limits';
import { maskSecrets } from '../errors/secrets';
import { functionsOf } from '../functions/registry';
import { parseStatement } from '../parser';
import type { Statement } from '../parser/ast';
import { lineageRecord } from '../planner/lineage/record';
import { traceLineage } from '../planner/lineage/trace';
import { setting } from '../settings';
import { type BareOptions, BareTables } from '../sources/bare-tables';
import { type PathLayer, Paths } from '../storage/paths';
import { type Connection, type Directive, type Result, type RunOptions, watchResult } from './connection';
import type { SessionState } from './context';
import { callHook } from './hooks';
import { type Host, processUser } from './host';
import { isPlanned, runAnalysis, runExplain, runOther, runQuery } from './running';
import { locate, type ScriptStatement } from './script';
import { isShellCommand, runShellCommand, type SqlStatement } from './shell';
import { StatementRun } from './statement-run';
import type { Substitution } from './substitution';
import { currentTime, type SavedVariables, Variables } from './variables';

const MAX_COMPLETED_TABLES = 50;

export interface SessionOptions extends BareOptions {
  readonly database?: string;
  readonly user?: string;
  /** Where relative paths start. */
  readonly cwd?: string;
  /** The local folder that stands for each URI, such as `hdfs://prod/data`. */
  readonly mounts?: ReadonlyMap<string, string>;
  /** Takes all that statements write outside the warehouse, so that the real files stay as they are. */
  readonly layer?: PathLayer;
  /** The settings that the session starts with, as `--hiveconf` gives them. */
  readonly settings?: Iterable<readonly [key: string, value: string]>;
  /** The variables that the session starts with, as `--hivevar` gives them. */
  readonly variables?: Iterable<readonly [name: string, value: string]>;
  /** Assignments that are treated like SET statements, and so must obey the restrictions. */
  readonly clientSettings?: Iterable<readonly [key: string, value: string]>;
  /** The memory budget, if the user chose one. A statement too long to plan within it is refused. */
  readonly memory?: number;
  /** What the session may not do, where its client is not the owner of this process. */
  readonly restrictions?: Restrictions;
  /** Go on from where an earlier session with the same options left off, perhaps in another process. */
  readonly saved?: SavedSession;
  /** For temporary tables that must outlive this session. */
  readonly temporaryTables?: TemporaryTables;
}

/** What statements have changed in a session, but for its temporary tables. It is plain data. */
export interface SavedSession {
  readonly state: SessionState;
  readonly variables: SavedVariables;
}

export interface Restrictions {
  /** The only folders that a statement may reach. */
  readonly paths: readonly string[];
  /** Whether TRANSFORM and `!command` may start programs. */
  readonly programs: boolean;
  /** Whether `${env:…}`, and the folders in `${system:…}`, may be read. */
  readonly environment: boolean;
  /** Whether SET may raise a limit, or change how the engine uses memory and threads. */
  readonly tuning: boolean;
}

/** One user's run of statements, with its own settings, current database and temporary objects. */
export class Session implements Connection {
  readonly catalog: Catalog;
  readonly state: SessionState;
  readonly bareTables: BareTables;
  readonly mayRunPrograms: boolean;
  private readonly variables: Variables;
  private readonly memory: number | undefined;
  readonly user: string;

  constructor(
    readonly host: Host,
    options: SessionOptions = {},
  ) {
    const { cwd = process.cwd(), user = processUser(), mounts, restrictions } = options;
    const defaultFileSystem = (): string | undefined =>
      this.variables.settings.get('fs.defaultFS') ?? this.variables.settings.get('fs.default.name');
    const paths = new Paths({
      cwd,
      mounts,
      allowed: restrictions?.paths,
      layer: options.layer,
      defaultFileSystem,
      s3Access: () => ({ settings: this.variables.s3Settings, memory: host.engine.memoryBudget }),
      user,
    });
    const environment = restrictions?.environment === false ? undefined : process.env;
    this.user = user;
    this.memory = options.memory;
    this.mayRunPrograms = restrictions?.programs ?? true;
    this.variables = new Variables({
      ...options,
      user,
      cwd: paths.cwd,
      environment,
      tuning: restrictions?.tuning,
      isRestricted: restrictions !== undefined,
    });
    if (options.saved) this.variables.restore(options.saved.variables);
    for (const [key, value] of options.clientSettings ?? []) this.variables.set(key, value);
    const read = { ...options.read, memoryBudget: host.engine.memoryBudget };
    this.bareTables = new BareTables(
      { ...options, read },
      paths,
      () => host.engine.newScratchFile(),
      (path) => this.catalog.shadowedFiles(path),
    );
    this.catalog = host.openCatalog(paths, options.temporaryTables);
    try {
      this.state = options.saved?.state ?? this.initialState(options.database);
    } catch (error) {
      host.closeCatalog(this.catalog);
      throw error;
    }
  }

  get database(): string {
    return this.state.database;
  }

  get ignoresErrors(): boolean {
    return setting(this.variables, 'hive.cli.errors.ignore');
  }

  async execute(written: ScriptStatement, options: RunOptions = {}): Promise<Result | Directive> {
    let substitution: Substitution | undefined;
    const place = (error: unknown): unknown => placed(error, written, substitution);
    const notice = onceEach(options.onNotice);
    try {
      if (options.signal?.aborted) throw cancellation();
      substitution = this.variables.substitute(written.text);
      const { text, unset } = substitution;
      const statement = options.syntax ?? parseStatement(text, this.memory);
      // A SET may name a variable that is set later.
      if (statement.kind !== 'set') for (const name of unset) notice(`${name} is not set, and stays as written`);
      if (isShellCommand(statement)) {
        const { variables, mayRunPrograms, catalog } = this;
        const context = { variables, mayRunPrograms, catalog, notice, script: written.script, signal: options.signal };
        const result = await runShellCommand(statement, context);
        return result.kind === 'text' ? watchResult(result, place) : result;
      }
      const run = this.newRun({ ...options, onNotice: notice });
      return await watchResult(await runSql(statement, run), place, () => this.report(written, text, run));
    } catch (error) {
      throw place(error);
    }
  }

  /** The text with the session's variables filled in. */
  substitute(text: string): Substitution {
    return this.variables.substitute(text);
  }

  /** A setting's text, if it has been set. */
  settingText(name: string): string | undefined {
    return this.variables.settings.get(name);
  }

  /** What a statement would be if it ran now. */
  parse(written: ScriptStatement): Statement {
    let substitution: Substitution | undefined;
    try {
      substitution = this.variables.substitute(written.text);
      return parseStatement(substitution.text, this.memory);
    } catch (error) {
      throw placed(error, written, substitution);
    }
  }

  async vocabulary(): Promise<string[]> {
    const { catalog, database, bareTables } = this;
    catalog.beginStatement();
    const names = catalog.tableNames(database);
    // Each of a metastore's tables costs a round trip.
    const described = this.host.remote && names.length > MAX_COMPLETED_TABLES ? [] : names;
    const declared = described.flatMap((name) => catalog.find({ database, name }) ?? []);
    const columns = declared.flatMap((table) => [...table.columns, ...table.partitionColumns]);
    return [
      ...catalog.databaseNames(),
      ...names,
      ...bareTables.names,
      ...this.state.temporaryViews.keys(),
      ...columns.map((column) => column.name),
      ...(await bareTables.columnNames()),
      ...functionsOf(this.host).names(),
      ...this.state.macros.keys(),
      ...this.state.functionClasses.keys(),
    ];
  }

  save(): SavedSession {
    return { state: this.state, variables: this.variables.save() };
  }

  async abandonStatement(): Promise<void> {
    await this.host.engine.abandonJobs();
    cleanUpInterrupted();
  }

  async close(): Promise<void> {
    this.bareTables.close();
    this.host.closeCatalog(this.catalog);
  }

  private initialState(written?: string): SessionState {
    const database = written === undefined ? DEFAULT_DATABASE : this.catalog.database(written).name;
    return { database, macros: new Map(), functionClasses: new Map(), temporaryViews: new Map() };
  }

  private newRun(options: RunOptions): StatementRun {
    return new StatementRun(this, options, {
      now: currentTime(this.variables),
      database: this.database,
      user: this.user,
      settings: this.variables.overlaid(options.settings),
      plugins: this.host.plugins,
    });
  }

  /** Tells whoever asked that a statement has succeeded. If nobody did, its lineage is never worked out. */
  private async report(
    { script, line }: ScriptStatement,
    sql: string,
    { effect, options }: StatementRun,
  ): Promise<void> {
    const statement = { file: script.name, line, sql: maskSecrets(sql) };
    if (effect) options.onEffect?.(statement, effect);
    if (this.catalog.dry || this.host.hooks.length === 0) return;
    const outputs = effect?.kind === 'write' ? traceLineage(effect.plan, effect.targets) : [];
    const record = { ...statement, user: this.user, ...lineageRecord(outputs) };
    for (const hook of this.host.hooks) await callHook(hook, record);
  }
}

function runSql(statement: SqlStatement, run: StatementRun): Promise<Result> {
  const { explain } = run.options;
  if (statement.kind === 'explain') return runExplain(statement, run);
  if (explain && isPlanned(statement)) return runAnalysis(statement, run, explain);
  return statement.kind === 'query' ? runQuery(statement, run) : runOther(statement, run);
}

function placed(thrown: unknown, written: ScriptStatement, substitution?: Substitution): unknown {
  const error = explainStackOverflow(thrown);
  const span = error instanceof HiveletError ? error.details.span : undefined;
  return locate(error, written, span && (substitution?.writtenSpan(span) ?? span));
}

function onceEach(tell?: (message: string) => void): (message: string) => void {
  const told = new Set<string>();
  return (message) => {
    if (!told.has(message)) tell?.(message);
    told.add(message);
  };
}
