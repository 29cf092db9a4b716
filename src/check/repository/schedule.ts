// Binds the jobs of a repository in an order that lets each statement find what it uses.
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isValidName } from '../../catalog/names';
import { HiveletError } from '../../errors';
import type { QualifiedName, Statement } from '../../parser/ast';
import type { SketchContext } from '../../planner/lineage/sketch';
import type { Session } from '../../session/session';
import { type Attempt, attempt, attemptWithGuesses, judged } from './attempt';
import { Definitions, splitName, type Viewpoint } from './definitions';
import type { Mention } from './mentions';
import { checkNames } from './name-check';
import { isStandIn } from './placeholders';
import { withoutClusterState } from './stand-ins';
import { type SurveyedStatement, statementOf } from './survey';
import { rewriteParts } from './syntax-tree';
import { Uncertainties } from './uncertainties';

/** What came of one statement. With no `errors` and no `doubt`, it was bound whole. */
export interface StatementOutcome extends Omit<Attempt, 'error'> {
  readonly surveyed: SurveyedStatement;
  /** The survey's, with each table's database settled. */
  readonly mentions: readonly Mention[];
  readonly session: Session;
  readonly errors: readonly HiveletError[];
  /** What is known of its tables, for tracing it from its text. It is absent outside a repository. */
  readonly context?: SketchContext;
}

export interface SurveyedJob {
  readonly path: string;
  readonly statements: readonly SurveyedStatement[];
}

interface Progress extends SurveyedJob, Viewpoint {
  next: number;
  /** It is being bound, or is waiting for another job. */
  isActive: boolean;
  session?: Session;
  /** Its temporary tables and views, and whether each could be made. */
  readonly temporary: Map<string, boolean>;
}

interface Definer {
  readonly job: Progress;
  readonly index: number;
}

const UNKNOWN_CLASS = 'unknown';

export class Schedule {
  private readonly jobs: readonly Progress[];
  private readonly definers = { create: new Map<string, Definer[]>(), alter: new Map<string, Definer[]>() };
  /** For each table, the jobs that create it. */
  private readonly creators = new Map<string, Set<Progress>>();
  private readonly javaClasses = new Map<string, string>();
  private readonly uncertainties = new Uncertainties();
  private readonly shared: Session;
  private readonly definitions: Definitions;

  constructor(
    jobs: readonly SurveyedJob[],
    private readonly openSession: () => Session,
    private readonly onStatement: (outcome: StatementOutcome) => void,
  ) {
    this.shared = openSession();
    this.definitions = new Definitions(this.shared.catalog);
    this.jobs = jobs.map((job) => ({
      ...job,
      folder: dirname(job.path),
      next: 0,
      isActive: false,
      own: new Map(),
      temporary: new Map(),
    }));
  }

  async run(): Promise<void> {
    for (const job of this.jobs) {
      for (const [index, surveyed] of job.statements.entries()) await this.register(surveyed, { job, index });
    }
    for (const job of this.jobs) await this.advance(job, job.statements.length - 1);
    await this.shared.close();
  }

  /** Databases and functions are often made by hand, once, so any that a script uses or declares is taken to exist. */
  private async register(surveyed: SurveyedStatement, definer: Definer): Promise<void> {
    const statement = statementOf(surveyed);
    const databases = [surveyed.database];
    if (statement?.kind === 'use' || statement?.kind === 'createDatabase') {
      databases.push((statement.kind === 'use' ? statement.database : statement.name).text);
    }
    if (statement?.kind === 'createFunction') {
      this.javaClasses.set(statement.name.name.text.toLowerCase(), statement.className);
      databases.push(statement.name.database?.text ?? surveyed.database);
    }
    for (const { table, role } of surveyed.mentions) {
      if ((role !== 'create' && role !== 'alter') || isTemporary(statement)) continue;
      const definers = this.definers[role].get(table) ?? [];
      definers.push(definer);
      this.definers[role].set(table, definers);
      if (role !== 'create') continue;
      this.definitions.expect(table);
      this.creators.set(table, (this.creators.get(table) ?? new Set<Progress>()).add(definer.job));
      databases.push(splitName(table).database);
    }
    const span = { start: 0, end: 0 };
    for (const text of databases.filter((name) => isValidName(name) && !this.shared.catalog.findDatabase(name))) {
      const name = { text, quoted: true, span };
      await attempt(this.shared, surveyed, { kind: 'createDatabase', name, ifNotExists: true, properties: [], span });
    }
    if (statement?.kind === 'createFunction' && !statement.temporary) {
      this.shared.state.database = surveyed.database;
      await attempt(this.shared, surveyed, statement);
    }
  }

