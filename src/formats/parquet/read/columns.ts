// Matches a table's column with a file's, all the way down, and puts its vectors together from the leaves.
import type { Allocator } from '../../../memory';
import { arrayOf, type DataType, isComplex, mapOf, type StructType, structOf, VOID } from '../../../types';
import { ConstantVector, type EncodedVector, SpanVector, StructVector } from '../../../vectors';
import { Batch, rowRange, Selected } from '../../../vectors/batch';
import { withUniqueKeys } from '../../../vectors/map-keys';
import { damaged } from '../../columnar/errors';
import { LazyColumn } from '../../columnar/lazy-column';
import { findField, typeMismatch } from '../../columnar/matching';
import {
  type LeafNode,
  type Levels,
  type ListNode,
  leavesOf,
  type SchemaNode,
  type StructNode,
} from '../metadata/schema';
import type { LeafRows } from './chunk-reader';
import type { Clock } from './clock';
import { type Leaf, leafAs, leafOf } from './leaves';
import { contradictoryLevels, nullsOf, offsetsOf } from './levels';

/** The rows of one batch. */
export interface Stretch {
  readonly allocator: Allocator;
  /** It reads each leaf once, however often it is asked. */
  read(node: LeafNode): LeafRows;
  /** The leaf that is the least work to read. */
  cheapest(nodes: readonly LeafNode[]): LeafNode;
  /** Names the file in any error. */
  reading<T>(action: () => T): T;
}

/** Reads a column's values in a stretch. Its parent knows how many they must be. */
export type Column = (stretch: Stretch, count: number) => EncodedVector;

export const nullColumn =
  (type: DataType): Column =>
  ({ allocator }, count) =>
    new ConstantVector(type, null, count, allocator);

/** The type nearest to the file's own. A leaf that the writer knew only NULLs of, and no type, is VOID. */
export function typeOf(node: SchemaNode, clock: Clock): DataType {
  switch (node.kind) {
    case 'leaf':
      return node.element.logicalType?.UNKNOWN ? VOID : leafOf(node.element, clock).type;
    case 'array':
      return arrayOf(typeOf(node.element, clock));
    case 'map':
      return mapOf(typeOf(node.key, clock), typeOf(node.value, clock));
    case 'struct':
      return node.fields.length === 0
        ? VOID
        : structOf(node.fields.map((field) => ({ name: field.name, type: typeOf(field, clock) })));
  }
}

export class ColumnMatcher {
  /** The leaves that the matched columns may read, and what their values are to become. */
  readonly leaves = new Map<LeafNode, Leaf>();

  constructor(
    private readonly clock: Clock,
    private readonly byPosition: boolean,
  ) {}

  find(nodes: readonly SchemaNode[], name: string, position: number): SchemaNode | undefined {
    return findField(nodes, name, this.byPosition ? position : undefined);
  }

  /** Gives nothing if the node cannot be read as the type. */
  match(node: SchemaNode, type: DataType): Column | undefined {
    if (type.kind === 'void' || typeOf(node, this.clock).kind === 'void') return nullColumn(type);
    if (node.kind === 'leaf') return isComplex(type) ? undefined : this.leaf(node, type);
    if (node.kind === 'struct') return type.kind === 'struct' ? this.struct(node, type) : undefined;
    const items = node.kind === 'map' ? [node.key, node.value] : itemsOf(node, type);
    const itemTypes = type.kind === 'map' ? [type.key, type.value] : type.kind === 'array' ? [type.element] : [];
    if (items.length !== itemTypes.length) return undefined;
    const columns = items.map((item, index) => this.match(item, itemTypes[index]));
    return columns.every((column) => column !== undefined)
      ? listColumn(type, node.levels, columns, this.usedUnder(node))
      : undefined;
  }

  mismatch(node: SchemaNode, type: DataType): Error {
    return typeMismatch(node.name, typeOf(node, this.clock), type);
  }

  private leaf(node: LeafNode, type: DataType): Column | undefined {
    const leaf = leafAs(type, node.element, this.clock);
    if (!leaf) return undefined;
    this.leaves.set(node, leaf);
    return (stretch, count) => counted(stretch.read(node).values(), count);
  }

  /** A field that the file lacks is NULL. As in Hive, so is the struct if the file lacks them all. */
  private struct(node: StructNode, type: StructType): Column | undefined {
    const found = type.fields.map(({ name }, position) => this.find(node.fields, name, position));
    if (!found.some(Boolean)) return nullColumn(type);
    const fields = type.fields.map(({ type }, index) =>
      found[index] ? this.match(found[index], type) : nullColumn(type),
    );
    return fields.every((field) => field !== undefined)
      ? structColumn(type, node.levels, fields, this.usedUnder(node))
      : undefined;
  }

  /** The leaves whose levels can give a node's shape. If no values are wanted from under it, one is read for that alone. */
  private usedUnder(node: SchemaNode): LeafNode[] {
    const all = leavesOf(node);
    if (all.length === 0) throw damaged(`the column ${node.name} has no leaves`);
    if (!all.some((leaf) => this.leaves.has(leaf))) this.leaves.set(all[0], leafOf(all[0].element, this.clock));
    return all.filter((leaf) => this.leaves.has(leaf));
  }
}

/** To Hive, a list of pairs and a map are the same thing. */
function itemsOf({ element }: ListNode, wanted: DataType): readonly SchemaNode[] {
  return wanted.kind === 'map' && element.kind === 'struct' ? element.fields : [element];
}

function counted<T extends { readonly length: number }>(values: T, count: number): T {
  if (values.length !== count) throw contradictoryLevels();
  return values;
}

function listColumn(type: DataType, levels: Levels, items: readonly Column[], leaves: readonly LeafNode[]): Column {
  return (stretch, count) => {
    const entries = stretch.read(stretch.cheapest(leaves));
    const offsets = counted(offsetsOf(entries, levels, stretch.allocator), count + 1);
    const children = items.map((item) => item(stretch, offsets[count]));
    const spans = SpanVector.packed(type, children, offsets, nullsOf(entries, levels, stretch.allocator));
    return withUniqueKeys(spans, stretch.allocator);
  };
}

/** Its fields are lazy, so one that the query does not name is not read. */
function structColumn(type: DataType, levels: Levels, fields: readonly Column[], leaves: readonly LeafNode[]): Column {
  return (stretch, count) => {
    const { allocator } = stretch;
    const nulls =
      levels.defined > levels.exists ? nullsOf(stretch.read(stretch.cheapest(leaves)), levels, allocator) : null;
    return new StructVector(type, lazyBatch(fields, stretch, count), nulls && counted(nulls, count));
  };
}

export function lazyBatch(columns: readonly Column[], stretch: Stretch, count: number): Batch {
  const rows = rowRange(0, count, stretch.allocator);
  const sources = columns.map((column) => new LazyColumn(rows, () => stretch.reading(() => column(stretch, count))));
  return new Batch(
    count,
    sources.map((source) => new Selected(source, rows, stretch.allocator)),
  );
}
