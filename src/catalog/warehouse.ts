import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { explainSystemError, HiveletError } from '../errors';
import { expectCleanup, onInterruption, uninterrupted } from '../errors/interruption';
import { exists, unlessMissing } from '../storage/paths';
import {
  applyMoves,
  applyRecords,
  decodeJournal,
  encodeJournal,
  type Journal,
  type Move,
  sync,
  syncParents,
  undoMoves,
} from './commit/journal';
import { isHeld, waitFor, withLock } from './commit/lock';
import { nonce } from './commit/owner';
import { Reserve } from './commit/reserve';
import { Staging, sweepStagings } from './commit/staging';
import { unescapePathName } from './names';
import { RecordFiles } from './record-files';
import { type CatalogRecord, RECORD_SUFFIX } from './records';

export interface WarehouseOptions {
  /** The warehouse's folder. Without one the warehouse is thrown away on `close`, and its catalog is kept in memory. */
  readonly folder?: string;
  /** Changes to the catalog are kept in memory, and no file is touched. */
  readonly dry?: boolean;
  /** Whether tables' folders are looked into. By default a dry run takes them all to be empty. */
  readonly listsFiles?: boolean;
}

/** What one statement changes. */
export interface Changes {
  readonly moves: readonly Move[];
  /** The new records, by key. `undefined` removes a record. */
  readonly records: ReadonlyMap<string, CatalogRecord | undefined>;
}

/** The catalog's files, and the protocol by which processes change them and their tables together. */
export class Warehouse {
  readonly root: string;
  /** The hidden folder that holds everything that is not plain Hive. */
  readonly system: string;
  readonly dry: boolean;
  readonly listsFiles: boolean;
  private readonly durable: boolean;
  private readonly overlay = new Map<string, CatalogRecord | undefined>();
  private readonly files = new RecordFiles();
  private heldReserve?: Reserve;
  private made = false;
  private locked = false;

  constructor({ folder, dry = false, listsFiles = !dry }: WarehouseOptions) {
    this.root = resolve(folder ?? join(tmpdir(), `hivelet-${process.pid}-${nonce()}`));
    this.system = join(this.root, '.hivelet');
    this.durable = folder !== undefined;
    this.dry = dry;
    this.listsFiles = listsFiles;
  }

  /** Gives the same object for as long as no commit has touched the record. */
  read(key: string): CatalogRecord | undefined {
    if (!this.durable || this.overlay.has(key)) return this.overlay.get(key);
    const path = this.recordPath(key);
    return this.settled(() => this.files.read(key, path), path);
  }

  /** A quick look that waits for no commit, for a record that most warehouses lack. */
  mayHold(key: string): boolean {
    return this.overlay.has(key) || (this.durable && existsSync(this.recordPath(key)));
  }

  /** The names of the records whose keys are in this folder. */
  list(folder: string): string[] {
    const path = this.recordPath(folder);
    const files = new Set(this.durable ? this.settled(() => readdirSync(path), path) : []);
    for (const [key, record] of this.overlay) {
      if (dirname(key) !== folder) continue;
      if (record) files.add(basename(key));
      else files.delete(basename(key));
    }
    return [...files]
      .filter((file) => file.endsWith(RECORD_SUFFIX))
      .map((file) => unescapePathName(basename(file, RECORD_SUFFIX)));
  }

  /** Creates nothing until it is asked for a path. */
  stage(): Staging {
    return new Staging(this.root, () => this.prepare());
  }

  /** It is made on first use, so that a run that only reads never loads the code for commits. */
  get reserve(): Reserve {
    this.heldReserve ??= new Reserve(join(this.system, 'reserve'));
    return this.heldReserve;
  }

  /** Where things go that last as long as their process. */
  get scratch(): string {
    return join(this.system, 'staging');
  }

  /** Whether a change must be made under the lock, in a folder that does not exist yet. */
  get unmade(): boolean {
    return this.durable && !this.dry && !exists(this.system);
  }

  /** Runs `work` while no other process can commit. */
  exclusively<T>(work: () => T): T {
    if (!this.durable || this.dry) return work();
    return withLock(this.lockPath, this.prepare(), () => {
      const unlock = (): void => {
        this.locked = false;
      };
      const forget = onInterruption(unlock);
      this.locked = true;
      try {
        uninterrupted(() => this.recover());
        sweepStagings(this.scratch);
        return work();
      } finally {
        unlock();
        forget();
      }
    });
  }

  /** Makes a staged file safe from a power cut. */
  sync(path: string): void {
    if (this.durable) sync(path);
  }

