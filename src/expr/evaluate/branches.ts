// CASE, COALESCE, AND and OR. A part is evaluated on only the rows that reach it, since on others it might fail.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BOOLEAN, type DataType } from '../../types';
import { ConstantVector, DictionaryVector, type EncodedVector, gatherInt32s, Int32Vector } from '../../vectors';
import { type Batch, rowRange, rowsFlagged } from '../../vectors/batch';
import { builderOf, type VectorBuilder } from '../../vectors/builder';
import { flatten } from '../../vectors/encoded';
import { setFlags, withNulls } from '../../vectors/kernels';
import { withoutRepeats } from '../../vectors/repeats';
import type { Case, Coalesce, Expr, Junction } from '../expr';
import { type ColumnScope, type Evaluation, onChosenRows, toVector } from './node';
import { narrowerOf } from './selection';

type Branch = (batch: Batch, rows: Int32Array, allocator: Allocator) => EncodedVector;

function branchOf(expr: Expr, outer: ColumnScope): Branch {
  return onChosenRows(expr, outer, (scope) => {
    const node = scope.node(expr);
    return (batch, allocator) => toVector(node(batch, allocator), expr.type, batch.length, allocator);
  });
}

/** The results of the branches, end to end, as the entries of a dictionary. A constant takes one entry. */
class BranchResults {
  private readonly entries: VectorBuilder;
  private readonly codes: Int32Array;

  constructor(
    type: DataType,
    length: number,
    private readonly allocator: Allocator,
  ) {
    this.entries = builderOf(type, allocator);
    this.codes = allocator.int32s(length);
  }

  /** A row that is put twice keeps the later value. */
  put(rows: Int32Array, values: EncodedVector): void {
    const { entries, codes } = this;
    const distinct = withoutRepeats(values, this.allocator);
    if (distinct) {
      for (let i = 0; i < rows.length; i++) codes[rows[i]] = entries.length + distinct.codes[i];
      entries.append(distinct.entries);
      return;
    }
    const step = values instanceof ConstantVector ? 0 : 1;
    kernel.scatterSequence(entries.length, step, inputAddress(rows), rows.length, outputAddress(codes));
    if (values instanceof ConstantVector) entries.push(values.value);
    else entries.append(flatten(values));
  }

  vector(): DictionaryVector {
    return new DictionaryVector(this.entries.vector(), this.codes, this.allocator);
  }
}

export function caseNode({ args, type }: Case, scope: ColumnScope): Evaluation {
  const isCondition = (index: number): boolean => index % 2 === 0 && index < args.length - 1;
  const conditions = args.filter((_, index) => isCondition(index)).map((arg) => narrowerOf(arg, scope));
  const branches = args.filter((_, index) => !isCondition(index)).map((arg) => branchOf(arg, scope));
  return (batch, allocator) => {
    const results = new BranchResults(type, batch.length, allocator);
    const decided = zeroed(allocator.bytes(batch.length));
    let open = rowRange(0, batch.length, allocator);
    for (let index = 0; open.length > 0; index++) {
      const rows = index < conditions.length ? conditions[index](batch, open, allocator) : open;
      if (rows.length === 0) continue;
      const values = branches[index](batch, rows, allocator);
      if (rows.length === batch.length) return values;
      results.put(rows, values);
      if (rows.length === open.length) break;
      setFlags(decided, rows);
      open = rowsFlagged(decided, 0, allocator, open);
    }
    return results.vector();
  };
}

export function coalesceNode({ args, type }: Coalesce, scope: ColumnScope): Evaluation {
  const branches = args.map((arg) => branchOf(arg, scope));
  return (batch, allocator) => {
    const results = new BranchResults(type, batch.length, allocator);
    let open = rowRange(0, batch.length, allocator);
    for (const branch of branches) {
      const values = branch(batch, open, allocator);
      const { nulls } = flatten(values);
      if (!nulls && open.length === batch.length) return values;
      results.put(open, values);
      open = nulls ? gatherInt32s(open, rowsFlagged(nulls, 1, allocator), allocator) : open.subarray(0, 0);
      if (open.length === 0) break;
    }
    return results.vector();
  };
}

/** Three-valued logic: one decisive term settles a row, and failing that a NULL leaves it open. */
export function junctionNode({ kind, args }: Junction, scope: ColumnScope): Evaluation {
  const decisive = Number(kind === 'or');
  const terms = args.map((arg) => branchOf(arg, scope));
  return (batch, allocator) => {
    const results = allocator.int32s(batch.length).fill(1 - decisive);
    const unknown = zeroed(allocator.bytes(batch.length));
    let open = rowRange(0, batch.length, allocator);
    for (const term of terms) {
      if (open.length === 0) break;
      const { values, nulls } = flatten(term(batch, open, allocator)) as Int32Vector;
      const stillOpen = allocator.int32s(open.length);
      let count = 0;
      for (let i = 0; i < open.length; i++) {
        const row = open[i];
        if (nulls?.[i] || values[i] !== decisive) {
          unknown[row] |= nulls?.[i] ?? 0;
          stillOpen[count++] = row;
        } else {
          results[row] = decisive;
          unknown[row] = 0;
        }
      }
      open = stillOpen.subarray(0, count);
    }
    return withNulls(new Int32Vector(BOOLEAN, results), unknown.includes(1) ? unknown : null);
  };
}
