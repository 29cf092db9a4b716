// Writes what `./values` reads.
import { displayFormatter } from '../../casts/text-forms';
import type { ByteBuilder } from '../../memory/bytes';
import { encodeText } from '../../memory/raw-bytes';
import { nanosOf, secondsOf, timestampOf } from '../../time';
import { toInstant } from '../../time/zone';
import { alternativesOf, type DataType, type Field, isUnion } from '../../types';
import type { Exact, Nanos, Value } from '../../types/values';
import { TextVector } from '../../vectors';
import { changeCalendar, daysToHybrid } from '../columnar/calendar';
import { writeInt, writeSized, writeVlong } from '../hadoop/writables';
import type { RowWriter, ValueWriter } from '../write/rows';
import { EMPTY_STRING_MARK } from './columns';
import { lengthPrefixOf, reverseDigits, unsupportedType } from './values';

/** LazyBinarySerDe's row is the contents of a struct. */
export function binaryRowWriter(fields: readonly Field[]): RowWriter {
  const write = structWriter(fields.map(({ type }) => type));
  return (batch, out, rowEnds) => {
    const vectors = batch.vectors();
    for (let row = 0; row < batch.length; row++) {
      write(
        vectors.map((vector) => vector.get(row)),
        out,
      );
      rowEnds?.push(out.length);
    }
  };
}

/** Writes batches of one column as LazyBinaryColumnarSerDe's cells. */
export function binaryCellWriter(type: DataType): RowWriter {
  const write = contentsWriter(type);
  return (batch, out, rowEnds) => {
    const vector = batch.vector(0);
    for (let row = 0; row < batch.length; row++) {
      if (!vector.nulls?.[row]) {
        const start = out.length;
        if (vector instanceof TextVector && type.kind !== 'char')
          out.slice(vector, vector.starts[row], vector.ends[row]);
        else write(vector.get(row), out);
        if (out.length === start && type.kind === 'string') out.byte(EMPTY_STRING_MARK);
      }
      rowEnds?.push(out.length);
    }
  };
}

function contentsWriter(type: DataType): ValueWriter {
  switch (type.kind) {
    case 'void':
      return () => undefined;
    case 'boolean':
    case 'tinyint':
      return (value, out) => out.byte(Number(value));
    case 'smallint':
      return fixedWriter(2, (view, at, value) => view.setInt16(at, value));
    case 'int':
    case 'bigint':
      return (value, out) => writeVlong(value as Exact, out);
    case 'float':
      return fixedWriter(4, (view, at, value) => view.setFloat32(at, value));
    case 'double':
      return fixedWriter(8, (view, at, value) => view.setFloat64(at, value));
    case 'decimal':
      return (value, out) => writeDecimal(value as Exact, type.scale, out);
    case 'date':
      return (value, out) => writeVlong(daysToHybrid(value as number), out);
    case 'timestamp':
      return (value, out) => writeTimestamp(value as Nanos, out);
    case 'binary':
    case 'string':
    case 'varchar':
    case 'char': {
      const bytesOf = byteSpeller(type);
      return (value, out) => out.binary(bytesOf(value));
    }
    case 'array':
      return collectionWriter([itemWriter(type.element)], (elements) => elements as Value[]);
    case 'map':
      return collectionWriter([itemWriter(type.key), itemWriter(type.value)], (map) =>
        [...(map as Map<Value, Value>)].flat(),
      );
    case 'struct':
      return isUnion(type) ? unionWriter(alternativesOf(type)) : structWriter(type.fields.map((field) => field.type));
    default:
      throw unsupportedType(type);
  }
}

/** A CHAR is stored with its padding. */
function byteSpeller(type: DataType): (value: Value) => Uint8Array {
  if (type.kind === 'binary') return (value) => value as Uint8Array;
  const spell = displayFormatter(type);
  return (value) => encodeText(spell(value));
}

function itemWriter(type: DataType): ValueWriter {
  const prefix = lengthPrefixOf(type);
  if (prefix === 'vint') {
    const bytesOf = byteSpeller(type);
    return (value, out) => writeSized(bytesOf(value), out);
  }
  const write = contentsWriter(type);
  if (!prefix) return write;
  return (value, out) => {
    writeInt(0, out);
    const start = out.length;
    write(value, out);
    out.view.setInt32(start - 4, out.length - start);
  };
}

function fixedWriter(width: number, store: (view: DataView, at: number, value: number) => void): ValueWriter {
  return (value, out) => {
    out.reserve(width);
    store(out.view, out.length, value as number);
    out.length += width;
  };
}

/** Says which of the eight items from `first` on are there. */
function writeFlags(items: readonly Value[], first: number, out: ByteBuilder): void {
  let flags = 0;
  for (let i = first; i < Math.min(items.length, first + 8); i++) if (items[i] !== null) flags |= 1 << (i - first);
  out.byte(flags);
}

/** The writers take turns. */
function collectionWriter(writers: readonly ValueWriter[], itemsOf: (value: Value) => Value[]): ValueWriter {
  return (value, out) => {
    const items = itemsOf(value);
    writeVlong(items.length / writers.length, out);
    for (let i = 0; i < items.length; i += 8) writeFlags(items, i, out);
    for (let i = 0; i < items.length; i++) if (items[i] !== null) writers[i % writers.length](items[i], out);
  };
}

function structWriter(types: readonly DataType[]): ValueWriter {
  const writers = types.map(itemWriter);
  return (value, out) => {
    const fields = value as Value[];
    for (let i = 0; i < writers.length; i++) {
      if (i % 8 === 0) writeFlags(fields, i, out);
      if (fields[i] !== null) writers[i](fields[i], out);
    }
  };
}

function unionWriter(types: readonly DataType[]): ValueWriter {
  const writers = types.map(itemWriter);
  return (value, out) => {
    const [tag, ...alternatives] = value as [number, ...Value[]];
    out.byte(tag);
    if (alternatives[tag] !== null) writers[tag](alternatives[tag], out);
  };
}

/** In as few bytes as leave room for the sign. */
function writeDecimal(unscaled: Exact, scale: number, out: ByteBuilder): void {
  let length = 1;
  while (unscaled >= 2 ** (8 * length - 1) || unscaled < -(2 ** (8 * length - 1))) length++;
  writeVlong(scale, out);
  writeVlong(length, out);
  out.reserve(length);
  if (length <= 6) out.bytes.writeIntBE(Number(unscaled), out.length, length);
  else
    out.bytes.write(
      BigInt.asUintN(8 * length, BigInt(unscaled))
        .toString(16)
        .padStart(2 * length, '0'),
      out.length,
      'hex',
    );
  out.length += length;
}

function writeTimestamp(time: Nanos, out: ByteBuilder): void {
  const seconds = secondsOf(toInstant(timestampOf(changeCalendar(secondsOf(time), daysToHybrid))));
  const fraction = reverseDigits(nanosOf(time));
  const high = Math.floor(seconds / 2 ** 31);
  const hasMore = high !== 0 || fraction !== 0;
  writeInt((seconds & 0x7fffffff) | (hasMore ? 1 << 31 : 0), out);
  if (hasMore) writeVlong(high === 0 ? fraction : ~fraction, out);
  if (high !== 0) writeVlong(high, out);
}
