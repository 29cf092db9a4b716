import { constants, copyFileSync, cpSync, readdirSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse } from 'node:path';
import { HiveletError, isSystemError } from '../core/errors';
import type { Move } from './commit/journal';
import { SCRATCH_PREFIX, type Staging } from './commit/staging';
import type { Database, Table, TableName, TableOrView } from './model';
import { compareText, partitionName } from './names';
import { contains, exists, type Paths, realPath, unlessMissing } from './paths';
import { type CatalogRecord, databaseKey, tableKey } from './records';
import type { Warehouse } from './warehouse';

/** Collects what a statement changes. Nothing shows until `Catalog.change` commits it. */
export class Transaction {
  readonly records = new Map<string, CatalogRecord | undefined>();
  readonly temporaryTables = new Map<string, Table | undefined>();
  private readonly steps: (() => void)[] = [];
  private readonly moves: Move[] = [];
  /** Paths that the moves so far fill, or vacate. */
  private readonly planned = new Map<string, boolean>();
  private precious?: readonly (readonly [path: string, description: string])[];

  constructor(
    private readonly warehouse: Warehouse,
    private readonly paths: Paths,
    private readonly staging: Staging,
  ) {}

  get changesDisk(): boolean {
    return this.records.size + this.steps.length > 0;
  }

  putDatabase(database: Database): void {
    this.records.set(databaseKey(database.name), database);
  }

  dropDatabase(name: string): void {
    this.records.set(databaseKey(name), undefined);
  }

  /** Also call it for a table whose files alone change: readers watch the record. */
  put(table: TableOrView): void {
    const partitions = table.partitions
      .map((partition) => ({ partition, name: partitionName(table.partitionColumns, partition.values) }))
      .sort((a, b) => compareText(a.name, b.name))
      .map(({ partition }) => partition);
    if (table.kind === 'table' && table.temporary) this.temporaryTables.set(tableKey(table), { ...table, partitions });
    else this.records.set(tableKey(table), { ...table, partitions });
  }

  drop(table: TableName & { readonly temporary?: boolean }): void {
    (table.temporary ? this.temporaryTables : this.records).set(tableKey(table), undefined);
  }

  makeFolder(path: string): void {
    if (this.warehouse.dry || unlessMissing(() => statSync(path))?.isDirectory()) return;
    this.later(() => this.planFolder(path));
  }

  /** Takes away a file, or a folder with all that it holds. */
  remove(path: string): void {
    this.later(() => {
      if (!this.willExist(path)) return;
      this.guard(path);
      this.planMove(path, this.staging.pathNear(dirname(path)));
    });
  }

  /** Takes away all that a folder holds. */
  empty(folder: string): void {
    this.later(() => {
      this.guard(folder);
      for (const name of unlessMissing(() => readdirSync(folder)) ?? []) {
        const path = join(folder, name);
        if (!name.startsWith(SCRATCH_PREFIX) && this.willExist(path))
          this.planMove(path, this.staging.pathNear(folder));
      }
    });
  }

  /** Puts a synced file from the staging at `path`. */
  place(staged: string, path: string): void {
    this.later(() => {
      const near = this.staging.pathNear(dirname(path));
      try {
        renameSync(staged, near);
      } catch (error) {
        if (!isSystemError(error) || error.code !== 'EXDEV') throw error;
        copyFileSync(staged, near, constants.COPYFILE_EXCL);
        this.warehouse.sync(near);
      }
      this.planArrival(near, path);
    });
  }

  /** Renames a file or a folder. A folder that is missing arrives empty. */
  move(from: string, to: string): void {
    this.later(() => {
      if (!this.willExist(from)) return this.planFolder(to);
      this.guard(from);
      if (contains(from, to)) throw new HiveletError('io', `cannot move ${from} into itself`);
      if (contains(this.warehouse.root, from) && contains(this.warehouse.root, to)) return this.planArrival(from, to);
      // The two may be on different file systems.
      const copy = this.staging.pathNear(dirname(to));
      cpSync(from, copy, { recursive: true, mode: constants.COPYFILE_FICLONE });
      const inside = statSync(copy).isDirectory() ? readdirSync(copy, { recursive: true, encoding: 'utf8' }) : [];
      for (const name of [...inside, '.']) this.warehouse.sync(join(copy, name));
      this.planMove(from, this.staging.pathNear(dirname(from)));
      this.planArrival(copy, to);
    });
  }

  /** Refuses to delete, or to empty, a folder whose loss nobody could have meant. */
  guard(path: string): void {
    const real = realPath(path);
    this.precious ??= [
      [parse(real).root, 'the root folder'],
      [realPath(homedir()), 'the home folder'],
      [realPath(this.paths.cwd), 'the working folder'],
      [realPath(this.warehouse.root), 'the warehouse'],
      [realPath(this.warehouse.system), "the warehouse's catalog"],
    ];
    const lost =
      this.precious.find(([folder]) => real === folder) ?? this.precious.find(([folder]) => contains(real, folder));
    if (!lost) return;
    const [folder, description] = lost;
    throw new HiveletError(
      'permission',
      `refusing to delete the files in ${path}: it ${real === folder ? 'is' : 'holds'} ${description}`,
      {
        hint: 'name a folder that holds nothing else',
      },
    );
  }

  /** Stages what must be staged, and gives the renames that are left to do. */
  plan(): readonly Move[] {
    for (const step of this.steps) step();
    return this.moves;
  }

  private later(step: () => void): void {
    if (!this.warehouse.dry) this.steps.push(step);
  }

  private willExist(path: string): boolean {
    return this.planned.get(path) ?? exists(path);
  }

  private planFolder(path: string): void {
    if (this.planned.get(path)) return;
    if (this.willExist(path)) {
      if (!statSync(path).isDirectory()) throw new HiveletError('io', `${path} is a file, where a folder is needed`);
    } else if (path === this.warehouse.root) {
      this.warehouse.prepare();
    } else {
      if (contains(this.warehouse.root, path)) this.warehouse.prepare();
      this.planFolder(dirname(path));
      this.moves.push({ to: path });
    }
    this.planned.set(path, true);
  }

  private planArrival(from: string, to: string): void {
    if (this.willExist(to)) throw new HiveletError('io', `${to} already exists`);
    this.planFolder(dirname(to));
    this.planMove(from, to);
  }

  private planMove(from: string, to: string): void {
    this.moves.push({ from, to });
    this.planned.set(from, false).set(to, true);
  }
}
