// The tree of nodes by which `kernel/avro.ts` walks a file's rows, and the columns that it fills.
import type { Allocator } from '../../../memory';
import { inputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { NullMask } from '../../../vectors';
import { damaged } from '../../columnar/errors';
import { alternativesIn, isOptional, MAP_KEY, type Schema } from '../schema/model';

// These three lists follow the kernel's.
const KINDS = {
  null: 0,
  boolean: 1,
  int: 2,
  long: 3,
  float: 4,
  double: 5,
  bytes: 6,
  string: 6,
  fixed: 7,
  enum: 8,
  record: 9,
  array: 10,
  map: 10,
  union: 11,
  optional: 12,
} as const;

enum NodeField {
  Kind,
  Size,
  ChildCount,
  Children,
  IsKept,
  Capacity,
  Values,
  Nulls,
  Length,
  NullCount,
  ItemCount,
  End,
}

const FAULTS = [
  'a value reaches past the end of its block',
  'a number is too large for its type',
  'a union, an enum or a boolean has a value that its schema does not allow',
  'a value is nested more than 1000 deep',
  'an array or a map has too many items',
];

/** The most that a value takes: a 64-bit number, or a start and an end; and its flag for NULL. */
const VALUE_BYTES = 8;
const SLOT_BYTES = VALUE_BYTES + 1;

function childSchemasOf(schema: Schema): readonly Schema[] {
  if (schema.kind === 'record') return schema.fields.map((field) => field.schema);
  if (schema.kind === 'array') return [schema.items];
  if (schema.kind === 'map') return [MAP_KEY, schema.values];
  return schema.kind === 'union' ? schema.branches : [];
}

/** A part of the file's schema whose values are kept. Its arrays hold those of the rows that were last read. */
export class StoredColumn {
  /** Never an optional: its column is that of the type inside it. */
  readonly schema: Schema;
  /** Only those that `child` has been asked for. The others are walked over. */
  readonly children = new Map<number, StoredColumn>();
  capacity = 0;
  length = 0;
  nulls: NullMask = null;
  words: Int32Array = new Int32Array(0);

  constructor(schema: Schema) {
    this.schema = isOptional(schema) ? alternativesIn(schema)[0] : schema;
  }

  child(index: number): StoredColumn {
    const child = this.children.get(index) ?? new StoredColumn(childSchemasOf(this.schema)[index]);
    this.children.set(index, child);
    return child;
  }

  int32s(): Int32Array {
    return this.words.subarray(0, this.length);
  }

  /** Of text, or of a collection's items. */
  spans(): [starts: Int32Array, ends: Int32Array] {
    return [this.int32s(), this.words.subarray(this.capacity, this.capacity + this.length)];
  }
}

interface KeptNode {
  readonly column: StoredColumn;
  /** Where it starts in the program. */
  readonly start: number;
  /** It has a value for each item of some collection, and not for each row. */
  readonly isRepeated: boolean;
  /** How many values it has had for each row, which is the guess for the next batch. */
  valuesPerRow: number;
  flags: Uint8Array;
}

export class Program {
  private readonly code: number[] = [];
  /** The places in `code` that hold other places, and must become addresses. */
  private readonly links: number[] = [];
  private readonly kept: KeptNode[] = [];
  private readonly skipped = new Map<Schema, number>();
  private readonly emptiness = new Map<Schema, boolean>();
  private readonly words: Int32Array;

  constructor(root: StoredColumn, memory: Allocator) {
    this.addNode(root.schema, root, false);
    this.words = memory.int32s(this.code.length);
    for (const link of this.links) this.code[link] = this.words.byteOffset + 4 * this.code[link];
  }

  /** About what the columns of so many rows take. */
  bytesFor(rows: number): number {
    return this.kept.reduce((sum, { valuesPerRow }) => sum + SLOT_BYTES * valuesPerRow * rows, 0);
  }

  /** Starts a batch. */
  prepare(rows: number, allocator: Allocator): void {
    const { words } = this;
    words.set(this.code);
    for (const node of this.kept) {
      const { column, start, isRepeated, valuesPerRow } = node;
      column.capacity = isRepeated ? Math.ceil(1.25 * valuesPerRow * rows) : rows;
      column.words = allocator.int32s(column.schema.kind === 'record' ? 0 : (VALUE_BYTES / 4) * column.capacity);
      node.flags = allocator.bytes(column.capacity);
      words[start + NodeField.Capacity] = column.capacity;
      words[start + NodeField.Values] = column.words.byteOffset;
      words[start + NodeField.Nulls] = node.flags.byteOffset;
    }
  }

  /** Adds rows to the batch, and gives where they end. */
  read(bytes: Uint8Array, start: number, limit: number, rows: number): number {
    const end = kernel.readAvroRows(inputAddress(this.words), inputAddress(bytes), start, limit, rows);
    if (end < 0) throw damaged(FAULTS[-end - 1]);
    return end;
  }

  /** Ends a batch. It gives false if a column had too little room, which the next `prepare` will make. */
  finish(rows: number): boolean {
    const { words } = this;
    for (const node of this.kept) {
      const { column, start, flags } = node;
      column.length = words[start + NodeField.Length] >>> 0;
      column.nulls = words[start + NodeField.NullCount] === 0 ? null : flags.subarray(0, column.length);
      node.valuesPerRow = column.length / rows;
    }
    return this.kept.every(({ column }) => column.length <= column.capacity);
  }

  private addNode(schema: Schema, column: StoredColumn | undefined, isRepeated: boolean): number {
    const known = column ? undefined : this.skipped.get(schema);
    if (known !== undefined) return known;
    const { code } = this;
    const start = code.length;
    if (!column) this.skipped.set(schema, start);
    const optional = isOptional(schema);
    const children = (optional ? alternativesIn(schema) : childSchemasOf(schema))
      .map((child, index) => ({ child, kept: optional ? column : column?.children.get(index) }))
      .filter(({ child, kept }) => kept || (schema as Schema).kind === 'union' || !this.isEmpty(child));
    for (let field = 0; field < NodeField.End + children.length; field++) code.push(0);
    code[start + NodeField.Kind] = KINDS[optional ? 'optional' : (schema as Schema).kind];
    code[start + NodeField.Size] = sizeOf(schema);
    code[start + NodeField.ChildCount] = children.length;
    this.link(start + NodeField.Children, start + NodeField.End);
    if (column && !optional) {
      code[start + NodeField.IsKept] = 1;
      this.kept.push({ column, start, isRepeated, valuesPerRow: 1, flags: new Uint8Array(0) });
    }
    const repeats = isRepeated || code[start + NodeField.Kind] === KINDS.array;
    for (const [index, { child, kept }] of children.entries()) {
      this.link(start + NodeField.End + index, this.addNode(child, kept, repeats));
    }
    return start;
  }

  private link(from: number, to: number): void {
    this.code[from] = to;
    this.links.push(from);
  }

  /** A value that takes no bytes needs no node, and a tree of such values could take for ever to walk. */
  private isEmpty(schema: Schema): boolean {
    if (schema.kind !== 'record') return schema.kind === 'null' || (schema.kind === 'fixed' && schema.size === 0);
    if (!this.emptiness.has(schema)) {
      this.emptiness.set(schema, false);
      const isEmpty = schema.fields.every((field) => this.isEmpty(field.schema));
      this.emptiness.set(schema, isEmpty);
    }
    return this.emptiness.get(schema) as boolean;
  }
}

function sizeOf(schema: Schema): number {
  if (schema.kind === 'fixed') return schema.size;
  if (schema.kind === 'enum') return schema.symbols.length;
  return schema.kind === 'union' ? schema.branches.findIndex(({ kind }) => kind === 'null') : 0;
}
