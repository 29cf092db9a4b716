import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  fullName,
  type Layout,
  layoutOf,
  PartitionSet,
  partitionName,
  type Staging,
  type Table,
  type TablePartition,
  type Transaction,
  visibleEntries,
} from '../../../catalog';
import { HiveletError, type Span } from '../../../errors';
import type { WrittenFile } from '../../../exec/execution';
import { requiredExtension, writtenSpec } from '../../../formats/declared';
import { formatOfSpec } from '../../../formats/registry';
import type { Destination } from '../../../planner/bind';
import type { Target } from '../../../planner/lineage/model';
import { setting } from '../../../settings';
import { declarationOf } from '../../../sources/warehouse';
import { localFileSystem } from '../../../storage';
import { refuseTransactional } from '../../../storage/listing';
import type { StatementContext } from '../../context';
import { type Of, refuse } from '../lookup';
import { partitionText } from '../partition-spec';
import { tableTarget } from './targets';

const MAX_FILE_NAME_BYTES = 255;

/** Puts one statement's new files into one table, making the partitions that they need. */
export class TableWriter {
  private readonly partitions: PartitionSet;
  private readonly layout: Layout;
  private readonly opened = new Set<string>();
  private stamp = Date.now() * 1000;

  constructor(
    private readonly table: Table,
    private readonly transaction: Transaction,
    private readonly context: StatementContext,
  ) {
    this.partitions = new PartitionSet(table);
    this.layout = layoutOf(table);
  }

  /** Adds what one branch of an INSERT wrote, and says where it went. */
  addWritten(destination: Of<Destination, 'table'>, files: readonly WrittenFile[], staging: Staging): Target {
    const { overwrite, ifNotExists, staticPartition, span } = destination;
    const groups = this.byPartition(destination, files);
    const filled: (readonly string[])[] = [];
    const suffix = this.extension();
    for (const [name, { values, written }] of groups) {
      if (ifNotExists && this.partitions.has(name)) continue;
      filled.push(values);
      const folder = this.open(values, overwrite, span);
      for (const { path, bucket } of written)
        this.transaction.place(path, join(folder, this.nextName(bucket) + suffix));
      for (const { path, bucket } of this.emptyBuckets(written, folder, staging)) {
        this.transaction.place(path, join(folder, this.nextName(bucket)));
      }
    }
    return tableTarget(this.table, groups.size > 0 ? filled : [staticPartition], overwrite);
  }

  /** Readies the folder of a partition, or with no values of the table, to take files. */
  open(values: readonly string[], overwrite: boolean, span: Span): string {
    const { table, transaction } = this;
    const { catalog } = this.context;
    const name = partitionName(table.partitionColumns, values);
    if (name.split('/').some((part) => Buffer.byteLength(part) > MAX_FILE_NAME_BYTES)) {
      throw new HiveletError('limit', `the partition ${name.slice(0, 40)}... is too long to be a folder's name`, {
        span,
      });
    }
    const old = this.partitions.get(name);
    const folder = catalog.folderOf(table, old ?? { values });
    const entries = catalog.dry ? [] : visibleEntries(folder);
    for (const entry of entries) refuseTransactional(folder, join(folder, entry));
    for (const entry of entries) this.stamp = Math.max(this.stamp, Number(STAMPED_NAME.exec(entry)?.[1] ?? 0));
    if (!overwrite && entries.length > 0) this.checkAppendable(folder, old, span);
    if (overwrite && !this.opened.has(folder)) {
      catalog.checkUnchanged(folder);
      transaction.empty(folder);
    }
    this.opened.add(folder);
    transaction.makeFolder(folder);
    // As in Hive, a partition that is written again takes the table's storage but keeps its own columns.
    const layout = old ? { ...this.layout, columns: old.layout.columns } : this.layout;
    if (values.length > 0) this.partitions.set(name, { ...old, values, layout });
    return folder;
  }

  finish(): void {
    this.transaction.put({ ...this.table, partitions: this.partitions.toList() });
  }

  private byPartition(
    { staticPartition, span }: Of<Destination, 'table'>,
    files: readonly WrittenFile[],
  ): Map<string, { readonly values: readonly string[]; readonly written: WrittenFile[] }> {
    const columns = this.table.partitionColumns;
    const dynamic = columns.slice(staticPartition.length);
    // A static target is made, or emptied, even by no rows.
    if (dynamic.length === 0) {
      return new Map([[partitionName(columns, staticPartition), { values: staticPartition, written: [...files] }]]);
    }
    const groups = new Map<string, { readonly values: readonly string[]; readonly written: WrittenFile[] }>();
    for (const file of files) {
      const values = [
        ...staticPartition,
        ...dynamic.map((column, i) => partitionText(column, file.partition[i], this.context)),
      ];
      const name = partitionName(columns, values);
      const group = groups.get(name) ?? { values, written: [] };
      groups.set(name, group);
      group.written.push(file);
    }
    const most = setting(this.context.query, 'hive.exec.max.dynamic.partitions');
    if (groups.size <= most) return groups;
    const message = `the statement makes ${groups.size} partitions, and hive.exec.max.dynamic.partitions is ${most}`;
    throw new HiveletError('limit', message, { span });
  }

  /** Hive finds a bucket by its file's place in the folder, so even an empty one needs a file. */
  private emptyBuckets(
    written: readonly WrittenFile[],
    folder: string,
    staging: Staging,
  ): Pick<WrittenFile, 'path' | 'bucket'>[] {
    if (written.length === 0) return [];
    const filled = new Set(written.map((file) => file.bucket));
    const buckets = Array.from({ length: this.table.bucketing?.count ?? 0 }, (_, bucket) => bucket);
    return buckets
      .filter((bucket) => !filled.has(bucket))
      .map((bucket) => {
        const path = staging.pathNear(folder);
        localFileSystem.write(path, '');
        return { path, bucket };
      });
  }

  /** Names are never used twice, so a reader cannot open a new file for an old one, and they sort as they were made. */
  private nextName(bucket: number | undefined): string {
    const stem = bucket === undefined ? 'part-' : `${String(bucket).padStart(6, '0')}_0_copy_`;
    return `${stem}${++this.stamp}`;
  }

  private extension(): string {
    const declaration = declarationOf(this.table, this.context.query);
    const usual = this.table.bucketing ? undefined : formatOfSpec(writtenSpec(declaration)).extensions[0];
    return usual ?? requiredExtension(declaration);
  }

  private checkAppendable(folder: string, partition: TablePartition | undefined, span: Span): void {
    const { table } = this;
    if (table.properties.get('immutable')?.toLowerCase() === 'true') {
      refuse(`${fullName(table)} is immutable, and already holds rows`, span, 'use OVERWRITE');
    }
    if (partition && !isDeepStrictEqual(partition.layout.storage, table.storage)) {
      refuse(`the files in ${folder} are not in the format that ${fullName(table)} has now`, span, 'use OVERWRITE');
    }
  }
}

const STAMPED_NAME = /^(?:part-|\d{6}_0_copy_)([1-8]\d{15})(?:\.\w+)?$/;
