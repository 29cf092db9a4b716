import { constants, copyFileSync, readdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HiveletError, isSystemError } from '../errors';
import { contains, exists, unlessMissing } from '../storage/paths';
import type { Move } from './commit/journal';
import { SCRATCH_PREFIX, type Staging } from './commit/staging';
import type { Database, Table, TableOrView } from './model';
import { partitionsToStore } from './partitions';
import { type CatalogRecord, databaseKey, tableKey } from './records';
import type { Warehouse } from './warehouse';

/** One thing that a statement asks to be done to files. */
export type FileStep =
  | { readonly kind: 'makeFolder' | 'claim' | 'remove' | 'empty' | 'removeIfEmptied'; readonly path: string }
  | { readonly kind: 'place'; readonly path: string; readonly staged: string }
  | { readonly kind: 'move'; readonly path: string; readonly to: string };

/** Collects what a statement changes. Nothing shows until `Catalog.change` commits it. */
export class Transaction {
  readonly records = new Map<string, CatalogRecord | undefined>();
  readonly temporaryTables = new Map<string, Table | undefined>();
  readonly droppedDatabases: string[] = [];
  /** Temporary tables are not among them. */
  readonly droppedTables: TableOrView[] = [];
  steps: FileStep[] = [];
  private readonly moves: Move[] = [];
  /** Paths that the moves so far fill, or vacate. */
  private readonly planned = new Map<string, boolean>();

  constructor(
    private readonly warehouse: Warehouse,
    private readonly staging: Staging,
    private readonly guard: (path: string) => void,
  ) {}

  get changesDisk(): boolean {
    return this.records.size + this.steps.length > 0;
  }

  putDatabase(database: Database): void {
    this.records.set(databaseKey(database.name), database);
  }

  dropDatabase(name: string): void {
    this.records.set(databaseKey(name), undefined);
    this.droppedDatabases.push(name);
  }

  /** Stores a table's record. Call it even if only the files change, since readers notice a commit by the record. */
  put(table: TableOrView): void {
    const partitions = partitionsToStore(table);
    if (table.kind === 'table' && table.temporary) this.temporaryTables.set(tableKey(table), { ...table, partitions });
    else this.records.set(tableKey(table), { ...table, partitions });
  }

  drop(table: TableOrView): void {
    const isTemporary = table.kind === 'table' && table.temporary;
    (isTemporary ? this.temporaryTables : this.records).set(tableKey(table), undefined);
    if (!isTemporary) this.droppedTables.push(table);
  }

  makeFolder(path: string): void {
    if (this.warehouse.dry || unlessMissing(() => statSync(path))?.isDirectory()) return;
    this.later({ kind: 'makeFolder', path });
  }

  /** Notes that a path in the mirror is about to be written outside any commit, so that it counts as a shadow. */
  claim(path: string): void {
    this.later({ kind: 'claim', path });
  }

  /** Takes away a file, or a folder with all that it holds. */
  remove(path: string): void {
    this.later({ kind: 'remove', path });
  }

  /** Takes away all that a folder holds. */
  empty(folder: string): void {
    this.later({ kind: 'empty', path: folder });
  }

  /** Puts a synced file from the staging at `path`. */
  place(staged: string, path: string): void {
    this.later({ kind: 'place', path, staged });
  }

  /** Takes away a folder if the removals so far leave nothing in it. */
  removeIfEmptied(folder: string): void {
    this.later({ kind: 'removeIfEmptied', path: folder });
  }

  /** Renames a folder. One that is missing arrives empty. */
  move(from: string, to: string): void {
    this.later({ kind: 'move', path: from, to });
  }

  /** Stages what must be staged, and gives the renames that are left to do. */
  plan(): readonly Move[] {
    for (const step of this.steps) this.planStep(step);
    return this.moves;
  }

  private later(step: FileStep): void {
    if (!this.warehouse.dry) this.steps.push(step);
  }

  private planStep(step: FileStep): void {
    const { path } = step;
    switch (step.kind) {
      case 'makeFolder':
        this.planFolder(path);
        break;
      case 'remove':
        if (this.willExist(path)) this.planRemoval(path);
        break;
      case 'empty':
        if (exists(path)) this.planEmptying(path);
        break;
      case 'removeIfEmptied':
        if (this.willExist(path) && this.remaining(path).length === 0) this.planRemoval(path);
        break;
      case 'place':
        this.planPlacing(step.staged, path);
        break;
      case 'move':
        this.planRenaming(path, step.to);
    }
  }

  private planEmptying(folder: string): void {
    this.guard(folder);
    for (const path of this.remaining(folder)) this.planMove(path, this.staging.pathNear(folder));
  }

  private planPlacing(staged: string, path: string): void {
    const near = this.staging.pathNear(dirname(path));
    try {
      renameSync(staged, near);
    } catch (error) {
      if (!isSystemError(error) || error.code !== 'EXDEV') throw error;
      copyFileSync(staged, near, constants.COPYFILE_EXCL);
      this.warehouse.sync(near);
    }
    this.planArrival(near, path);
  }

  private planRenaming(from: string, to: string): void {
    if (this.willExist(from)) {
      this.guard(from);
      this.planArrival(from, to);
    } else {
      this.planFolder(to);
    }
  }

  private willExist(path: string): boolean {
    return this.planned.get(path) ?? exists(path);
  }

  /** Other statements' scratch folders are left out, since this one must neither move nor remove them. */
  private remaining(folder: string): string[] {
    const names = readdirSync(folder).filter((name) => !name.startsWith(SCRATCH_PREFIX));
    return names.map((name) => join(folder, name)).filter((path) => this.planned.get(path) !== false);
  }

  private planRemoval(path: string): void {
    this.guard(path);
    this.planMove(path, this.staging.pathNear(dirname(path)));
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
