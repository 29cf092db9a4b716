import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  fullName,
  type Layout,
  PartitionSet,
  partitionLayoutOf,
  partitionName,
  type Staging,
  type Table,
  type TablePartition,
  type Transaction,
  visibleEntries,
} from '../../../catalog';
import { HiveletError, refuse, type Span } from '../../../errors';
import type { WrittenFile } from '../../../exec/execution';
import { declaredFormat, requiredExtension, writtenSpec } from '../../../formats/declared';
import { formatOfSpec } from '../../../formats/registry';
import type { Destination } from '../../../planner/bind';
import type { Target } from '../../../planner/lineage/model';
import { setting } from '../../../settings';
import type { RewriteUnit } from '../../../sources/changed-table';
import { declarationOf } from '../../../sources/warehouse';
import { localFileSystem } from '../../../storage';
import { refuseTransactional } from '../../../storage/listing';
import type { StatementContext } from '../../context';
import type { Of } from '../lookup';
import { partitionText } from '../partition-spec';
import { tableTarget } from './targets';

const MAX_FILE_NAME_BYTES = 255;

/** Puts one statement's new files into one table, making the partitions that they need. */
export class TableWriter {
  private partitions: PartitionSet;
  private readonly layout: Layout;
  /** The folders that have been readied. */
  readonly opened = new Set<string>();
  private stamp = Date.now() * 1000;

  constructor(
    private table: Table,
    private readonly transaction: Transaction,
    private readonly context: StatementContext,
  ) {
    this.partitions = new PartitionSet(table);
    this.layout = partitionLayoutOf(table);
  }

  /** Adds what one branch of an INSERT wrote, and says where it went. */
  addWritten(destination: Of<Destination, 'table'>, files: readonly WrittenFile[], staging: Staging): Target {
    const { overwrite, ifNotExists, staticPartition, span } = destination;
    const groups = this.byPartition(staticPartition, files);
    this.fetch(Array.from(groups.values(), ({ values }) => values));
    if (staticPartition.length < this.table.partitionColumns.length) this.checkCount(groups.size, span);
    const filled: (readonly string[])[] = [];
    for (const [name, { values, written }] of groups) {
      if (ifNotExists && this.partitions.has(name)) continue;
      filled.push(values);
      const folder = this.open(values, overwrite, span);
      if (written.length > 0) this.place(written, [], folder, staging);
    }
    return tableTarget(this.table, groups.size > 0 ? filled : [staticPartition], overwrite);
  }

  /** Swaps the files of `units` for those that an UPDATE, DELETE or MERGE wrote. It gives the partitions that changed. */
  replace(
    units: readonly RewriteUnit[],
    files: readonly WrittenFile[],
    staging: Staging,
    span: Span,
  ): (readonly string[])[] {
    const { table, transaction, context } = this;
    const groups = this.byPartition([], files);
    if (files.length === 0) groups.clear();
    this.fetch([
      ...units.map(({ partition }) => partition?.values ?? []),
      ...Array.from(groups.values(), ({ values }) => values),
    ]);
    const removed = new Set(units.flatMap((unit) => unit.paths));
    for (const path of removed) transaction.remove(path);
    for (const { partition, values: read, isOutdated } of units) {
      const values = partition?.values ?? [];
      const name = partitionName(table.partitionColumns, values);
      if (isOutdated) this.partitions.set(name, { ...partition, values, layout: this.layout });
      // The rows of `month=01` come back as those of `month=1`, and belong where they were.
      const texts = table.partitionColumns.map((column, i) => partitionText(column, read[i], context));
      const spelling = partitionName(table.partitionColumns, texts);
      const group = groups.get(name) ?? groups.get(spelling);
      if (!groups.has(name)) groups.delete(spelling);
      groups.set(name, { values, written: group?.written ?? [] });
    }
    this.checkCount([...groups.keys()].filter((name) => !this.partitions.has(name)).length, span);
    for (const { values, written } of groups.values()) {
      const folder = this.open(values, false, span);
      const kept = visibleEntries(folder).filter((entry) => !removed.has(join(folder, entry)));
      this.place(written, kept, folder, staging);
    }
    return [...groups.values()].map(({ values }) => values);
  }

  /** Learns which of these partitions production has. A check writes nothing, and so need not know. */
  fetch(values: readonly (readonly string[])[]): void {
    const { catalog } = this.context;
    if (!this.table.origin || !catalog.warehouse.listsFiles) return;
    const table = { ...this.table, partitions: this.partitions.toList() };
    this.table = catalog.withPartitions(table, { kind: 'values', values });
    this.partitions = new PartitionSet(this.table);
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
    const hasFiles = (): boolean =>
      entries.length > 0 || (!catalog.dry && catalog.filesOf(table, old ?? { values }).length > 0);
    if (!overwrite) this.checkAppendable(folder, old, hasFiles, span);
    if (overwrite && !this.opened.has(folder)) {
      catalog.checkUnchanged(folder);
      transaction.empty(folder);
    }
    this.opened.add(folder);
    transaction.makeFolder(folder);
    // As in Hive, a partition that is written again takes the table's storage but keeps its own columns.
    const layout = old ? { ...this.layout, columns: old.layout.columns } : this.layout;
    if (values.length > 0) this.partitions.set(name, { ...old, values, layout, analysis: undefined });
    return folder;
  }

  finish(): void {
    this.transaction.put({ ...this.table, analysis: undefined, partitions: this.partitions.toList() });
  }

  private byPartition(
    staticPartition: readonly string[],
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
    return groups;
  }

  private checkCount(partitions: number, span: Span): void {
    const most = setting(this.context.query, 'hive.exec.max.dynamic.partitions');
    if (partitions <= most) return;
    const message = `the statement makes ${partitions} partitions, and hive.exec.max.dynamic.partitions is ${most}`;
    throw new HiveletError('limit', message, { span });
  }

  /**
   * Hive finds a bucket by its file's place in the folder, so even an empty one needs a file. `others` names the files that
   * count beside the written ones.
   */
  private place(written: readonly WrittenFile[], others: readonly string[], folder: string, staging: Staging): void {
    const suffix = this.extension();
    for (const { path, bucket } of written) this.transaction.place(path, join(folder, this.nextName(bucket) + suffix));
    const declaration = declarationOf(this.table, this.context.query);
    const filled = new Set([
      ...written.map(({ bucket }) => bucket),
      ...others.map((name) => Number.parseInt(name, 10)),
    ]);
    for (let bucket = 0; bucket < (this.table.bucketing?.count ?? 0); bucket++) {
      if (filled.has(bucket)) continue;
      const path = staging.pathNear(folder);
      localFileSystem.write(path, declaredFormat(declaration).emptyFile?.(declaration) ?? '');
      this.transaction.place(path, join(folder, this.nextName(bucket)));
    }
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

  private checkAppendable(
    folder: string,
    partition: TablePartition | undefined,
    hasFiles: () => boolean,
    span: Span,
  ): void {
    const { table } = this;
    if (table.properties.get('immutable')?.toLowerCase() === 'true' && hasFiles()) {
      refuse(`${fullName(table)} is immutable, and already holds rows`, span, 'use OVERWRITE');
    }
    if (partition && !isDeepStrictEqual(partition.layout.storage, table.storage) && hasFiles()) {
      refuse(`the files in ${folder} are not in the format that ${fullName(table)} has now`, span, 'use OVERWRITE');
    }
  }
}

const STAMPED_NAME = /^(?:part-|\d{6}_0_copy_)([1-8]\d{15})(?:\.\w+)?$/;
