// Reads a repository of Hive jobs as it is, with no cluster and no list of what runs first.
//
// Every script is first surveyed: split, given stand-ins for its placeholders, and parsed, which tells what tables each
// statement defines and uses. Then each job is bound in a dry session of its own. When a statement needs a table that
// another job defines, that job is first taken as far as the definition, so even jobs that need each other find an order.
import { resolve } from 'node:path';
import { HiveletError } from '../../errors';
import type { Host } from '../../session/host';
import { processUser } from '../../session/host';
import { readScript, type Script } from '../../session/script';
import { Session, type SessionOptions } from '../../session/session';
import { attempt } from './attempt';
import { otherDialectOf } from './other-dialects';
import { Schedule, type StatementOutcome, type SurveyedJob } from './schedule';
import { jobsIn, ScriptSurvey, type SurveyedStatement, statementOf } from './survey';

export { type ExcludedPaths, findScripts, isFolder } from './files';
export type { Mention } from './mentions';
export type { StatementOutcome } from './schedule';
export type { SurveyedStatement } from './survey';

export interface RepositoryOptions {
  /** A dry one. */
  readonly host: Host;
  readonly session: SessionOptions;
  /** Scripts that come before each job, as from `-i`. */
  readonly init?: readonly string[];
  /** Called for each statement, while its session is still as the statement left it. */
  readonly onStatement: (outcome: StatementOutcome) => void;
  readonly onUnreadable: (file: string, error: HiveletError) => void;
  /** Called for a script that is left out because it was written for another database. */
  readonly onOtherDialect: (file: string, dialect: string) => void;
  readonly onNotice?: (message: string) => void;
}

export async function readRepository(files: readonly string[], reading: RepositoryOptions): Promise<void> {
  const options = { user: processUser(), ...reading.session };
  const openSession = (): Session => new Session(reading.host, options);
  const init = [...scriptsAt(reading.init ?? [], reading)].flatMap((file) => jobsIn(file));
  const repository = new Map(files.map((file) => [resolve(file), file]));
  const paths = [...repository.keys()];
  const sourced = new Set(init.map(({ file }) => file.path));
  const jobs: SurveyedJob[] = [];
  for (const job of [...scriptsAt(files, reading)].flatMap((file) => jobsIn(file, paths))) {
    const session = openSession();
    const survey = new ScriptSurvey(session, repository, options.memory);
    const statements: SurveyedStatement[] = [];
    for (const part of [...init, job]) await survey.add(part, statements);
    await session.close();
    const dialect = statements.every(statementOf) ? undefined : otherDialectOf(job.file.name, job.sql);
    if (dialect) {
      reading.onOtherDialect(job.file.name, dialect);
      continue;
    }
    // Of scripts that source each other in a circle, the first stays.
    if (!sourced.has(job.file.path)) for (const path of survey.sourced) if (path !== job.file.path) sourced.add(path);
    jobs.push({ path: job.file.path ?? '', statements });
  }
  // A script that another sources may rest on that one's USE and SET, so it is checked only there.
  const roots = jobs.filter(({ path }) => !sourced.has(path));
  await new Schedule(roots, openSession, reading.onStatement).run();
}

/** Reads the files as `hivelet -f` would run them: in order, in one session, and with nothing guessed. */
export async function readInOrder(files: readonly string[], reading: RepositoryOptions): Promise<void> {
  const [scout, session] = [new Session(reading.host, reading.session), new Session(reading.host, reading.session)];
  const survey = new ScriptSurvey(scout, undefined, reading.session.memory);
  const unmade = new Set<string>();
  for (const file of scriptsAt([...(reading.init ?? []), ...files], reading)) {
    const statements: SurveyedStatement[] = [];
    await survey.add({ file, sql: file.text }, statements);
    for (const surveyed of statements) {
      const { parsed, mentions } = surveyed;
      const { error, ...outcome } =
        parsed instanceof HiveletError
          ? { error: parsed }
          : await attempt(session, surveyed, parsed.statement, reading);
      const followsOn = unmade.has(error?.details.missingTable?.toLowerCase() ?? '');
      for (const { role, table } of mentions) if (error && role === 'create') unmade.add(table.replace(/.*\./, ''));
      const errors = error && !followsOn ? [error] : [];
      reading.onStatement({ ...outcome, surveyed, mentions, session, errors });
    }
  }
}

function* scriptsAt(files: readonly string[], { onUnreadable, onNotice }: RepositoryOptions): Generator<Script> {
  for (const file of files) {
    try {
      const script = readScript(file, resolve(file));
      if (script.text.includes('\0')) throw new HiveletError('io', `${file} is UTF-16 or binary, and Hive reads UTF-8`);
      if (script.text.includes('\uFFFD')) onNotice?.(`${file} has text that is not UTF-8, which reads as �`);
      yield script;
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      onUnreadable(file, error);
    }
  }
}
