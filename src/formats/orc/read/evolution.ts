// A table's schema may be newer or older than a file's. Each column of the table, and each field of its structs, finds
// its own in the file, is NULL if there is none, and is converted if its type is another.
import type { Allocator } from '../../../memory';
import { type DataType, type Field, isComplex, isInteger, isUnion } from '../../../types';
import { bitsOf } from '../../../types/exact';
import { ConstantVector, DictionaryVector, type EncodedVector } from '../../../vectors';
import { flatten } from '../../../vectors/encoded';
import type { Conversion } from '../../columnar/conversion';
import { findField, typeMismatch } from '../../columnar/matching';
import type { TypeKind } from '../layout';
import { type FileColumn, storedChildrenOf } from '../schema';
import type { ColumnReader, Slots } from './column';
import { orcConversionOf } from './conversions';
import { CollectionReader, StructReader, UnionReader } from './nested';
import {
  BooleanReader,
  DateReader,
  DecimalReader,
  FloatingReader,
  IntegerReader,
  TimestampReader,
  TinyintReader,
} from './numbers';
import { DictionaryReader, DirectTextReader } from './strings';
import type { Stripe } from './stripe';

/** Makes the reader of one of the table's columns for any stripe of the file. */
export type ReaderFactory = (stripe: Stripe) => ColumnReader;

type LeafReaderClass = new (stripe: Stripe, column: FileColumn, type: DataType) => ColumnReader;

const LEAF_READERS: Partial<Record<TypeKind, LeafReaderClass>> = {
  boolean: BooleanReader,
  tinyint: TinyintReader,
  smallint: IntegerReader,
  int: IntegerReader,
  bigint: IntegerReader,
  float: FloatingReader,
  double: FloatingReader,
  decimal: DecimalReader,
  date: DateReader,
  timestamp: TimestampReader,
  instant: TimestampReader,
};

/** Hive before version 2 gave a file's columns no names of their own, so a table matches all of them by their place. */
export function positionalLevelsOf(root: FileColumn, declared: number | undefined): number {
  if (declared === undefined) return 0;
  return root.names.every((name) => /^_col\d+$/.test(name)) ? Number.POSITIVE_INFINITY : declared;
}

export function findChild(struct: FileColumn, name: string, position: number | undefined): FileColumn | undefined {
  const fields = struct.children.map((column, index) => ({ name: struct.names[index], column }));
  return findField(fields, name, position)?.column;
}

/** `positionalLevels` says how many levels below this one are matched by their place. */
export function readerFor(
  column: FileColumn | undefined,
  { name, type }: Field,
  positionalLevels: number,
): ReaderFactory {
  if (!column || type.kind === 'void') return () => constantReader(type, null);
  const mismatch = (): never => {
    throw typeMismatch(name, column.type, type);
  };
  if (!isComplex(type) && !isComplex(column.type)) return leafReaderFor(column, type) ?? mismatch();
  if (type.kind !== column.type.kind || isUnion(type) !== isUnion(column.type)) return mismatch();
  const types = storedChildrenOf(type);
  if (isUnion(type) && types.length < column.children.length) return mismatch();
  const names = column.kind === 'struct' && type.kind === 'struct' ? type.fields.map((field) => field.name) : undefined;
  const children = types.map((childType, index) => {
    const child = names && positionalLevels <= 0 ? findChild(column, names[index], undefined) : column.children[index];
    const path = names ? `${name}.${names[index]}` : name;
    return readerFor(child, { name: path, type: childType }, positionalLevels - 1);
  });
  const Reader = names ? StructReader : isUnion(type) ? UnionReader : CollectionReader;
  return (stripe) =>
    new Reader(
      stripe,
      column,
      type,
      children.map((open) => open(stripe)),
    );
}

function leafReaderFor(column: FileColumn, type: DataType): ReaderFactory | undefined {
  const open = (stripe: Stripe, made: DataType): ColumnReader => {
    const hasDictionary = stripe.encodingOf(column.id).dictionarySize !== undefined;
    const Reader = LEAF_READERS[column.kind] ?? (hasDictionary ? DictionaryReader : DirectTextReader);
    return new Reader(stripe, column, made);
  };
  if (isDecodedAs(column.type, type)) return (stripe) => open(stripe, type);
  const conversion = orcConversionOf(column.type, type);
  return conversion && ((stripe) => convertingReader(open(stripe, column.type), conversion));
}

/** Whether a column's reader can make vectors of the wanted type itself. */
function isDecodedAs(stored: DataType, wanted: DataType): boolean {
  if (stored.kind === 'varchar' || stored.kind === 'char') {
    return wanted.kind === 'string' || (wanted.kind === stored.kind && wanted.length >= stored.length);
  }
  if (isInteger(stored) && isInteger(wanted) && stored.kind !== 'tinyint') return bitsOf(stored) <= bitsOf(wanted);
  return stored.kind === wanted.kind || (stored.kind === 'string' && wanted.kind === 'binary');
}

export function constantReader(type: DataType, value: number | null): ColumnReader {
  return {
    isIndexed: true,
    startGroup: () => undefined,
    next: (parent, arena) => () => new ConstantVector(type, value, parent.count, arena),
  };
}

function convertingReader(stored: ColumnReader, conversion: Conversion): ColumnReader {
  return {
    isIndexed: stored.isIndexed,
    startGroup: (group, follows) => stored.startGroup(group, follows),
    next(parent: Slots, arena: Allocator): () => EncodedVector {
      const read = stored.next(parent, arena);
      return () => {
        const vector = read();
        if (!(vector instanceof DictionaryVector && vector.entries.length < vector.length)) {
          return conversion(flatten(vector), arena);
        }
        return new DictionaryVector(conversion(vector.entries, arena), vector.codes, arena);
      };
    },
  };
}
