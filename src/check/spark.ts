// Names and types are resolved by Hive's rules, and Spark allows more. Where the cluster runs Spark, an error that may
// only say so is a doubt: the statement goes unchecked.
import type { HiveletError } from '../errors';
import type { SelectItem } from '../parser/ast';
import type { StatementOutcome, SurveyedStatement } from './repository';
import { syntaxParts } from './repository/syntax-tree';

/** What Spark does by default, as Hive's settings. */
export const SPARK_SETTINGS: readonly [string, string][] = [['hive.groupby.position.alias', 'true']];

const LOOSER_RULES =
  /as argument \d|takes .*\d arguments?|cannot mix|needs a boolean|has the type void|word EXTERNAL|^a table function/;

/** Those that hivelet lacks. */
const FUNCTIONS = new Set(
  `any approx_percentile acosh asinh atan2 atanh bit_and bit_count bit_get bit_length bit_or bit_xor bool_and bool_or
  btrim cardinality char contains convert_timezone cot count_min_sketch csc curdate current_catalog current_schema
  current_timezone date_diff date_from_unix_date date_part dateadd datepart dayofyear endswith equal_null every
  expm1 explode_outer first format_string from_csv get getbit hypot inline_outer input_file_block_length
  input_file_block_start input_file_name isnan json_array_length json_object_keys kurtosis last left len
  localtimestamp log1p luhn_check make_dt_interval make_interval make_timestamp make_ym_interval map_zip_with mean
  mode monotonically_increasing_id nanvl nth_value overlay percentile_cont percentile_disc posexplode_outer position
  raise_error randn random regexp_count regexp_instr regexp_like regexp_substr right rint schema_of_csv
  schema_of_json sec session_window shuffle skewness some spark_partition_id startswith timestamp_micros
  timestamp_millis timestamp_seconds timestampadd timestampdiff to_binary to_char to_csv to_number to_timestamp
  to_timestamp_ltz to_timestamp_ntz to_varchar try_add try_avg try_divide try_element_at try_multiply try_subtract
  try_sum try_to_binary try_to_number try_to_timestamp unix_date unix_micros unix_millis unix_seconds url_decode
  url_encode weekday window xxhash64 zip_with`.split(/\s+/),
);

/** Syntax that hivelet's grammar lacks. */
const FORMS = [
  /\b(left|right|range)\s*\(/,
  /\b(substr|substring|trim|overlay|position)\s*\([^;]*?\b(from|placing|in)\b/,
  /\b(ignore|respect)\s+nulls\b/,
  /\binsert\s+overwrite\s+(?!table\b)/,
  /\b(add|rename|alter|drop)\s+columns?\b/,
  /\bunpivot\b/,
].map((form) => new RegExp(form, 'gi'));
/** How far past a form the parser may get before it stops. */
const REACH = 2;

export function excusedForSpark(outcome: StatementOutcome): StatementOutcome {
  const excused = outcome.errors.filter((error) => sparkMayAllow(error, outcome.surveyed));
  if (excused.length === 0) return outcome;
  return { ...outcome, errors: outcome.errors.filter((error) => !excused.includes(error)), doubt: excused[0].message };
}

function sparkMayAllow({ kind, message, details }: HiveletError, { text, parsed }: SurveyedStatement): boolean {
  if (kind === 'syntax') {
    const start = details.span?.start ?? 0;
    const uses = FORMS.flatMap((form) => [...text.matchAll(form)]);
    return uses.some(({ 0: use, index }) => index <= start && start <= index + use.length + REACH);
  }
  if (details.missingFunction) return FUNCTIONS.has(details.missingFunction);
  // An alias may be used in GROUP BY, and later in its own select list.
  const column = /^no column named (\w+)/.exec(message)?.[1].toLowerCase();
  if (column === undefined || !('statement' in parsed)) return LOOSER_RULES.test(message);
  const isAlias = ({ aliases }: Partial<SelectItem>): boolean =>
    aliases?.some(({ text, span }) => text.toLowerCase() === column && span.start < (details.span?.start ?? 0)) ??
    false;
  return syntaxParts(parsed.statement).some(isAlias);
}
