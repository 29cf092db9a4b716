// Finds the rows of a row group that may pass the query's filter, from the bounds that the footer gives for each chunk
// and, in newer files, an index gives for each page.
import type { Allocator } from '../../../memory';
import { SLACK } from '../../../memory/bytes';
import { type OpenFile, readAtOnce } from '../../../storage';
import { BINARY, isFloating } from '../../../types';
import { toNanoseconds, type Value } from '../../../types/values';
import { TextVector } from '../../../vectors';
import { damaged } from '../../columnar/errors';
import type { ColumnBounds } from '../../format';
import type { Chunk } from '../metadata/footer';
import type { LeafNode } from '../metadata/schema';
import { ColumnIndex, OffsetIndex, type Statistics } from '../metadata/structures';
import { ThriftInput, type ThriftType } from '../metadata/thrift';
import { type StoredValues, widthOf } from './encodings';
import { isUnsigned, type Leaf } from './leaves';

/** From its start up to its end. */
export type RowRange = readonly [start: number, end: number];

/** Bounds on a column that is a leaf, whose values have the same order and numbers in the file and in the table. */
export interface LeafFilter {
  readonly node: LeafNode;
  readonly leaf: Leaf;
  readonly bounds: ColumnBounds;
}

/** When clocks go back, a later instant shows an earlier time, by no more than this. */
const CLOCK_CHANGE_MICROS = 86_400e6;

export function mayPass(filter: LeafFilter, chunk: Chunk, scratch: Allocator): boolean {
  const statistics = chunk.statistics?.() ?? {};
  if (statistics.nullCount === chunk.valueCount) return false;
  return overlaps(filter, ...boundsOf(filter.node, statistics), scratch);
}

/** The older pair of bounds is used only for types whose order it has right. */
export function boundsOf({ element }: LeafNode, statistics: Statistics): [Buffer | undefined, Buffer | undefined] {
  const isSigned = !isUnsigned(element) && !element.type?.endsWith('BYTE_ARRAY');
  const { min = isSigned ? statistics.signedMin : undefined, max = isSigned ? statistics.signedMax : undefined } =
    statistics;
  return [min, max];
}

/** The rows of the pages that may pass, with neighbours joined. */
export function passingPages(filter: LeafFilter, chunk: Chunk, file: OpenFile, scratch: Allocator): RowRange[] {
  const bounds = readIndex(ColumnIndex, file, chunk.columnIndexOffset, chunk.columnIndexBytes);
  const places = bounds && readIndex(OffsetIndex, file, chunk.offsetIndexOffset, chunk.offsetIndexBytes);
  if (!bounds || !places) return [[0, chunk.valueCount]];
  const starts = [...places.pages.map(({ firstRow }) => firstRow), chunk.valueCount];
  const isSound =
    starts.every((start, page) => (page === 0 ? start === 0 : start >= starts[page - 1])) &&
    [bounds.areNull, bounds.mins, bounds.maxes].every(({ length }) => length === places.pages.length);
  if (!isSound) throw damaged('the index of its pages is damaged');
  const ranges: RowRange[] = [];
  for (const [page, isNull] of bounds.areNull.entries()) {
    if (isNull || !overlaps(filter, bounds.mins[page], bounds.maxes[page], scratch)) continue;
    const joinsLast = ranges.at(-1)?.[1] === starts[page];
    ranges.push([joinsLast ? (ranges.pop() as RowRange)[0] : starts[page], starts[page + 1]]);
  }
  return ranges;
}

export function intersection(a: readonly RowRange[], b: readonly RowRange[]): RowRange[] {
  const shared: RowRange[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; a[i][1] < b[j][1] ? i++ : j++) {
    const [start, end] = [Math.max(a[i][0], b[j][0]), Math.min(a[i][1], b[j][1])];
    if (start < end) shared.push([start, end]);
  }
  return shared;
}

function readIndex<T>(type: ThriftType<T>, file: OpenFile, offset = 0, length = 0): T | undefined {
  if (offset === 0 || length === 0) return undefined;
  if (offset < 0 || length < 0 || offset + length > file.size)
    throw damaged('the index of its pages lies outside the file');
  const bytes = Buffer.allocUnsafe(length);
  return type.read(new ThriftInput(bytes.subarray(0, readAtOnce(file, offset, bytes)), 'the index of its pages'));
}

function overlaps(filter: LeafFilter, min: Buffer | undefined, max: Buffer | undefined, scratch: Allocator): boolean {
  const { leaf, bounds } = filter;
  // Statistics leave out NaN, which Hive orders above every number.
  if (isFloating(leaf.type) && bounds.max === Number.POSITIVE_INFINITY) return true;
  const slack = leaf.type.kind === 'timestamp' ? CLOCK_CHANGE_MICROS : 0;
  return !(numberOf(filter, min, scratch) - slack > bounds.max || numberOf(filter, max, scratch) + slack < bounds.min);
}

/** A bound in the terms of `ColumnBounds`, or NaN, which rules nothing out, if it is missing. */
function numberOf(filter: LeafFilter, bound: Buffer | undefined, scratch: Allocator): number {
  const value = valueOfBound(filter, bound, scratch) as number | bigint | undefined;
  if (value === undefined) return Number.NaN;
  return filter.leaf.type.kind === 'timestamp' ? Number(toNanoseconds(value) / 1000n) : Number(value);
}

/** INT96 has no defined order, so its bounds give nothing. */
export function valueOfBound(
  { node: { element }, leaf }: Omit<LeafFilter, 'bounds'>,
  bound: Buffer | undefined,
  scratch: Allocator,
): Value | undefined {
  if (!bound?.length || bound.length !== (widthOf(element) ?? bound.length) || element.type === 'INT96')
    return undefined;
  const bytes = scratch.bytes(bound.length + SLACK);
  bytes.set(bound);
  const stored: StoredValues = element.type?.endsWith('BYTE_ARRAY')
    ? TextVector.packed(BINARY, bytes, Int32Array.of(0, bound.length), null)
    : { bytes, length: 1 };
  return leaf.decode(stored, scratch).get(0);
}