  /** Makes all the changes or none. Call it inside `exclusively`. */
  commit({ moves, records }: Changes, staging: Staging): void {
    if (this.durable && !this.dry) {
      if (moves.length + records.size > 0) this.commitDurably({ moves, records }, staging);
      return;
    }
    const done: Move[] = [];
    try {
      applyMoves(moves, done);
    } catch (error) {
      undoMoves(done);
      throw error;
    }
    for (const [key, record] of records) this.overlay.set(key, record);
  }

  /** Makes the warehouse if this is its first write, and gives its folder for scratch files. */
  prepare(): string {
    expectCleanup();
    // A throw-away warehouse is in a folder that all users share, so it must be new, and private.
    if (!this.made && !this.durable) mkdirSync(this.root, { mode: 0o700 });
    this.made = true;
    if (mkdirSync(this.scratch, { recursive: true }) && this.durable)
      syncParents([this.scratch, this.system, this.root]);
    return this.scratch;
  }

  close(): void {
    if (this.made && !this.durable) rmSync(this.root, { recursive: true, force: true });
    this.made = false;
  }

  private commitDurably(changes: Changes, staging: Staging): void {
    const journal = { moves: changes.moves, records: this.stageRecords(changes.records, staging) };
    const draft = staging.pathNear(this.root);
    writeFileSync(draft, encodeJournal(journal, this.root), { flush: true });
    syncParents([dirname(draft), ...endsOf(journal).filter((path) => staging.holds(path))]);
    // This rename is the commit: from here on, whoever finds the journal finishes it.
    renameSync(draft, this.journalPath);
    const done: Move[] = [];
    try {
      sync(this.system);
      applyMoves(journal.moves, done);
    } catch (error) {
      this.orLeaveJournal(staging, () => {
        undoMoves(done);
        this.closeJournal(journal);
      });
      throw error;
    }
    this.orLeaveJournal(staging, () => {
      applyRecords(journal.records);
      this.closeJournal(journal);
    });
  }

  private stageRecords(records: Changes['records'], staging: Staging): Move[] {
    return [...records].map(([key, record]) => {
      const to = this.recordPath(key);
      if (!record) {
        this.files.forget(key);
        return { to };
      }
      const folder = dirname(to);
      if (mkdirSync(folder, { recursive: true })) syncParents([folder, dirname(folder)]);
      const from = staging.pathNear(this.root);
      this.reserve.cover(this.files.stage(key, record, from));
      return { from, to };
    });
  }

  private orLeaveJournal(staging: Staging, work: () => void): void {
    try {
      work();
    } catch (error) {
      staging.keep();
      throw explainSystemError(error, 'finish the commit', 'it is recorded, and the next statement will finish it');
    }
  }

  private closeJournal(journal: Journal): void {
    syncParents(endsOf(journal));
    unlinkSync(this.journalPath);
    sync(this.system);
  }

  private recover(): void {
    const text = unlessMissing(() => readFileSync(this.journalPath, 'utf8'));
    if (text === undefined) return;
    const journal = decodeJournal(text, this.journalPath, this.root);
    try {
      applyMoves(journal.moves);
      applyRecords(journal.records);
      this.closeJournal(journal);
    } catch (error) {
      throw explainSystemError(error, `finish the interrupted commit in ${this.journalPath}`);
    }
  }

  /** Reads once no commit is under way: it waits for a living writer, and finishes the work of a dead one. */
  private settled<T>(read: () => T, path: string): T | undefined {
    try {
      if (!this.locked) waitFor(this.lockPath, () => !exists(this.journalPath) || !isHeld(this.lockPath));
      if (!this.locked && exists(this.journalPath)) this.finishForAnother();
      return unlessMissing(read);
    } catch (error) {
      throw explainSystemError(error, `read ${path}`);
    }
  }

  private finishForAnother(): void {
    if (!this.dry) {
      this.exclusively(() => undefined);
    } else if (!isHeld(this.lockPath) && exists(this.journalPath)) {
      throw new HiveletError('io', `the warehouse in ${this.root} has an interrupted commit`, {
        hint: 'run any statement on it, such as SHOW TABLES, to finish that',
      });
    }
  }

  private recordPath(key: string): string {
    return join(this.system, key);
  }

  private get journalPath(): string {
    return join(this.system, 'journal.json');
  }

  private get lockPath(): string {
    return join(this.system, 'lock');
  }
}

function endsOf({ moves, records }: Journal): string[] {
  return [...moves, ...records].flatMap(({ from, to }) => (from === undefined ? [to] : [from, to]));
}
