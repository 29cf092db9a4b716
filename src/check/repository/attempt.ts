// Binds one statement, and tells the faults of the script from those of our guesses about it.
import { HiveletError, type Span } from '../../errors';
import type { Expression, Statement } from '../../parser/ast';
import type { Effect } from '../../planner/lineage/model';
import type { Observations, RunOptions } from '../../session/connection';
import type { Session } from '../../session/session';
import { isStandIn } from './placeholders';
import { withEvenRows, withUnknownValues } from './stand-ins';
import type { SurveyedStatement } from './survey';
import { ofKind, syntaxParts, touches } from './syntax-tree';

export interface Attempt {
  readonly observed?: Observations;
  /** What the statement wrote, renamed or dropped. */
  readonly effect?: Effect;
  /** The statement is wrong. */
  readonly error?: HiveletError;
  /** Why the statement could not be checked, though it may well be right. */
  readonly doubt?: string;
  /** Some of its types are guesses. */
  readonly isVague?: boolean;
  /** Its plan has stand-ins where it calls Java functions. */
  readonly callsJava?: boolean;
  /** Where it creates a table or view and could not be bound: the names of the columns, if they are known. */
  readonly columnNames?: readonly string[];
}

const WRONG_NAME = /^no (column|function|table|database) named/;
/** Messages that an unknown value can cause anywhere in its statement. */
const ABOUT_UNKNOWN_TYPE = /\bvoid\b|\bno type\b|\bNULL\b/;
const MISTYPED_PARTITION = /^the partition column (\w+) is (\w+)/;
const PARTITION_VALUES: Readonly<Record<string, string>> = {
  date: '2000-01-01',
  timestamp: '2000-01-01 00:00:00',
  boolean: 'true',
};
const ABOUT_UNKNOWN_COLUMNS = /^no column named|\d+ columns?\b/;
const ABOUT_UNKNOWN_LIST = /\d+ columns?\b|GROUP BY/;

export async function attempt(
  session: Session,
  { written }: SurveyedStatement,
  syntax: Statement,
  { onNotice, bindsOnly }: Pick<RunOptions, 'onNotice'> & Pick<Observations, 'bindsOnly'> = {},
): Promise<Attempt> {
  const observed: Observations = { types: new Map(), bindsOnly };
  let effect: Effect | undefined;
  const onEffect = (_: unknown, noted: Effect): void => {
    effect = noted;
  };
  try {
    const result = await session.execute(written, { syntax: withEvenRows(syntax), observed, onNotice, onEffect });
    if ('cursor' in result) await result.cursor.return();
    return { observed, effect };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    return { error };
  }
}

/** Tries the statement again for as long as its error suggests a better guess at what is unknown. */
export async function attemptWithGuesses(
  session: Session,
  surveyed: SurveyedStatement,
  syntax: Statement,
  readsVagueTable: boolean,
): Promise<Attempt> {
  if (hasUnknownColumns(syntax, surveyed)) return { doubt: 'a placeholder stands for some of its columns' };
  const javaFunctions = new Map<string, { isAggregate: boolean }>();
  const partitionValues = new Map<string, string>();
  let asText = false;
  for (
    let guess = syntax;
    ;
    guess = withUnknownValues(syntax, surveyed.standIns, { javaFunctions, asText, partitionValues })
  ) {
    const outcome = await attempt(session, surveyed, guess, { bindsOnly: syntax.kind !== 'explain' });
    const isVague: boolean = asText || readsVagueTable;
    if (!outcome.error) return { isVague, callsJava: javaFunctions.size > 0, ...outcome };
    if (ABOUT_UNKNOWN_COLUMNS.test(outcome.error.message) && javaNamesColumns(syntax, javaFunctions))
      return { doubt: outcome.error.message };
    const { message, details } = outcome.error;
    const { span = syntax.span, missingFunction = '' } = details;
    // `db.f()` is missed even where some script declares an `f`, since only the cluster knows its database.
    const javaFunction = session.state.functionClasses.has(missingFunction) ? missingFunction : details.javaFunction;
    const javaCalls = ofKind(syntaxParts(syntax), 'call').flatMap((call) => {
      const assumed = javaFunctions.get(call.name.name.text.toLowerCase());
      return assumed && touches(call.span, span) ? [assumed] : [];
    });
    const hasUnknowns = javaFunctions.size > 0 || surveyed.standIns.length > 0;
    const isOfUnknownType = hasUnknowns && ABOUT_UNKNOWN_TYPE.test(message);
    const scalar = javaCalls.find(({ isAggregate }) => !isAggregate);
    const [, column, type] = MISTYPED_PARTITION.exec(message) ?? [];
    if (column && !partitionValues.has(column)) partitionValues.set(column, PARTITION_VALUES[type] ?? '1');
    else if (javaFunction && !javaFunctions.has(javaFunction)) javaFunctions.set(javaFunction, { isAggregate: false });
    else if (scalar && message.includes('GROUP BY')) scalar.isAggregate = true;
    else if (isOfUnknownType && !asText) asText = true;
    else {
      const isGuessed = isVague || javaCalls.length > 0 || javaFunction !== undefined;
      return judged(outcome.error, surveyed, isGuessed && !WRONG_NAME.test(message));
    }
  }
}