  private async advance(job: Progress, last: number): Promise<void> {
    if (job.isActive || job.next > last) return;
    job.isActive = true;
    // This lets signals be heard, and keeps a long chain of jobs off the stack.
    await setImmediate();
    job.session ??= this.openSession();
    for (; job.next <= last; job.next++) this.onStatement(await this.bind(job.statements[job.next], job, job.session));
    if (job.next === job.statements.length) await job.session.close();
    job.isActive = false;
  }

  /** Takes every other job that defines the table past its definition. Changes of columns keep the order of their files. */
  private async prepare({ table, role }: Mention): Promise<void> {
    for (const definers of role === 'alter' ? [this.definers.create] : [this.definers.create, this.definers.alter]) {
      const waiting = definers.get(table) ?? [];
      for (let definer = waiting.shift(); definer; definer = waiting.shift()) {
        await this.advance(definer.job, definer.index);
      }
    }
  }

  private async bind(surveyed: SurveyedStatement, job: Progress, session: Session): Promise<StatementOutcome> {
    const { definitions } = this;
    const statement = statementOf(surveyed);
    const isOwn = ({ table }: Mention): boolean => job.own.has(table) || job.temporary.has(table);
    const mentions = surveyed.mentions.map((mention) =>
      isNeeded(mention) && !isOwn(mention) ? { ...mention, table: definitions.resolve(mention.table) } : mention,
    );
    for (const mention of mentions) if (isNeeded(mention) && !isOwn(mention)) await this.prepare(mention);
    const created = mentions.find(({ role }) => role === 'create');
    if (created && isTemporary(statement)) job.temporary.set(created.table, true);
    const permanent = mentions.filter(({ table }) => !job.temporary.has(table));
    const { unknown, errors } = this.lookUp(mentions, job, session);
    const context = this.contextOf(surveyed, mentions, job, session);
    let attempted = await this.attempt(surveyed, mentions, unknown, session, errors);
    if (statement && unknown.length > 0 && !attempted.error) {
      const names = checkNames(statement, surveyed, context);
      const stands = names.error && !this.uncertainties.explain(names.error, mentions);
      attempted = { ...attempted, ...names, error: stands ? names.error : undefined };
    }
    const { error, doubt, observed, effect, isVague, callsJava } = attempted;
    const hasSucceeded = !error && doubt === undefined;
    for (const mention of permanent) {
      if (mention.role !== 'read' && mention.role !== 'write') definitions.settle(mention, hasSucceeded, job);
    }
    this.uncertainties.note(surveyed, mentions, attempted, job);
    if (created && !hasSucceeded && job.temporary.has(created.table)) job.temporary.set(created.table, false);
    if (statement?.kind === 'dropTable') job.temporary.delete(mentions[0].table);
    if (statement?.kind === 'dropDatabase') job.own.clear();
    return {
      doubt,
      observed,
      effect,
      isVague,
      callsJava,
      context,
      surveyed,
      mentions,
      session,
      errors: error ? [...errors, error] : errors,
    };
  }

  private contextOf(
    { database, textAt }: SurveyedStatement,
    mentions: readonly Mention[],
    job: Progress,
    { catalog }: Session,
  ): SketchContext {
    const fullName = (name: QualifiedName): string =>
      mentions.find(({ node }) => node === name)?.table ??
      `${name.database?.text ?? database}.${name.name.text}`.toLowerCase();
    const columnsOf = (name: QualifiedName): readonly string[] | undefined => {
      const table = job.temporary.get(fullName(name)) === false ? undefined : catalog.find(splitName(fullName(name)));
      if (!table) return this.uncertainties.columnNamesOf(fullName(name), job);
      return [...table.columns, ...table.partitionColumns].map((column) => column.name);
    };
    return { textAt, fullName, columnsOf };
  }

  /** Shows the job its tables. It gives those whose columns are not known, and an error for each that is newly missed. */
  private lookUp(
    mentions: readonly Mention[],
    job: Progress,
    session: Session,
  ): { readonly unknown: Mention[]; readonly errors: HiveletError[] } {
    const errors: HiveletError[] = [];
    const unknown = mentions.filter((mention) => {
      if (job.temporary.has(mention.table)) return isNeeded(mention) && !job.temporary.get(mention.table);
      const seen = this.definitions.show(mention, job);
      if (typeof seen === 'object' || !isNeeded(mention) || isBare(mention, session)) return false;
      if (seen === 'absent' && mention.node && !isStandIn(mention.table) && !this.isLeftByEarlierRun(mention, job)) {
        errors.push(absenceOf(mention, session));
        this.definitions.markUnknown(mention.table, job);
      }
      return true;
    });
    return { unknown, errors };
  }

