// The first pass over a script. It follows SET, USE and SOURCE, which need no table, and parses every statement.
import { HiveletError, type Position, type Span, unlessRefused } from '../../errors';
import type { ParsedStatement } from '../../parser';
import type { Statement } from '../../parser/ast';
import { readScript, type Script, type ScriptStatement, statementsOf } from '../../session/script';
import type { Session } from '../../session/session';
import { scriptMeantBy } from './files';
import { type Mention, mentionsInText, mentionsOf } from './mentions';
import { withoutOtherSyntax } from './other-syntax';
import { asTemplates, parseFilled } from './placeholders';
import { sqlInShellScript } from './shell';
import { blanked, withoutTemplateTags } from './templates';

/** SQL that runs in one session: a whole file, or what a shell script hands to one `hive -e`. */
export interface HiveJob {
  readonly file: Script;
  readonly sql: string;
  /** For each character of `sql`, its offset in the file, unless the two are the same. */
  readonly origins?: readonly number[];
}

export interface SurveyedStatement {
  readonly written: ScriptStatement;
  /** With its variables filled in. Spans count in this. */
  readonly text: string;
  readonly standIns: readonly Span[];
  readonly parsed: ParsedStatement | HiveletError;
  readonly database: string;
  readonly mentions: readonly Mention[];
  /** The statement, with the comments above it and the rest of its last line. */
  readonly surroundings: string;
  /** Where a span is in the user's file. Without one, it gives the statement's line. */
  positionOf(span?: Span): Position;
  /** The text of a span, with its placeholders and not their stand-ins. */
  textAt(span: Span): string;
}

const MAX_SOURCE_DEPTH = 64;
const SEMICOLON_AT_END_OF_LINE = /^(?![ \t]*--).*;(?=[ \t]*(?:--.*)?\r?\n)/m;

export const statementOf = ({ parsed }: SurveyedStatement): Statement | undefined =>
  parsed instanceof HiveletError ? undefined : parsed.statement;

/** `scripts` are the absolute paths of the repository's. A shell script may source one of them. */
export function jobsIn(file: Script, scripts: readonly string[] = []): HiveJob[] {
  if (!/\.(sh|bash|ksh)$/i.test(file.name)) return [{ file, sql: file.text }];
  const library = (written: string): string | undefined => {
    const path = scriptMeantBy(written, file.path ?? '', scripts);
    // One that cannot be read is reported in its own turn.
    return path && unlessRefused(() => readScript(path, path).text);
  };
  return sqlInShellScript(file.text, library).map(({ text, origins }) => ({ file, sql: text, origins }));
}

export class ScriptSurvey {
  /** The paths of the scripts that were sourced. */
  readonly sourced = new Set<string>();
  private database: string;

  constructor(
    private readonly session: Session,
    /** The repository's scripts, by their absolute paths. Without a repository, nothing is guessed. */
    private readonly repository: ReadonlyMap<string, string> | undefined,
    private readonly memory?: number,
  ) {
    this.database = session.database;
  }

  /** Adds the job's statements, and those of the scripts that it sources. It gives false after a QUIT. */
  async add(job: HiveJob, found: SurveyedStatement[], depth = 0): Promise<boolean> {
    const sql = this.repository ? withoutOtherSyntax(withoutTemplateTags(job.sql)) : job.sql;
    for (const surveyed of this.statementsIn(job, sql)) {
      const statement = statementOf(surveyed);
      if (statement?.kind === 'quit') return false;
      if (statement?.kind === 'use') this.database = statement.database.text.toLowerCase();
      if (!statement || !['set', 'reset', 'source'].includes(statement.kind)) {
        found.push(surveyed);
        continue;
      }
      try {
        const result = await this.session.execute(surveyed.written, { syntax: this.withLocalPath(statement, job) });
        if (result.kind !== 'source') found.push(surveyed);
        else if (!(await this.source(result.script, found, depth))) return false;
      } catch (error) {
        if (!(error instanceof HiveletError)) throw error;
        found.push({ ...surveyed, parsed: error });
      }
    }
    return true;
  }

