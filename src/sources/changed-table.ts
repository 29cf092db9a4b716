import { isDeepStrictEqual } from 'node:util';
import type { Catalog, Layout, Table, TablePartition } from '../catalog';
import { HiveletError } from '../errors';
import type { InputFile } from '../formats/spec';
import { typeName } from '../types';
import type { Value } from '../types/values';
import type { TableSource } from './table-source';
import type { DeclaredPartition } from './warehouse';

/** Files that are written again together if a row of any of them changes. */
export interface RewriteUnit {
  readonly paths: string[];
  /** Absent if the table has no partition columns. */
  readonly partition?: TablePartition;
  /** What its rows hold in the partition columns. */
  readonly values: readonly Value[];
  /** It is a whole partition, which has kept an earlier layout of its table. */
  readonly isOutdated: boolean;
}

/**
 * The table that an UPDATE, DELETE or MERGE changes. It numbers each file as it is listed, so that a plan can say cheaply
 * where a row came from, and every scan of the statement agrees.
 *
 * A unit is one file, as a rule. But new files have the table's columns and format, and all of a partition's files must
 * be alike, so a partition from before an ALTER TABLE is one unit.
 */
export class ChangedTable {
  readonly source: TableSource;
  /** By number. */
  readonly units: RewriteUnit[] = [];
  /** Those that have been listed. */
  readonly folders = new Set<string>();
  private readonly numbers = new Map<string, InputFile['numbers']>();

  constructor(
    readonly table: Table,
    plain: TableSource,
    private readonly catalog: Catalog,
  ) {
    this.source = {
      ...plain,
      files: (partitions) =>
        plain
          .files(partitions)
          .map((files, i) => this.numbered(files, (partitions[i] as DeclaredPartition).stored, partitions[i].values)),
    };
  }

  private numbered(
    files: readonly InputFile[],
    partition: TablePartition | undefined,
    values: readonly Value[],
  ): InputFile[] {
    this.folders.add(this.catalog.folderOf(this.table, partition));
    const isOutdated = partition !== undefined && !isSameLayout(partition.layout, this.table);
    return files.map((file, i) => {
      const known = this.numbers.get(file.path);
      if (known && this.units[known.unit].partition !== partition) {
        throw new HiveletError('unsupported', `two partitions share ${file.path}, so its rows cannot be changed`);
      }
      if (!known) {
        if (i === 0 || !isOutdated) this.units.push({ paths: [], partition, values, isOutdated });
        const unit = this.units.length - 1;
        this.units[unit].paths.push(file.path);
        this.numbers.set(file.path, { file: this.numbers.size, unit });
      }
      return { ...file, numbers: this.numbers.get(file.path) };
    });
  }
}

/** Comments and constraints make no difference to a file. */
function isSameLayout(a: Layout, b: Layout): boolean {
  const shape = ({ columns, storage, bucketing }: Layout): unknown[] => [
    columns.map(({ name, type }) => [name, typeName(type)]),
    storage,
    bucketing,
  ];
  return isDeepStrictEqual(shape(a), shape(b));
}
