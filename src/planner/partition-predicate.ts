import { textFormatter } from '../casts/text-forms';
import type { PartitionPredicate } from '../catalog';
import type { Expr } from '../expr/expr';
import { type DataType, isInteger } from '../types';
import type { Value } from '../types/values';
import type { Scan } from './plan';

const REVERSED = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/**
 * As much of a test of a scan's partition columns as a metastore could do. Every partition that passes the test passes
 * the predicate too. It gives nothing if no part of the test is that simple.
 */
export function partitionPredicate(test: Expr, scan: Scan): PartitionPredicate | undefined {
  switch (test.kind) {
    case 'and':
    case 'or': {
      const terms = test.args.flatMap((term) => partitionPredicate(term, scan) ?? []);
      const isUsable = test.kind === 'and' ? terms.length > 0 : terms.length === test.args.length;
      return isUsable ? { kind: test.kind, terms } : undefined;
    }
    case 'in': {
      const [operand] = test.args;
      const column = partitionColumn(operand, scan);
      const values = test.values.flatMap((value) => spelled(value, operand.type) ?? []);
      return column && values.length === test.values.length ? { kind: 'in', column, values } : undefined;
    }
    case 'comparison': {
      const isReversed = test.args[0].kind === 'literal';
      const [operand, limit] = isReversed ? test.args.toReversed() : test.args;
      const column = partitionColumn(operand, scan);
      const value = limit.kind === 'literal' ? spelled(limit.value, limit.type) : undefined;
      if (column === undefined || value === undefined) return undefined;
      const operator = test.operator === '<=>' ? '=' : test.operator;
      return { kind: 'comparison', column, operator: isReversed ? REVERSED[operator] : operator, value };
    }
    default:
      return undefined;
  }
}

function partitionColumn(expr: Expr, { columns }: Scan): string | undefined {
  if (expr.kind !== 'column') return undefined;
  const source = columns.find(({ column }) => column.id === expr.id)?.source;
  return source?.kind === 'partition' ? source.name : undefined;
}

/** Values of other types have several spellings, or an order that a metastore does not know. */
function spelled(value: Value, type: DataType): string | undefined {
  const isPlain = type.kind === 'string' || type.kind === 'date' || isInteger(type);
  return isPlain && value !== null ? textFormatter(type)(value) : undefined;
}
