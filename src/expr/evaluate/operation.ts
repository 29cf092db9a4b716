// Applies a function, a cast or a comparison to columns, in the cheapest way that their form allows.
import type { ScalarBinding } from '../../functions/definition';
import type { Allocator } from '../../memory';
import type { Value } from '../../types/values';
import { ConstantVector, DictionaryVector, type EncodedVector } from '../../vectors';
import { distinctRows } from '../../vectors/combinations';
import { flatten } from '../../vectors/encoded';
import { readerOf, type ValueReader } from '../../vectors/row-values';
import { type Evaluation, type Operand, toFlatVector } from './node';

export type ScalarOperation = Pick<ScalarBinding, 'result' | 'call' | 'acceptsNulls' | 'vectorized'>;

const isVector = (operand: Operand): operand is EncodedVector => typeof operand !== 'function';

/** A volatile operation, such as `rand`, is called for every row even when its arguments repeat. */
export function operationNode(
  operation: ScalarOperation,
  argumentNodes: readonly Evaluation[],
  isVolatile = false,
): Evaluation {
  const { result } = operation;
  return (batch, allocator) => {
    const args = argumentNodes.map((node) => node(batch, allocator));
    if (isVolatile || !args.every(isVector)) return plainReader(operation, args, allocator);
    if (args.every((arg) => arg instanceof ConstantVector)) {
      return new ConstantVector(result, plainReader(operation, args, allocator)(0), batch.length, allocator);
    }
    const distinct = distinctRows(args, batch.length, allocator);
    if (!distinct) return applyToVectors(operation, args, allocator);
    // Only the entries that some row uses are computed, since another might make the operation fail.
    const { firstRows, codes } = distinct;
    const entries = applyToVectors(
      operation,
      args.map((arg) => arg.gather(firstRows, allocator)),
      allocator,
    );
    return new DictionaryVector(toFlatVector(entries, result, firstRows.length, allocator), codes, allocator);
  };
}

function applyToVectors(operation: ScalarOperation, args: readonly EncodedVector[], allocator: Allocator): Operand {
  return operation.vectorized?.(args.map(flatten), allocator) ?? plainReader(operation, args, allocator);
}

function plainReader(
  { call, acceptsNulls = false }: ScalarOperation,
  args: readonly Operand[],
  allocator: Allocator,
): ValueReader {
  const apply = call as (...values: Value[]) => Value;
  const readers = args.map((arg) => (isVector(arg) ? readerOf(arg, allocator) : arg));
  const [first, second, third] = readers;
  // The commonest counts of arguments need no array for each row.
  switch (readers.length) {
    case 1:
      return (row) => {
        const a = first(row);
        return acceptsNulls || a !== null ? apply(a) : null;
      };
    case 2:
      return (row) => {
        const a = first(row);
        const b = second(row);
        return acceptsNulls || (a !== null && b !== null) ? apply(a, b) : null;
      };
    case 3:
      return (row) => {
        const a = first(row);
        const b = second(row);
        const c = third(row);
        return acceptsNulls || (a !== null && b !== null && c !== null) ? apply(a, b, c) : null;
      };
    default:
      return (row) => {
        const values = readers.map((read) => read(row));
        return acceptsNulls || !values.includes(null) ? apply(...values) : null;
      };
  }
}
