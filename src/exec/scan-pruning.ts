// Once a join's table is built, its keys say which rows of the streamed side can match. A scan on that side then need not
// open the partitions that hold none, nor the row groups whose statistics lie outside the keys' range.
import type { ColumnBounds } from '../formats/format';
import type { Allocator } from '../memory';
import type { Skipped, TableScan } from '../planner/physical';
import { isNumeric } from '../types';
import type { Value } from '../types/values';
import { vectorOf } from '../vectors/builder';
import { indexOf } from './join/shared-table';
import type { KeyFilter } from './key-filters';

export function prunedByKeys(scan: TableScan, filters: readonly KeyFilter[], scratch: Allocator): TableScan {
  if (scan.sample) return scan;
  let { files } = scan;
  const bounds: ColumnBounds[] = [...scan.bounds];
  for (const { keys, table } of filters) {
    const sources = keys.map(({ id }) => scan.sources[scan.columns.findIndex((column) => column.id === id)]);
    const isOrdered = isNumeric(keys[0].type) || keys[0].type.kind === 'date';
    if (sources[0].kind === 'field' && table.keyBounds && isOrdered)
      bounds.push({ index: sources[0].index, ...table.keyBounds });
    const readers = sources.flatMap((source) => constantOf(source) ?? []);
    if (readers.length < keys.length || files.length === 0) continue;
    const values = readers.map((read, key) => vectorOf(keys[key].type, files.map(read), scratch));
    files = Array.from(indexOf(table).sift(values, files.length, scratch).rows, (row) => files[row]);
  }
  return { ...scan, files, bounds };
}

export function countPruned(before: TableScan, after: TableScan, skipped: Skipped): void {
  if (after.files.length === before.files.length) return;
  const partitionsOf = ({ files }: TableScan): number => new Set(files.map(({ partition }) => partition)).size;
  skipped.files += before.files.length - after.files.length;
  if (before.partitions !== undefined) skipped.partitions += partitionsOf(before) - partitionsOf(after);
}

/** How to find the value of a column that is the same throughout a file. */
function constantOf(source: TableScan['sources'][number]): ((file: TableScan['files'][number]) => Value) | undefined {
  if (source.kind === 'partition') return ({ partition }) => partition[source.index];
  return source.kind === 'number' ? ({ file }) => file.numbers?.[source.of] ?? null : undefined;
}
