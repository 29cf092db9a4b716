// Help for those who come from another dialect: our form of a function that we lack, and warnings of what means
// something else in Hive.
import type { Expr } from '../../../expr/expr';
import { quoteIdentifier } from '../../../parser';
import type { Call } from '../../../parser/ast';
import type { Clause } from '../clause';

/** Our form, and the names that DuckDB, PostgreSQL, MySQL, Trino and their kin have for it. */
const OUR_FORMS: readonly (readonly [form: string, names: string])[] = [
  ["concat_ws(',', collect_list(x))", 'string_agg group_concat listagg wm_concat'],
  ["date_format(time, 'yyyy-MM-dd HH:mm:ss')", 'strftime to_char format_date format_timestamp format_datetime'],
  [
    "cast(from_unixtime(unix_timestamp(text, 'dd/MM/yyyy')) as timestamp)",
    'strptime try_strptime str_to_date date_parse parse_date parse_timestamp to_timestamp',
  ],
  ['year(time), month(time) and so on, or extract(year from time)', 'date_part datepart'],
  ['datediff(end, start), or months_between(end, start)', 'date_diff timestampdiff age'],
  ['date_add(date, days), or time + interval 1 hour', 'dateadd timestampadd'],
  ['unix_timestamp(time)', 'epoch to_unixtime'],
  ['current_date', 'today curdate'],
  ['current_timestamp', 'getdate sysdate'],
  ["date_format(date, 'EEEE')", 'dayname'],
  ["date_format(date, 'MMMM')", 'monthname'],
  ["cast(date_format(date, 'D') as int)", 'dayofyear'],
  ['length(text)', 'len strlen'],
  ['instr(text, part)', 'strpos position charindex'],
  ['instr(text, part) > 0', 'contains'],
  ["text LIKE 'prefix%'", 'starts_with startswith'],
  ["text LIKE '%suffix'", 'ends_with endswith'],
  ['text RLIKE pattern', 'regexp_matches regexp_like regexp_contains'],
  ['regexp_extract(text, pattern, 0)', 'regexp_substr'],
  ['split(text, pattern)', 'string_split str_split string_to_array regexp_split_to_array'],
  ["get_json_object(json, '$.key')", 'json_extract json_extract_string json_extract_scalar json_value'],
  ['LATERAL VIEW explode(array) t AS x', 'unnest'],
  ['LATERAL VIEW OUTER explode(array) t AS x', 'explode_outer'],
  ['explode(sequence(first, last))', 'generate_series range'],
  ['size(array)', 'array_length cardinality list_length'],
  ['array_contains(array, x)', 'list_contains'],
  ['array_join(array, separator)', 'array_to_string'],
  ['collect_list(x)', 'list'],
  ['max_by(x, key)', 'arg_max argmax'],
  ['min_by(x, key)', 'arg_min argmin'],
  ['any_value(x), or min_by(x, key)', 'first arbitrary'],
  ['max_by(x, key)', 'last'],
  ['avg(x)', 'mean'],
  ['max(condition)', 'bool_or'],
  ['min(condition)', 'bool_and every'],
  ['count_if(condition)', 'countif'],
  ['approx_count_distinct(x)', 'approx_distinct'],
  ['percentile_approx(x, 0.5)', 'quantile quantile_cont approx_quantile approx_percentile percentile_cont'],
  ['if(condition, a, b)', 'iif iff'],
  ['rand()', 'random'],
];

export function hintForForeignFunction(name: string): string | undefined {
  const found = OUR_FORMS.find(([, names]) => names.split(' ').includes(name));
  return found && `write ${found[0]}`;
}

/** In `sum("amount")`, the quotes make a string. */
export function warnOfQuotedNames({ name, args }: Call, { input, binder }: Clause): void {
  for (const arg of args) {
    if (arg.kind !== 'string' || !arg.doubleQuoted) continue;
    const column = input.entries.find((entry) => entry.name.toLowerCase() === arg.value.toLowerCase());
    if (!column) continue;
    binder.environment.notice?.(
      `in ${name.name.text}("${arg.value}"), the quotes make a string: for the column, write ${quoteIdentifier(column.name)}`,
    );
  }
}

const TAKES_DATE_PATTERN = new Set(['date_format', 'from_unixtime', 'unix_timestamp', 'to_unix_timestamp']);

/** Java's letters for the fields of C's `strftime`. */
const JAVA_FIELDS: Readonly<Record<string, string>> = {
  Y: 'yyyy',
  y: 'yy',
  m: 'MM',
  d: 'dd',
  e: 'd',
  H: 'HH',
  I: 'hh',
  M: 'mm',
  i: 'mm',
  S: 'ss',
  s: 'ss',
  b: 'MMM',
  B: 'MMMM',
  a: 'EEE',
  A: 'EEEE',
  j: 'DDD',
  p: 'a',
  F: 'yyyy-MM-dd',
  T: 'HH:mm:ss',
};

/** Java reads `%Y-%m` as a percent sign, the week's year, another percent sign and the minute. */
export function warnOfPercentPattern(name: string, [, pattern]: readonly Expr[], { binder }: Clause): void {
  if (!TAKES_DATE_PATTERN.has(name) || pattern?.kind !== 'literal' || typeof pattern.value !== 'string') return;
  const { value } = pattern;
  const java = value.replace(/%([a-z])(?!\1)/gi, (whole, letter: string) => JAVA_FIELDS[letter] ?? whole);
  if (java === value) return;
  binder.environment.notice?.(
    `${name} takes a Java pattern, in which % is only a character: for '${value}', write '${java}'`,
  );
}
