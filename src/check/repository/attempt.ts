// Binds one statement, and tells the faults of the script from those of our guesses about it.
import { HiveletError, type Span } from '../../errors';
import type { Statement } from '../../parser/ast';
import type { Effect } from '../../planner/lineage/model';
import type { Observations } from '../../session/connection';
import type { Session } from '../../session/session';
import { withUnknownValues } from './stand-ins';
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
}

const WRONG_NAME = /^no (column|function|table|database) named/;
/** Messages that an unknown value can cause anywhere in its statement. */
const ABOUT_UNKNOWN_TYPE = /\bvoid\b|\bno type\b|\bNULL\b/;
const ABOUT_UNKNOWN_LIST = /\d+ columns?\b|GROUP BY/;

export async function attempt(
  session: Session,
  { written }: SurveyedStatement,
  syntax: Statement,
  onNotice?: (message: string) => void,
): Promise<Attempt> {
  const observed: Observations = { comparisons: [] };
  let effect: Effect | undefined;
  const onEffect = (_: unknown, noted: Effect): void => {
    effect = noted;
  };
  try {
    const result = await session.execute(written, { syntax, observed, onNotice, onEffect });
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
  const javaFunctions = new Map<string, { isAggregate: boolean }>();
  let asText = false;
  for (let guess = syntax; ; guess = withUnknownValues(syntax, surveyed.standIns, { javaFunctions, asText })) {
    const outcome = await attempt(session, surveyed, guess);
    const isVague: boolean = asText || readsVagueTable;
    if (!outcome.error) return { ...outcome, isVague };
    const { message, details } = outcome.error;
    const { span = syntax.span, javaFunction } = details;
    const javaCalls = ofKind(syntaxParts(syntax), 'call').flatMap((call) => {
      const assumed = javaFunctions.get(call.name.name.text.toLowerCase());
      return assumed && touches(call.span, span) ? [assumed] : [];
    });
    const hasUnknowns = javaFunctions.size > 0 || surveyed.standIns.length > 0;
    const isOfUnknownType = hasUnknowns && ABOUT_UNKNOWN_TYPE.test(message);
    const scalar = javaCalls.find(({ isAggregate }) => !isAggregate);
    if (javaFunction && !javaFunctions.has(javaFunction)) javaFunctions.set(javaFunction, { isAggregate: false });
    else if (scalar && message.includes('GROUP BY')) scalar.isAggregate = true;
    else if (isOfUnknownType && !asText) asText = true;
    else {
      const isGuessed = isVague || javaCalls.length > 0 || javaFunction !== undefined;
      return judged(outcome.error, surveyed, isGuessed && !WRONG_NAME.test(message));
    }
  }
}

/** An error stands, unless a stand-in may have caused it, or it only says what hivelet cannot do or reach. */
export function judged(error: HiveletError, { standIns, text }: SurveyedStatement, isGuessed = false): Attempt {
  const { span = { start: 0, end: text.length } } = error.details;
  const isNextTo = (standIn: Span): boolean =>
    touches(standIn, span) ||
    (error.kind === 'syntax' && standIn.end < span.start && text.slice(standIn.end, span.start).trim() === '');
  const mayBeList = ({ start, end }: Span): boolean =>
    text.slice(start, end) === 'null' && /(select|distinct|by|,)\s*$/i.test(text.slice(Math.max(0, start - 40), start));
  const isDoubtful =
    isGuessed ||
    error.kind === 'unsupported' ||
    (error.kind === 'io' && !/^source\b/i.test(text)) ||
    standIns.some(isNextTo) ||
    (ABOUT_UNKNOWN_LIST.test(error.message) && standIns.some(mayBeList));
  return isDoubtful ? { doubt: error.message } : { error };
}
