// The types of a bare file's columns are guesses. Where a query's result depends on one, the user is told which option
// changes it: text that is ordered or summed as if it were numbers, and dates or numbers that are searched as text.
import { refuse } from '../../errors';
import type { Column, Expr } from '../../expr/expr';
import { argsOf, mapArgs } from '../../expr/walk';
import type { BareTable } from '../../formats/bare';
import type { ColumnSample } from '../../formats/bare/column-sample';
import { parseIsoTimestamp } from '../../time/iso';
import { parseTimestamp } from '../../time/text';
import { isNumeric, isText, STRING, typeName } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import type { Plan, Union } from '../plan';
import { mapExprs, rewriteUp } from '../tree';
import type { Binder } from './binder';
import { spanOfUse } from './scope';

/** How a column of a bare file is spelt. */
export interface BareText {
  readonly name: string;
  /** A first value, if it holds dates whose day and month could be confused. */
  readonly ambiguousDate?: string;
  readonly sample?: ColumnSample;
}

/** The functions that read text as a date, unless they are given a pattern for it. */
const READS_DATE =
  /^(year|quarter|month|weekofyear|day|dayofmonth|dayofweek|hour|minute|second|to_date|date_add|date_sub|datediff|date_format|add_months|months_between|last_day|next_day|trunc|floor_\w+|(from|to)_utc_timestamp)$/;

/** The functions that look into the characters of text. */
const SEARCHES_TEXT =
  /^(like|rlike|regexp\w*|substr|substring\w*|instr|locate|split|replace|find_in_set|array_contains)$/;

const TAKES_PART = /^(getfield|index)$/;

export function noteBareText(table: BareTable, columns: readonly Column[], { bareText }: Binder): void {
  for (const { id, name, type } of columns) {
    const key = name.toLowerCase();
    const sample = table.samples?.get(key);
    if (isText(type) || sample) bareText.set(id, { name, ambiguousDate: table.ambiguousDates.get(key), sample });
  }
}

export function guardBareText(plan: Plan, binder: Binder): Plan {
  const guard = (expr: Expr): Expr => {
    const args = argsOf(expr);
    if (expr.kind === 'comparison' && /^[<>]=?$/.test(expr.operator)) noteOrdering(args, binder);
    if (expr.kind === 'comparison') noteTextBesideDate(args, binder);
    if (expr.kind === 'call' && /^(least|greatest)$/.test(expr.name)) noteOrdering(args, binder);
    if (expr.kind === 'comparison' || expr.kind === 'in' || (expr.kind === 'call' && SEARCHES_TEXT.test(expr.name))) {
      for (const arg of args) noteRespelling(arg, binder);
    }
    const convertsToDate = readsAsDate(expr) && (expr.kind === 'call' || expr.kind === 'cast');
    let watched: string | undefined;
    const guarded = mapArgs(expr, (arg) => {
      const text = isText(arg.type) ? bareTextOf(arg, binder) : undefined;
      if (!text) return guard(arg);
      if (readsAsDate(expr)) refuseAmbiguousDate(arg, binder);
      if (convertsToDate && expr.kind === 'call') noteUnreadDates(text, binder);
      if (isNumeric(expr.type) || isDateOrTimestamp(expr.type)) watched = text.name;
      const respellsTimes = convertsToDate && text.sample !== undefined && !text.sample.declared;
      return respellsTimes ? { kind: 'cast', type: STRING, args: [arg], implicit: true, respellsTimes } : arg;
    });
    return guarded.kind === 'cast' && watched !== undefined ? { ...guarded, watched } : guarded;
  };
  if (binder.bareText.size === 0) return plan;
  return rewriteUp(plan, (node) => {
    if (node.kind === 'union') inheritText(node, binder);
    inheritParts(node, binder);
    noteOrdering(orderedBy(node), binder);
    return mapExprs(node, guard);
  });
}

/** A union's text is a bare file's if that of some branch is. */
function inheritText({ columns, branches }: Union, { bareText }: Binder): void {
  columns.forEach(({ id, type }, index) => {
    const [text] = branches.flatMap((branch) => bareText.get(branch.columns[index].id) ?? []);
    if (text && isText(type)) bareText.set(id, text);
  });
}

/** What is known of a bare file's column, or of a field or an element inside one. */
function bareTextOf(expr: Expr, binder: Binder): BareText | undefined {
  if (expr.kind === 'column') return binder.bareText.get(expr.id);
  if (expr.kind !== 'call' || !TAKES_PART.test(expr.name)) return undefined;
  const [whole, key] = expr.args;
  return partOf(
    bareTextOf(whole, binder),
    key.kind === 'literal' && expr.name === 'getfield' ? String(key.value) : undefined,
  );
}

function partOf(whole: BareText | undefined, field?: string): BareText | undefined {
  const sample = whole?.sample?.part?.(field);
  return whole && sample && { name: field === undefined ? whole.name : `${whole.name}.${field}`, sample };
}

/** A part that is given a name of its own, by a select list or by `explode`, is still a bare file's. */
function inheritParts(node: Plan, binder: Binder): void {
  const inherit = ({ id }: Column, text: BareText | undefined): void => void (text && binder.bareText.set(id, text));
  const assignments = node.kind === 'project' ? node.assignments : node.kind === 'aggregate' ? node.keys : [];
  for (const { column, expr } of assignments) inherit(column, bareTextOf(expr, binder));
  if (node.kind === 'generate' && /^(pos)?explode$/.test(node.name)) {
    inherit(node.columns[node.columns.length - 1], partOf(bareTextOf(node.args[0], binder)));
  }
}

