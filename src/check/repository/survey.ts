// The first pass over a script. It follows SET, USE and SOURCE, which need no table, and parses every statement.
import { HiveletError, type Position, type Span } from '../../errors';
import type { ParsedStatement } from '../../parser';
import { type Script, type ScriptStatement, statementsOf } from '../../session/script';
import type { Session } from '../../session/session';
import { type Mention, mentionsInText, mentionsOf } from './mentions';
import { asTemplates, blanked, parseFilled, withoutTemplateTags } from './placeholders';
import { sqlInShellScript } from './shell-script';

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
}

const MAX_SOURCE_DEPTH = 64;
const STORAGE_HANDLER =
  /\bstored\s+by\s+(?:'[^']*'|"[^"]*"|\w+)(?:\s+with\s+serdeproperties\s*\((?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^'")])*\))?/gi;

export function jobsIn(file: Script): HiveJob[] {
  if (!/\.sh$/i.test(file.name)) return [{ file, sql: file.text }];
  return sqlInShellScript(file.text).map(({ text, origins }) => ({ file, sql: text, origins }));
}

export class ScriptSurvey {
  /** The paths of the scripts that were sourced. */
  readonly sourced = new Set<string>();
  private database: string;

  constructor(
    private readonly session: Session,
    /** Whether placeholders get stand-ins, and storage handlers are passed over. */
    private readonly isLenient: boolean,
    private readonly memory?: number,
  ) {
    this.database = session.database;
  }

  /** Adds the job's statements, and those of the scripts that it sources. It gives false after a QUIT. */
  async add(job: HiveJob, found: SurveyedStatement[], depth = 0): Promise<boolean> {
    const sql = this.isLenient ? withoutTemplateTags(job.sql).replace(STORAGE_HANDLER, blanked) : job.sql;
    let commentsStart = 0;
    for (const written of statementsOf({ ...job.file, text: sql })) {
      const end = written.offset + written.text.length;
      const trailer = /^\s*;[ \t]*--.*/.exec(sql.slice(end))?.[0] ?? '';
      const surveyed = this.read(written, job, sql.slice(commentsStart, end) + trailer);
      commentsStart = end + trailer.length;
      const statement = surveyed.parsed instanceof HiveletError ? undefined : surveyed.parsed.statement;
      if (statement?.kind === 'quit') return false;
      if (statement?.kind === 'use') this.database = statement.database.text.toLowerCase();
      if (!statement || !['set', 'reset', 'source'].includes(statement.kind)) {
        found.push(surveyed);
        continue;
      }
      try {
        const result = await this.session.execute(written, { syntax: statement });
        if (result.kind !== 'source') found.push(surveyed);
        else if (!(await this.source(result.script, found, depth))) return false;
      } catch (error) {
        if (!(error instanceof HiveletError)) throw error;
        found.push({ ...surveyed, parsed: error });
      }
    }
    return true;
  }

  private source(file: Script, found: SurveyedStatement[], depth: number): Promise<boolean> {
    if (depth === MAX_SOURCE_DEPTH) {
      const hint = 'does one source itself?';
      throw new HiveletError('limit', `scripts source each other more than ${MAX_SOURCE_DEPTH} deep`, { hint });
    }
    if (file.path) this.sourced.add(file.path);
    return this.add({ file, sql: file.text }, found, depth + 1);
  }

  private read(written: ScriptStatement, job: HiveJob, surroundings: string): SurveyedStatement {
    const { database, isLenient } = this;
    const common = { written, database, surroundings };
    try {
      const { text: substituted, writtenSpan } = this.session.substitute(written.text);
      // What a SET assigns gets its stand-ins where it is used.
      const keeps = isLenient && /^set\s/i.test(substituted);
      const filled = parseFilled(keeps ? asTemplates(substituted) : substituted, isLenient && !keeps, this.memory);
      const { text, parsed, unfilled } = filled;
      const standIns =
        keeps && text.includes('{{') ? [{ start: text.indexOf('{{'), end: text.length }] : filled.standIns;
      const mentions =
        parsed instanceof HiveletError ? mentionsInText(text, database) : mentionsOf(parsed.statement, database);
      const positionOf = (span?: Span): Position =>
        positionIn(job, written, span && writtenSpan({ start: unfilled(span.start), end: unfilled(span.end) }));
      return { ...common, text, parsed, standIns, mentions, positionOf };
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      const positionOf = (span?: Span): Position => positionIn(job, written, span);
      return { ...common, text: written.text, parsed: error, standIns: [], mentions: [], positionOf };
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
