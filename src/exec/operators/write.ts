import { join } from 'node:path';
import { hiveRowHasher } from '../../casts/hive-hash';
import { HiveletError } from '../../errors';
import type { FileWriter, FormatCode } from '../../formats/format';
import { codeFor } from '../../formats/registry';
import { ByteBuilder } from '../../memory/bytes';
import { thread } from '../../memory/kernel';
import type { WriteTarget } from '../../planner/plan';
import { localFileSystem } from '../../storage';
import { type Field, INT } from '../../types';
import { Int32Vector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import type { WrittenFile } from '../execution';
import { GroupTable } from '../hash/group-table';
import { rowsById } from '../hash/partitions';
import type { Pauses, Sink } from '../operator';
import type { Workspace } from '../workspace';

export interface WriteSpec {
  readonly kind: 'write';
  readonly id: string;
  readonly fields: readonly Field[];
  readonly target: WriteTarget;
  readonly folder: string;
}

/** How many bytes a thread may buffer for all its files together. No file stays open, so there can be any number. */
const PENDING_BYTES = 2 * 2 ** 20;

/** How many bytes of rows a thread's columnar writers may gather before they must write some. */
const HELD_BYTES = 16 * 2 ** 20;

/**
 * With more columnar files than this, each would get a few rows of every batch, and hold a builder for each column.
 * The rows then wait together instead, up to `MIXED_BYTES`, and the files take their turns.
 */
const MANY_FILES = 32;
const MIXED_BYTES = 64 * 2 ** 20;

interface OutputFile {
  readonly path: string;
  readonly writer: FileWriter;
  pending: ByteBuilder | undefined;
  rows: number;
}

export async function writeSink(spec: WriteSpec, workspace: Workspace): Promise<Sink<WrittenFile[]>> {
  return new WriteSink(spec, await codeFor(spec.target.format), workspace);
}

/** Writes one file for each dynamic partition and bucket that this thread meets. */
class WriteSink implements Sink<WrittenFile[]> {
  private readonly stored: readonly number[];
  private readonly partitioning: readonly number[];
  /** Numbers the files by their partition values and bucket. */
  private readonly destinations: GroupTable;
  private readonly files: OutputFile[] = [];
  private readonly arena = this.workspace.arena();
  private readonly memory = this.workspace.budget.reserve(this.spec.id);
  private readonly mixedMemory = this.workspace.budget.reserve(this.spec.id);
  /** Rows of many files, with the number of each one's file as a last column. */
  private mixed: BatchBuilder | undefined;
  private pendingBytes = 0;
  private heldBytes = 0;

  constructor(
    private readonly spec: WriteSpec,
    private readonly code: FormatCode,
    private readonly workspace: Workspace,
  ) {
    const positions = spec.fields.map((_, position) => position);
    this.stored = positions.slice(0, positions.length - spec.target.dynamicPartitions);
    this.partitioning = positions.slice(this.stored.length);
    this.destinations = new GroupTable(
      [...this.partitioning.map((position) => spec.fields[position].type), INT],
      workspace.budget.reserve(spec.id),
    );
  }

  push(batch: Batch): undefined {
    const arena = this.arena.reset();
    const isDivided = this.partitioning.length > 0 || this.spec.target.buckets;
    const sample = isDivided ? batch : batch.slice(0, 1);
    const ids = this.destinations.groupsOf(sample.pick(this.partitioning).beside([this.bucketsOf(sample)]), arena);
    const stored = batch.pick(this.stored);
    if (!isDivided) this.write(0, stored);
    else if (this.destinations.size > MANY_FILES && this.fileOf(0).writer.backlog) this.mix(stored, ids);
    else {
      // The files are renumbered, so that the cost depends on how many this batch reaches, not on how many there are.
      const reached = new GroupTable([INT], arena);
      const local = reached.groupsOf(new Batch(ids.length, [new Int32Vector(INT, ids)]), arena);
      for (const rows of rowsById(local, reached.size, arena)) this.write(ids[rows[0]], stored.take(rows, arena));
    }
    if (this.heldBytes > HELD_BYTES)
      for (const file of this.files) this.use(file, (out) => file.writer.backlog?.write(out));
    this.drainIfFull();
    return undefined;
  }

  *finish(): Pauses<WrittenFile[]> {
    this.writeMixed();
    for (const file of this.files) {
      this.use(file, (out) => file.writer.finish(out));
      this.drain(file);
      yield;
    }
    const keys = this.destinations.keys.batch();
    return this.files.map(({ path, rows }, id) => {
      const partition = keys.row(id);
      const bucket = partition.pop() as number;
      return { path, rows, partition, bucket: this.spec.target.buckets && bucket };
    });
  }

  private bucketsOf(batch: Batch): Int32Vector {
    const { target, fields } = this.spec;
    const values = this.arena.int32s(batch.length).fill(0);
    if (target.buckets) {
      const { count, columns } = target.buckets;
      const hash = hiveRowHasher(columns.map((position) => fields[position].type));
      const keys = batch.pick(columns);
      for (let row = 0; row < batch.length; row++) values[row] = (hash(keys.row(row)) & 0x7fffffff) % count;
    }
    return new Int32Vector(INT, values);
  }

  private mix(stored: Batch, ids: Int32Array): void {
    this.mixed ??= new BatchBuilder(
      [...this.stored.map((position) => this.spec.fields[position].type), INT],
      this.mixedMemory,
    );
    this.mixed.append(stored.beside([new Int32Vector(INT, ids)]));
    const { byteSize } = this.mixed;
    // The budget must have room for as much again, since the builder's arrays may be about to double.
    if (byteSize > MIXED_BYTES || !this.mixedMemory.canGrow(2 * byteSize)) this.writeMixed();
  }

  private writeMixed(): void {
    const mixed = this.mixed?.batch();
    if (!mixed) return;
    const { batchRows } = this.workspace;
    const stored = mixed.pick(this.stored);
    const ids = (mixed.vector(this.stored.length) as Int32Vector).values;
    for (const [id, rows] of rowsById(ids, this.destinations.size, this.mixedMemory).entries()) {
      if (rows.length === 0) continue;
      for (let start = 0; start < rows.length; start += batchRows) {
        this.write(id, stored.take(rows.subarray(start, start + batchRows), this.arena.reset()));
      }
      this.use(this.files[id], (out) => this.files[id].writer.backlog?.write(out));
      this.drainIfFull();
    }
    this.mixed = undefined;
    this.mixedMemory.release();
  }

  private fileOf(id: number): OutputFile {
    while (this.files.length <= id) this.files.push(this.newFile());
    return this.files[id];
  }

  private write(id: number, batch: Batch): void {
    const file = this.fileOf(id);
    this.use(file, (out) => file.writer.write(batch, out));
    file.rows += batch.length;
  }

  /** Lets a file's writer work, and counts what it then has in memory. */
  private use(file: OutputFile, write: (out: ByteBuilder) => void): void {
    file.pending ??= new ByteBuilder();
    const { pending, writer } = file;
    this.pendingBytes -= pending.length;
    this.heldBytes -= writer.backlog?.bytes() ?? 0;
    write(pending);
    this.pendingBytes += pending.length;
    this.heldBytes += writer.backlog?.bytes() ?? 0;
  }

  private newFile(): OutputFile {
    const { id, target, fields, folder } = this.spec;
    const writer = this.code.writer?.(
      target.format,
      fields.slice(0, this.stored.length),
      this.workspace.context,
      this.memory,
    );
    if (!writer) throw new HiveletError('unsupported', `the format of ${target.name} can be read but not written`);
    const path = join(folder, `${id}-${this.workspace.job.id}-${thread.id}-${this.files.length}`);
    return { path, writer, pending: undefined, rows: 0 };
  }

  private drainIfFull(): void {
    if (this.pendingBytes > PENDING_BYTES) for (const file of this.files) this.drain(file);
  }

  private drain(file: OutputFile): void {
    if (!file.pending) return;
    localFileSystem.append(file.path, file.pending.contents(), `${this.spec.target.name} in ${this.spec.folder}`);
    this.pendingBytes = 0;
    if (this.files.length === 1) file.pending.clear();
    else file.pending = undefined;
  }
}
