import type { Reservation } from '../../memory';
import { ByteBuilder } from '../../memory/bytes';
import { type QueryContext, setting } from '../../settings';
import type { Field } from '../../types';
import type { Batch } from '../../vectors/batch';
import { gatheringWriter, type RowBuffer } from '../compression/gathering';
import type { Packer } from '../compression/pack';
import type { FileWriter } from '../format';
import { type ContainerOutput, rcFileOutput } from '../hadoop/container';
import { unsupportedSerde } from '../hadoop/tables';
import { writeInt, writeSized, writeVlong } from '../hadoop/writables';
import { binaryCellWriter } from '../lazy-binary/writer';
import { lazyRowWriter } from '../serde/lazy-writer';
import type { RcFileSpec } from '../spec';
import type { RowWriter } from '../write/rows';
import { FORMAT } from './groups';

export function rcFileWriter(
  file: RcFileSpec,
  fields: readonly Field[],
  context: QueryContext,
  memory: Reservation,
  newPacker: (() => Packer) | undefined,
): FileWriter {
  const { cells: spec, serde } = file;
  if (!spec) throw unsupportedSerde(serde, FORMAT);
  const writers = fields.map((field) =>
    spec.kind === 'lazybinary' ? binaryCellWriter(field.type) : lazyRowWriter(spec, [field], context, 'cell'),
  );
  const container = rcFileOutput(file, fields.length);
  return gatheringWriter(
    new RowGroup(writers, container, newPacker),
    setting(context, 'hive.io.rcfile.record.buffer.size'),
    memory,
  );
}

/** A group of NULLs takes almost no bytes, and its count of rows must fit 32 bits. */
const LEAST_ROW_BYTES = 1 / 8;

class RowGroup implements RowBuffer {
  private rows = 0;
  private columns: { readonly cells: ByteBuilder; readonly lengths: ByteBuilder }[] = [];

  constructor(
    private readonly writers: readonly RowWriter[],
    private readonly container: ContainerOutput,
    private readonly newPacker: (() => Packer) | undefined,
  ) {}

  add(batch: Batch): void {
    for (const [index, write] of this.writers.entries()) {
      this.columns[index] ??= { cells: new ByteBuilder(), lengths: new ByteBuilder() };
      const { cells, lengths } = this.columns[index];
      const bounds = [cells.length];
      write(batch.pick([index]), cells, bounds);
      writeLengths(bounds, lengths);
    }
    this.rows += batch.length;
  }

  bytes(): number {
    const least = Math.ceil(this.rows * LEAST_ROW_BYTES);
    return this.columns.reduce((sum, { cells, lengths }) => sum + cells.length + lengths.length, least);
  }

  flush(out: ByteBuilder): void {
    const { container, columns } = this;
    container.start(out);
    if (this.rows === 0) return;
    const stored = columns.map(({ cells }) => this.packed(cells));
    const key = new ByteBuilder();
    writeVlong(this.rows, key);
    for (const [index, { cells, lengths }] of columns.entries()) {
      writeVlong(stored[index].length, key);
      writeVlong(cells.length, key);
      writeSized(lengths.contents(), key);
    }
    const storedKey = this.packed(key);
    container.writeSync(out);
    writeInt(
      stored.reduce((sum, { length }) => sum + length, key.length),
      out,
    );
    writeInt(key.length, out);
    writeInt(storedKey.length, out);
    for (const part of [storedKey, ...stored]) out.binary(part);
    [this.rows, this.columns] = [0, []];
  }

  private packed(part: ByteBuilder): Uint8Array {
    if (!this.newPacker) return part.contents();
    const packed = new ByteBuilder();
    this.newPacker()(part.contents(), packed, true);
    return packed.contents();
  }
}

/** Writes what `CellLengths` reads. Each cell lies between two of the bounds. */
function writeLengths(bounds: readonly number[], out: ByteBuilder): void {
  for (let row = 1; row < bounds.length; ) {
    const first = row;
    const length = bounds[row] - bounds[row - 1];
    while (row < bounds.length && bounds[row] - bounds[row - 1] === length) row++;
    writeVlong(length, out);
    if (row - first > 1) writeVlong(~(row - first - 1), out);
  }
}
