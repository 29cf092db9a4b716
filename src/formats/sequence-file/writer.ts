import type { Reservation } from '../../memory';
import { ByteBuilder } from '../../memory/bytes';
import { type QueryContext, setting } from '../../settings';
import type { Field } from '../../types';
import type { Batch } from '../../vectors/batch';
import { gatheringWriter, type RowBuffer } from '../compression/gathering';
import type { Packer } from '../compression/pack';
import type { FileWriter } from '../format';
import { type ContainerOutput, sequenceFileOutput } from '../hadoop/container';
import { unsupportedSerde } from '../hadoop/tables';
import { writeInt, writeSized, writeVlong } from '../hadoop/writables';
import { binaryRowWriter } from '../lazy-binary/writer';
import { textWriter } from '../scan';
import { lazyRowWriter } from '../serde/lazy-writer';
import type { SequenceFileSpec } from '../spec';
import { FORMAT } from './rows';

/** An empty BytesWritable is its length: four zeros. */
const KEY_BYTES = 4;
const SYNC_INTERVAL_BYTES = 8192;

/** Calls `use` for each row, with the value of its record. That is valid only during the call. */
type ValueSpeller = (batch: Batch, use: (value: ByteBuilder) => void) => void;

export function sequenceFileWriter(
  spec: SequenceFileSpec,
  fields: readonly Field[],
  context: QueryContext,
  memory: Reservation,
  newPacker: (() => Packer) | undefined,
): FileWriter {
  const spell = valueSpeller(spec, fields, context);
  const container = sequenceFileOutput(spec);
  if (!newPacker || !spec.compressesBlocks) return recordWriter(spell, container, newPacker);
  return gatheringWriter(
    new Block(spell, container, newPacker),
    setting(context, 'io.seqfile.compress.blocksize'),
    memory,
  );
}

function valueSpeller(
  { rows: spec, serde }: SequenceFileSpec,
  fields: readonly Field[],
  context: QueryContext,
): ValueSpeller {
  if (!spec) throw unsupportedSerde(serde, FORMAT);
  const isBinary = spec.kind === 'lazybinary';
  const write = isBinary
    ? binaryRowWriter(fields)
    : spec.kind === 'text'
      ? lazyRowWriter(spec, fields, context, 'record')
      : textWriter(spec, fields, context);
  // The other SerDes' writers end each row as a line.
  const lineEndBytes = isBinary || spec.kind === 'text' ? 0 : 1;
  return (batch, use) => {
    const [rows, value] = [new ByteBuilder(), new ByteBuilder()];
    const ends: number[] = [];
    write(batch, rows, ends);
    let start = 0;
    for (const end of ends) {
      value.clear();
      (isBinary ? writeInt : writeVlong)(end - lineEndBytes - start, value);
      value.slice(rows, start, end - lineEndBytes);
      use(value);
      start = end;
    }
  };
}

function recordWriter(spell: ValueSpeller, container: ContainerOutput, newPacker?: () => Packer): FileWriter {
  let bytesSinceSync = 0;
  return {
    write(batch, out) {
      container.start(out);
      spell(batch, (value) => {
        if (bytesSinceSync >= SYNC_INTERVAL_BYTES) {
          container.writeSync(out);
          bytesSinceSync = 0;
        }
        // The record's length is filled in once the value has been compressed.
        const start = out.length;
        writeInt(0, out);
        writeInt(KEY_BYTES, out);
        writeInt(0, out);
        if (newPacker) newPacker()(value.contents(), out, true);
        else out.slice(value, 0, value.length);
        out.view.setInt32(start, out.length - start - 8);
        bytesSinceSync += out.length - start;
      });
    },
    finish: (out) => container.start(out),
  };
}

class Block implements RowBuffer {
  private count = 0;
  private lengths = new ByteBuilder();
  private values = new ByteBuilder();

  constructor(
    private readonly spell: ValueSpeller,
    private readonly container: ContainerOutput,
    private readonly newPacker: () => Packer,
  ) {}

  add(batch: Batch): void {
    this.count += batch.length;
    this.spell(batch, (value) => {
      writeVlong(value.length, this.lengths);
      this.values.slice(value, 0, value.length);
    });
  }

  bytes(): number {
    return this.lengths.length + this.values.length;
  }

  flush(out: ByteBuilder): void {
    const { count, container } = this;
    container.start(out);
    if (count === 0) return;
    container.writeSync(out);
    writeVlong(count, out);
    const [keyLengths, keys] = [Buffer.alloc(count, KEY_BYTES), Buffer.alloc(count * KEY_BYTES)];
    for (const buffer of [keyLengths, keys, this.lengths.contents(), this.values.contents()]) {
      const packed = new ByteBuilder();
      this.newPacker()(buffer, packed, true);
      writeSized(packed.contents(), out);
    }
    [this.count, this.lengths, this.values] = [0, new ByteBuilder(), new ByteBuilder()];
  }
}
