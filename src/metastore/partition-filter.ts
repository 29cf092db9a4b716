// A condition on partitions is used twice. The part that every metastore answers exactly is sent to the server, in its
// filter language. All of it is tested here, on the partitions' values, before any more of them is fetched.
import type { PartitionPredicate } from '../catalog/remote';
import { parsePartitionValue } from '../sources/warehouse';
import { type DataType, type Field, isInteger, STRING } from '../types';
import { comparatorFor } from '../types/compare';

type Comparison = Extract<PartitionPredicate, { kind: 'comparison' }>;

/** The server turns a filter into SQL by recursion, and fails on a long one. */
const MAX_TERMS = 100;

/** The filter language has no escapes that all versions agree on, and some versions match values as patterns. */
const PLAIN_TEXT = /^[\w.-]+$/;
const PLAIN_INTEGER = /^-?\d{1,18}$/;

function expanded({ column, values }: Extract<PartitionPredicate, { kind: 'in' }>): PartitionPredicate {
  return { kind: 'or', terms: values.map((value) => ({ kind: 'comparison', column, operator: '=', value })) };
}

/**
 * A filter that every matching partition passes, or nothing if no part of the condition is safe to send. Text is only
 * tested for equality, because the metastore's database orders it by its own collation. Dates are not sent, because
 * their spelling and their time zone depend on the server's version.
 */
export function serverFilter(
  condition: PartitionPredicate,
  columns: readonly Field[],
  comparesIntegers: () => boolean,
): string | undefined {
  if (condition.kind === 'in') return serverFilter(expanded(condition), columns, comparesIntegers);
  if (condition.kind === 'comparison') {
    const { column, operator, value } = condition;
    const type = columns.find(({ name }) => name === column)?.type;
    if (!type || !/^[a-z]\w*$/.test(column)) return undefined;
    if (type.kind === 'string')
      return operator === '=' && PLAIN_TEXT.test(value) ? `${column} = "${value}"` : undefined;
    return isInteger(type) && PLAIN_INTEGER.test(value) && comparesIntegers()
      ? `${column} ${operator} ${value}`
      : undefined;
  }
  if (condition.terms.length > MAX_TERMS) return undefined;
  const terms = condition.terms.flatMap((term) => serverFilter(term, columns, comparesIntegers) ?? []);
  // Leaving a term out weakens an AND, which is safe, but would narrow an OR.
  if (terms.length === 0 || (condition.kind === 'or' && terms.length < condition.terms.length)) return undefined;
  return terms.length === 1 ? terms[0] : `(${terms.join(` ${condition.kind} `)})`;
}

type ValuesTest = (values: readonly string[]) => boolean;

const HOLDS: Readonly<Record<Comparison['operator'], (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** Whether a partition with these values may meet the condition. Where it is unsure, it says yes. */
export function partitionTest(condition: PartitionPredicate, columns: readonly Field[]): ValuesTest {
  if (condition.kind === 'in') return partitionTest(expanded(condition), columns);
  if (condition.kind === 'comparison') return comparisonTest(condition, columns);
  const tests = condition.terms.map((term) => partitionTest(term, columns));
  if (condition.kind === 'and') return (values) => tests.every((test) => test(values));
  return (values) => tests.some((test) => test(values));
}

function comparisonTest({ column, operator, value }: Comparison, columns: readonly Field[]): ValuesTest {
  const index = columns.findIndex(({ name }) => name === column);
  const boundType = index < 0 ? undefined : exactTypeOf(value, columns[index].type);
  const bound = boundType ? parsePartitionValue(boundType, value) : null;
  if (!boundType || bound === null) return () => true;
  const compare = comparatorFor(boundType);
  return (values) => {
    const own = parsePartitionValue(columns[index].type, values[index]);
    return own !== null && HOLDS[operator](compare(own, bound));
  };
}

/** The type as which a value can be compared with a column's, if it can be read without being rounded or cut. */
function exactTypeOf(value: string, column: DataType): DataType | undefined {
  if (column.kind === 'string' || column.kind === 'varchar') return STRING;
  if (column.kind === 'date') return /^\d{4}-\d\d-\d\d$/.test(value) ? column : undefined;
  return isInteger(column) && PLAIN_INTEGER.test(value) ? column : undefined;
}
