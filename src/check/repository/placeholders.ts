// A scheduler fills in `${day}` and `{{ ds }}` long after the check. Here each gets a stand-in that suits its place: the
// text around it suggests one, and if the statement then does not parse, the others are tried.
import { HiveletError, type Span } from '../../errors';
import { type ParsedStatement, parseWithUses } from '../../parser';

const VARIABLE_OR_TEMPLATE = /\$\{(?:[^{}]|\{[^{}]*\})*\}|\{\{[^{}]*\}\}/;
/** The forms of `envsubst`, Python, MyBatis, Ant, ERB and DolphinScheduler. A string may hold these as plain text. */
const OTHER_PLACEHOLDER = /\$[A-Za-z_]\w*(?![\w$])|#?\{\w*\}|%\(\w+\)[sd]|@\w+@|<%=[^%\n]*%>|\$\[[^\]\n]*\]/;
/** A prepared statement's parameter, where a value is due. */
const PARAMETER = /(?<=[=<>(,] ?)(?::[A-Za-z_]\w*|%[sd]\b|\?)/;
const PLACEHOLDER = new RegExp(`(${VARIABLE_OR_TEMPLATE.source})|${OTHER_PLACEHOLDER.source}|${PARAMETER.source}`, 'g');
const QUOTED = /--.*|\/\*[\s\S]*?\*\/|'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`/g;
const STAND_IN_PREFIX = 'unset_';

interface Placeholder extends Span {
  /** The stand-ins to try, likeliest first. */
  readonly candidates: readonly string[];
  standIn: string;
}

export interface FilledStatement {
  readonly text: string;
  /** Where the stand-ins are in `text`. */
  readonly standIns: readonly Span[];
  readonly parsed: ParsedStatement | HiveletError;
  /** Where an offset of `text` was before it was filled. */
  unfilled(offset: number): number;
}

/** Whether a part of this name comes from a placeholder. */
export const isStandIn = (name: string): boolean => name.includes(STAND_IN_PREFIX);

/** Respells each `${name}` as a template, which no variable can refer to in a circle. */
export const asTemplates = (text: string): string =>
  text.replace(/\$\{((?:[^{}]|\{[^{}]*\})*)\}/g, (_, name: string) => `{{ ${name.replace(/[${}]/g, '')} }}`);

export function parseFilled(text: string, fills: boolean, memory?: number): FilledStatement {
  const placeholders = fills ? placeholdersIn(text) : [];
  const reachOf = ({ parsed, unfilled }: FilledStatement): number =>
    parsed instanceof HiveletError ? unfilled(parsed.details.span?.start ?? 0) : Number.POSITIVE_INFINITY;
  let best = fill(text, placeholders, memory);
  while (best.parsed instanceof HiveletError) {
    const reach = reachOf(best);
    const suspect = placeholders.findLast(({ start }) => start <= reach);
    const helps = suspect?.candidates.some((candidate) => {
      suspect.standIn = candidate;
      const attempt = fill(text, placeholders, memory);
      if (reachOf(attempt) > reach) best = attempt;
      return best === attempt;
    });
    if (!helps) break;
  }
  return best;
}

function placeholdersIn(text: string): Placeholder[] {
  const matches = [...text.matchAll(PLACEHOLDER)];
  if (matches.length === 0) return [];
  // The quotes inside a placeholder are not SQL's.
  const masked = text.replace(new RegExp(VARIABLE_OR_TEMPLATE, 'g'), (match) => 'x'.repeat(match.length));
  const quoted = [...masked.matchAll(QUOTED)];
  let next = 0;
  return matches.flatMap(({ 0: written, 1: isCertain, index: start }) => {
    const end = start + written.length;
    while (next < quoted.length && quoted[next].index + quoted[next][0].length <= start) next++;
    const isQuoted = next < quoted.length && quoted[next].index < start;
    const isWholeString = isQuoted && quoted[next][0].length === written.length + 2 && /\w\w/.test(written);
    if (isQuoted && !isCertain && !isWholeString) return [];
    const name = STAND_IN_PREFIX + (written.replace(/\w+:(?=\w)/, '').match(/\w+/g) ?? []).join('_').slice(0, 40);
    const candidates = standInsFor(name, masked.slice(Math.max(0, start - 40), start), masked[end] ?? '', isQuoted);
    return { start, end, candidates, standIn: candidates[0] };
  });
}

function standInsFor(name: string, before: string, after: string, isQuoted: boolean): string[] {
  if (/\b(date|timestamp)\s*['"]$/i.test(before)) return ['2000-01-01'];
  if (isQuoted) return /\binterval\s*['"]$/i.test(before) ? ['1'] : [name, '1'];
  if (/(^|\W)\d+\.?$/.test(before)) return ['1', name];
  if (/[\w.]$/.test(before) || /[\w.(]/.test(after)) return [name, '1'];
  if (/\b(from|join|table|view|into|use|database|schema|exists)\s+$/i.test(before)) return [name, '', '1'];
  if (/[-+*/] ?$/.test(before) && !/(select|,)\s*\* ?$/i.test(before)) return ['1', ''];
  // NULL is a value of every type. The last few stand for a whole clause, a type, a column's definition and an operator.
  return ['null', '1', name, "'1'", '', 'string', `${name} string`, '='];
}

function fill(written: string, placeholders: readonly Placeholder[], memory?: number): FilledStatement {
  let text = '';
  let copied = 0;
  const standIns = placeholders.map(({ start, end, standIn }) => {
    text += written.slice(copied, start) + standIn;
    copied = end;
    return { start: text.length - standIn.length, end: text.length };
  });
  text += written.slice(copied);
  const unfilled = (offset: number): number => {
    const i = standIns.findLastIndex(({ start }) => start <= offset);
    if (i < 0) return offset;
    return offset < standIns[i].end ? placeholders[i].start : placeholders[i].end + offset - standIns[i].end;
  };
  try {
    return { text, standIns, unfilled, parsed: parseWithUses(text, memory) };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    return { text, standIns, unfilled, parsed: error };
  }
}