  /** Jobs run day after day, so one may read a table before it rebuilds it, and two may each read what the other makes. */
  private isLeftByEarlierRun({ table }: Mention, job: Progress): boolean {
    const creators = this.creators.get(table);
    if (!creators || job.own.has(table)) return false;
    const drops = ({ mentions }: SurveyedStatement): boolean =>
      mentions.some((mention) => mention.role === 'drop' && mention.table === table);
    return creators.size > 1 || !creators.has(job) || job.statements.some(drops);
  }

  /** Binds as much of a statement as can be known. It adds to `errors` each function that is newly missed. */
  private async attempt(
    surveyed: SurveyedStatement,
    mentions: readonly Mention[],
    unknown: readonly Mention[],
    session: Session,
    errors: HiveletError[],
  ): Promise<Attempt> {
    if (surveyed.parsed instanceof HiveletError) return judged(surveyed.parsed, surveyed);
    const { statement } = surveyed.parsed;
    if (statement.kind === 'createFunction' && !statement.temporary) return {};
    const syntax = withoutClusterState(withSettledNames(statement, surveyed.mentions, mentions), surveyed.standIns);
    const attemptOn = async (part: Statement): Promise<Attempt> => {
      // A script that is given to `hive -i` declares functions for all the others.
      for (const [name, className] of this.javaClasses) {
        if (!session.state.functionClasses.has(name)) session.state.functionClasses.set(name, className);
      }
      const outcome = await attemptWithGuesses(session, surveyed, part, this.uncertainties.hasVagueTypes(mentions));
      const { error } = outcome;
      if (error && this.uncertainties.explain(error, mentions)) return { doubt: error.message };
      const name = error?.details.missingFunction;
      // With a hint, the name is a slip. Without one it is likely a UDF that the cluster has, and is reported once.
      if (!error || !name || error.details.hint || this.javaClasses.has(name)) return outcome;
      errors.push(error);
      this.javaClasses.set(name, UNKNOWN_CLASS);
      return attemptOn(part);
    };
    if (unknown.length === 0) return attemptOn(syntax);
    const doubt = `the columns of ${unknown[0].table} are not known`;
    if (syntax.kind !== 'insert' || syntax.from || unknown.some(({ role }) => role === 'read')) return { doubt };
    // The query of an insert into an unknown table can still be checked.
    const { ctes, branches, span } = syntax;
    const [{ query: body }] = branches;
    if (body.kind === 'values') return { doubt };
    const query = { kind: 'query', query: { kind: 'with', ctes, body, span }, span } as const;
    return { doubt, error: (await attemptOn(query)).error };
  }
}

/** Whether the statement needs the table to exist. */
const isNeeded = ({ role }: Mention): boolean => role !== 'create' && role !== 'drop';

function isTemporary(statement?: Statement): boolean {
  return (statement?.kind === 'createTable' || statement?.kind === 'createView') && statement.temporary === true;
}

/** A name from `-t`, or standard input. */
function isBare({ node }: Mention, { bareTables }: Session): boolean {
  return node !== undefined && !node.database && ['stdin', ...bareTables.names].includes(node.name.text.toLowerCase());
}

function absenceOf({ table, node }: Mention, { catalog }: Session): HiveletError {
  const name = splitName(table);
  try {
    catalog.get(name, node?.span);
  } catch (error) {
    if (error instanceof HiveletError && error.details.missingTable) return error;
  }
  return new HiveletError('semantic', `no table named ${table}`, { span: node?.span, missingTable: name.name });
}

function withSettledNames(statement: Statement, written: readonly Mention[], settled: readonly Mention[]): Statement {
  const moved = settled.filter(({ table }, i) => table !== written[i].table);
  if (moved.length === 0) return statement;
  return rewriteParts(statement, (part) => {
    const { name, span } = part as QualifiedName;
    const mention = name?.text === undefined ? undefined : moved.find(({ node }) => node?.span === span);
    if (!mention || 'kind' in part) return part;
    return { name, span, database: { text: splitName(mention.table).database, quoted: true, span } };
  });
}
