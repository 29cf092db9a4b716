// Each branch of a stored union is a column with a place for every row, and is NULL where the row chose another.
import type { Allocator } from '../../../memory';
import { zeroed } from '../../../memory/addresses';
import { alternativesOf, type DataType, TINYINT, type UnionType } from '../../../types';
import { ConstantVector, Int32Vector, StructVector, type Vector } from '../../../vectors';
import { Batch } from '../../../vectors/batch';
import { builderOf } from '../../../vectors/builder';
import type { StoredColumn } from './program';

export interface ResolvedBranch {
  readonly column: StoredColumn;
  /** The alternative of the table's type that it is read as. */
  readonly tag: number;
  assemble(): Vector;
}

/** All but the null. A column that is no union is its own only branch. */
export function branchesOf(column: StoredColumn): StoredColumn[] {
  const { schema } = column;
  if (schema.kind !== 'union') return [column];
  return schema.branches.flatMap(({ kind }, index) => (kind === 'null' ? [] : [column.child(index)]));
}

/** The values of branches that are all read as one type. */
export function mergedBranches(
  type: DataType,
  branches: readonly ResolvedBranch[],
  length: number,
  allocator: Allocator,
): Vector {
  if (branches.length === 0) return new ConstantVector(type, null, length, allocator).flat();
  if (branches.length === 1) return branches[0].assemble();
  const all = builderOf(type, allocator);
  const places = allocator.int32s(length);
  for (const [index, { column, assemble }] of branches.entries()) {
    for (let row = 0; row < length; row++) if (index === 0 || !column.nulls?.[row]) places[row] = all.length + row;
    all.append(assemble());
  }
  return all.vector().gather(places, allocator);
}

export function unionOfBranches(
  type: DataType,
  branches: readonly ResolvedBranch[],
  length: number,
  allocator: Allocator,
): Vector {
  const tags = zeroed(allocator.int32s(length));
  const nulls = allocator.bytes(length).fill(1);
  for (const { column, tag } of branches) {
    for (let row = 0; row < length; row++) {
      if (column.nulls?.[row]) continue;
      tags[row] = tag;
      nulls[row] = 0;
    }
  }
  const alternatives = alternativesOf(type as UnionType).map((alternative, tag) => {
    const chosen = branches.filter((branch) => branch.tag === tag);
    return mergedBranches(alternative, chosen, length, allocator);
  });
  return new StructVector(type, new Batch(length, [new Int32Vector(TINYINT, tags, nulls), ...alternatives]), nulls);
}
