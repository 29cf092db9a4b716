// A `TableSource` is whatever a FROM can name: a table of the warehouse, bare files, or a pipe. It tells the planner
// its columns, partitions, size and files, and the planner never learns which of those it is.
//
// Its methods answer at once, so that planning is synchronous. What has to be waited for, such as a sample of a pipe,
// is fetched before the statement is bound (see `StatementSources`).
import type { PartitionPredicate } from '../catalog';
import type { InputFile } from '../formats/spec';
import type { Field } from '../types';
import type { ColumnStatistics } from '../types/statistics';
import type { Value } from '../types/values';

export interface TableSource {
  /** `db.table`, or the name of a bare file. */
  readonly name: string;
  readonly fields: readonly Field[];
  readonly partitionFields: readonly Field[];
  /** How many partitions the table has, if that is known without asking a server. */
  readonly partitionCount?: number;
  /**
   * All partitions, or those that match. A table without partition columns has one, with no values. The predicate is
   * as much of the filter as a metastore could test, and so spares fetching the partitions that fail it.
   */
  partitions(filter?: PartitionFilter, predicate?: PartitionPredicate): readonly Partition[];
  /** The files of each of these partitions, from one snapshot. Those of other partitions are never listed. */
  files(partitions: readonly Partition[]): readonly (readonly InputFile[])[];
  /** Estimates for these files, by which the planner orders joins. */
  statistics(files: readonly InputFile[]): TableStatistics;
}

export interface Partition {
  readonly values: readonly Value[];
}

/** Keeps the partitions that might hold a wanted row. It takes many at once, since it runs on batches. */
export type PartitionFilter = (partitions: readonly Partition[]) => readonly Partition[];

export interface TableStatistics {
  readonly rows: number;
  /** How much a scan must parse, however few columns it wants. It is absent where that is little, or is unknown. */
  readonly parsedBytes?: number;
  /** Of the field at this place, in those rows. It may read a little of a file, so ask only for what is needed. */
  column?(index: number): ColumnStatistics | undefined;
}

/** The source with only the partitions that match. They are listed once, so estimates and scan see the same files. */
export function narrowed(source: TableSource, filter?: PartitionFilter, predicate?: PartitionPredicate): TableSource {
  const kept = source.partitions(filter, predicate);
  const listed = new Map(source.files(kept).map((files, index) => [kept[index], files]));
  return {
    ...source,
    partitions: (further) => further?.(kept) ?? kept,
    files: (partitions) => partitions.map((partition) => listed.get(partition) ?? []),
  };
}