  /** Each statement is read only when it is asked for, since the one before it may have set a variable. */
  private *statementsIn(job: HiveJob, sql: string): Generator<SurveyedStatement> {
    const script = { ...job.file, text: sql };
    let pending = statementsOf(script).reverse();
    let commentsStart = 0;
    for (let written = pending.pop(); written; written = pending.pop()) {
      const end = written.offset + written.text.length;
      const trailer = /^\s*;[ \t]*--.*/.exec(sql.slice(end))?.[0] ?? '';
      const surveyed = this.read(written, job, sql.slice(commentsStart, end) + trailer);
      // A quote that is never closed swallows semicolons. The statement most likely ends at the first that ends a line.
      const swallowed = this.repository && !statementOf(surveyed) && SEMICOLON_AT_END_OF_LINE.exec(written.text);
      if (swallowed && /['"`]/.test(swallowed.input.slice(0, swallowed.index + swallowed[0].length))) {
        const length = swallowed.index + swallowed[0].length;
        const restStart = written.offset + length;
        const rest = statementsOf({ ...script, text: blanked(sql.slice(0, restStart)) + sql.slice(restStart) });
        pending = [...rest.reverse(), { ...written, text: written.text.slice(0, length - 1) }];
        continue;
      }
      commentsStart = end + trailer.length;
      yield surveyed;
    }
  }

  /** SOURCE names a script by its place on the cluster, which is seldom its place in the repository. */
  private withLocalPath(statement: Statement, { file }: HiveJob): Statement {
    if (statement.kind !== 'source' || !this.repository) return statement;
    const path = scriptMeantBy(statement.path, file.path ?? '', [...this.repository.keys()]);
    return path ? { ...statement, path } : statement;
  }

  private source(file: Script, found: SurveyedStatement[], depth: number): Promise<boolean> {
    if (depth === MAX_SOURCE_DEPTH) {
      const hint = 'does one source itself?';
      throw new HiveletError('limit', `scripts source each other more than ${MAX_SOURCE_DEPTH} deep`, { hint });
    }
    if (file.path) this.sourced.add(file.path);
    // Findings call the script what they would call it if it were checked by itself.
    const name = this.repository?.get(file.path ?? '') ?? file.name;
    return this.add({ file: { ...file, name }, sql: file.text }, found, depth + 1);
  }

  private read(written: ScriptStatement, job: HiveJob, surroundings: string): SurveyedStatement {
    const { database } = this;
    const isLenient = this.repository !== undefined;
    try {
      const { text: substituted, writtenSpan } = this.session.substitute(written.text);
      // A SET keeps its placeholders, which get their stand-ins where the variable is used.
      const keeps = isLenient && /^set\s/i.test(substituted);
      const filled = parseFilled(keeps ? asTemplates(substituted) : substituted, isLenient && !keeps, this.memory);
      const { text, parsed, unfilled } = filled;
      const standIns =
        keeps && text.includes('{{') ? [{ start: text.indexOf('{{'), end: text.length }] : filled.standIns;
      const mentions =
        parsed instanceof HiveletError ? mentionsInText(text, database) : mentionsOf(parsed.statement, database);
      const positionOf = (span?: Span): Position =>
        positionIn(job, written, span && writtenSpan({ start: unfilled(span.start), end: unfilled(span.end) }));
      const textAt = ({ start, end }: Span): string => substituted.slice(unfilled(start), unfilled(end));
      return { written, database, surroundings, text, parsed, standIns, mentions, positionOf, textAt };
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      const positionOf = (span?: Span): Position => positionIn(job, written, span);
      return {
        written,
        database,
        surroundings,
        text: written.text,
        parsed: error,
        standIns: [],
        mentions: [],
        positionOf,
        textAt: ({ start, end }) => written.text.slice(start, end),
      };
    }
  }
}

function positionIn({ file, origins }: HiveJob, { text, offset, line }: ScriptStatement, span?: Span): Position {
  const start = offset + Math.min(span?.start ?? 0, text.length);
  const at = origins ? origins[Math.min(start, origins.length - 1)] : start;
  const lineStart = at === 0 ? 0 : file.text.lastIndexOf('\n', at - 1) + 1;
  const [firstLine, above] = origins ? [1, file.text.slice(0, at)] : [line, file.text.slice(offset, at)];
  const place = {
    file: file.name,
    line: firstLine + above.split('\n').length - 1,
    column: [...file.text.slice(lineStart, at)].length + 1,
  };
  if (!span) return place;
  const [marked] = text.slice(span.start, span.end).split(/\r?\n/, 1);
  return { ...place, excerpt: file.text.slice(lineStart).split(/\r?\n/, 1)[0], width: [...marked].length };
}