/** A Java function with no AS may be a table function, whose columns only its class knows. */
function javaNamesColumns(statement: Statement, javaFunctions: ReadonlyMap<string, unknown>): boolean {
  const isJava = (node: Expression): boolean =>
    node.kind === 'call' && javaFunctions.has(node.name.name.text.toLowerCase());
  const parts = syntaxParts(statement);
  const outermost = statement.kind === 'query' ? statement.query : undefined;
  const selects = ofKind(parts, 'select').filter((select) => select !== outermost && select.items.length === 1);
  return (
    selects.some(({ items: [{ expression, aliases }] }) => aliases.length === 0 && isJava(expression)) ||
    ofKind(parts, 'lateral').some(({ view }) => view.columns.length === 0 && isJava(view.call))
  );
}

/** Whether the statement creates a table or a view, and a placeholder may stand for any number of its columns. */
function hasUnknownColumns(statement: Statement, surveyed: SurveyedStatement): boolean {
  if (statement.kind !== 'createTable' && statement.kind !== 'createView') return false;
  const { query } = statement;
  const items = query?.kind === 'select' ? query.items : [];
  const spans = [...items, ...(statement.kind === 'createTable' ? statement.columns : [])].map(({ span }) => span);
  return spans.some(({ start, end }) =>
    surveyed.standIns.some((standIn) => standIn.start === start && standIn.end === end),
  );
}

/** An error stands, unless a stand-in may have caused it, or it only says what hivelet cannot do or reach. */
export function judged(error: HiveletError, surveyed: SurveyedStatement, isGuessed = false): Attempt {
  // A script that is sourced by a relative path belongs to the repository. Any other file may be on the cluster.
  const isMissingScript = /^source\s+(?!['"]?(\/|\w+:))/i.test(surveyed.text);
  const isBeyondReach = error.kind === 'unsupported' || (error.kind === 'io' && !isMissingScript);
  const isDoubtful =
    isGuessed || isBeyondReach || surveyed.standIns.some((span) => mayCause(span, error, surveyed.text));
  return isDoubtful ? { doubt: error.message } : { error };
}

function mayCause(standIn: Span, { kind, message, details }: HiveletError, text: string): boolean {
  const { span = { start: 0, end: text.length }, hint = '' } = details;
  const filling = text.slice(standIn.start, standIn.end);
  const before = text.slice(Math.max(0, standIn.start - 40), standIn.start);
  if (kind === 'syntax') return standIn.start <= span.end && text.slice(standIn.end, span.start).trim() === '';
  const mayBeList = filling === 'null' && /(select|distinct|by|,)\s*$/i.test(before);
  // A column that has no name is listed in the hint as `_c0`.
  if (mayBeList && (ABOUT_UNKNOWN_LIST.test(message) || /\b_c\d/.test(hint))) return true;
  // These point at an insert's whole target, with its partition's placeholders, though the fault is in the query.
  if (/^(the insert into|cannot put) /.test(message)) return false;
  return touches(standIn, span) && (!isStandIn(filling) || isStandIn(message));
}