export function refuseAmbiguousDate(expr: Expr, { bareText }: Binder): void {
  if (expr.kind !== 'column') return;
  const text = bareText.get(expr.id);
  if (text?.ambiguousDate === undefined) return;
  const message = `${text.name} holds dates such as '${text.ambiguousDate}', whose spelling is not certain`;
  refuse(message, spanOfUse(expr), "give it with --date-format, such as 'dd/MM/yyyy' or 'MM/dd/yyyy'");
}

function noteUnreadDates({ name, sample }: BareText, { environment }: Binder): void {
  const cell = sample?.cells.find((text) => (parseTimestamp(text) ?? parseIsoTimestamp(text)) === null);
  if (cell === undefined || !sample?.cells.some((text) => /\d{4}/.test(text))) return;
  environment.notice?.(
    `column ${name} is text, and '${cell}' may count as NULL where it is used as a date; see --date-format and --null`,
  );
}

/** The expressions whose order decides a node's result. */
function orderedBy(node: Plan): Expr[] {
  const extremes = (calls: readonly { name: string; args: readonly Expr[] }[]): Expr[] =>
    calls.flatMap(({ name, args }) => (name === 'min' || name === 'max' ? args : []));
  if (node.kind === 'sort') return node.keys.map(({ expr }) => expr);
  if (node.kind === 'window') return [...node.orderBy.map(({ expr }) => expr), ...extremes(node.calls)];
  return node.kind === 'aggregate' ? extremes(node.aggregates) : [];
}

/** The text that a call such as `trim` or `nullif` has only tidied. */
function uncleaned(expr: Expr): Expr {
  const tidies = expr.kind === 'coalesce' || (expr.kind === 'call' && /^([lr]?trim|nvl|nullif)$/.test(expr.name));
  return tidies ? uncleaned(expr.args[0]) : expr;
}

function noteOrdering(exprs: readonly Expr[], binder: Binder): void {
  for (const expr of exprs) {
    const text = isText(expr.type) ? bareTextOf(uncleaned(expr), binder) : undefined;
    if (!text?.sample || text.sample.declared) continue;
    const { name, ambiguousDate, sample } = text;
    const spoiler = ambiguousDate ?? sample.spoiler();
    if (spoiler === undefined && sample.cells.length > 0) continue;
    const reason = spoiler === undefined ? 'its first rows have no values' : `it holds '${spoiler}'`;
    const remedy = ambiguousDate ? '--date-format reads its dates' : '--types, --null or CAST changes that';
    binder.environment.notice?.(`column ${name} is ordered as text, since ${reason}; ${remedy}`);
  }
}

/** Text from a subquery or a table is read by Hive's rules, so it cannot match a date that only the file can spell. */
function noteTextBesideDate(operands: readonly Expr[], binder: Binder): void {
  const uncast = operands.map((expr) => (expr.kind === 'cast' ? expr.args[0] : expr));
  const isOtherText = (expr: Expr): boolean =>
    isText(expr.type) && expr.kind !== 'literal' && !bareTextOf(expr, binder);
  const date = uncast.find(({ type }) => isDateOrTimestamp(type));
  const text = date && uncast.some(isOtherText) ? bareTextOf(date, binder) : undefined;
  const respelt = text?.sample?.respelt();
  if (!text || !respelt || parseTimestamp(respelt[0]) !== null) return;
  binder.environment.notice?.(
    `the '${respelt[0]}' of column ${text.name} matches text only if that is spelt '${respelt[1]}'; --types '${text.name}=string' keeps the file's spelling`,
  );
}

/** A date or a number that is used as text is in Hive's spelling, which need not be the file's. */
function noteRespelling(expr: Expr, binder: Binder): void {
  const { bareText, environment } = binder;
  if (!isText(expr.type) || readsAsDate(expr) || (expr.kind === 'coalesce' && expr.implicit)) return;
  for (const arg of argsOf(expr)) noteRespelling(arg, binder);
  if (expr.kind !== 'cast') return;
  const [column] = expr.args;
  const text = column.kind === 'column' ? bareText.get(column.id) : undefined;
  const respelt = text?.sample?.respelt();
  if (!text || !respelt) return;
  environment.notice?.(
    `column ${text.name} is read as ${typeName(column.type)}, so as text its '${respelt[0]}' is '${respelt[1]}'; --types '${text.name}=string' keeps the file's spelling`,
  );
}

function readsAsDate(expr: Expr): boolean {
  const isDateText = (value: unknown): boolean => typeof value === 'string' && parseTimestamp(value) !== null;
  switch (expr.kind) {
    case 'cast':
      return isDateOrTimestamp(expr.type);
    case 'call':
      return READS_DATE.test(expr.name) || (expr.name.endsWith('unix_timestamp') && expr.args.length === 1);
    case 'comparison':
      return expr.args.some((arg) => arg.kind === 'literal' && isDateText(arg.value));
    case 'in':
      return expr.values.some(isDateText);
    default:
      return false;
  }
}
