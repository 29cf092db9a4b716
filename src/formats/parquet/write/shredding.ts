// Takes a column apart into its leaves, whose levels record the NULLs and the lists above them.
import { HiveletError } from '../../../errors';
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress, zeroed } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import {
  type FixedVector,
  type NullMask,
  SpanVector,
  StructVector,
  type TextVector,
  type Vector,
} from '../../../vectors';
import { rowRange } from '../../../vectors/batch';
import type { LeafNode, SchemaNode, StructNode } from '../metadata/schema';

interface Entries {
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  /** For each entry, its place in the vector that has been reached, as `kernel/parquet/shredding.ts` keeps it. */
  readonly places: Int32Array;
}

export interface ShreddedLeaf extends Omit<Entries, 'places'> {
  readonly node: LeafNode;
  /** The names from the root down. */
  readonly path: readonly string[];
  /** Those that are not NULL. */
  readonly values: FixedVector | TextVector;
}

/** `node` is the column as `./schema.ts` lays it out. The vector's lists must not share items. */
export function* shred(node: SchemaNode, vector: Vector, allocator: Allocator): Generator<ShreddedLeaf> {
  const zeros = zeroed(allocator.bytes(vector.length));
  const rows = { repetitions: zeros, definitions: zeros, places: rowRange(0, vector.length, allocator) };
  yield* shredValues(node, vector, enterOptional(rows, vector.nulls, allocator), [node.name], allocator);
}

/** The entries have entered the vector's values: those that reached a NULL have ended. */
function* shredValues(
  node: SchemaNode,
  vector: Vector,
  entries: Entries,
  path: string[],
  allocator: Allocator,
): Generator<ShreddedLeaf> {
  const optional = (child: SchemaNode, values: Vector, from: Entries, ...between: string[]): Generator<ShreddedLeaf> =>
    shredValues(
      child,
      values,
      enterOptional(from, values.nulls, allocator),
      [...path, ...between, child.name],
      allocator,
    );
  if (vector instanceof StructVector) {
    for (const [index, field] of (node as StructNode).fields.entries())
      yield* optional(field, vector.fields.vector(index), entries);
  } else if (vector instanceof SpanVector) {
    const items = enterLists(entries, vector, node.levels.repetition + 1, allocator);
    const [first, second] = vector.children;
    if (node.kind === 'array') yield* optional(node.element, first, items, 'list');
    else if (node.kind === 'map') {
      if (first.nulls?.includes(1)) throw new HiveletError('data', 'Parquet cannot store a map with a NULL key');
      yield* shredValues(node.key, first, items, [...path, 'key_value', 'key'], allocator);
      yield* optional(node.value, second, items, 'key_value');
    }
  } else {
    yield { ...entries, node: node as LeafNode, path, values: presentValues(vector, entries.places, allocator) };
  }
}

function presentValues(
  vector: FixedVector | TextVector,
  places: Int32Array,
  allocator: Allocator,
): FixedVector | TextVector {
  const isAll =
    places.length === vector.length && places[0] === 0 && kernel.isCounting(inputAddress(places), places.length);
  if (isAll) return vector;
  const present = allocator.int32s(places.length);
  const count = kernel.listPresent(inputAddress(places), places.length, outputAddress(present));
  return vector.gather(present.subarray(0, count), allocator);
}

function enterOptional(entries: Entries, nulls: NullMask, allocator: Allocator): Entries {
  const count = entries.places.length;
  const definitions = allocator.bytes(count);
  if (!nulls) {
    kernel.enterPresent(
      inputAddress(entries.definitions),
      inputAddress(entries.places),
      count,
      outputAddress(definitions),
    );
    return { ...entries, definitions };
  }
  const places = allocator.int32s(count);
  kernel.enterOptional(
    inputAddress(entries.definitions),
    inputAddress(entries.places),
    count,
    inputAddress(nulls),
    outputAddress(definitions),
    outputAddress(places),
  );
  return { repetitions: entries.repetitions, definitions, places };
}

function enterLists(entries: Entries, lists: SpanVector, level: number, allocator: Allocator): Entries {
  const room = entries.places.length + lists.itemCount();
  const [repetitions, definitions, places] = [allocator.bytes(room), allocator.bytes(room), allocator.int32s(room)];
  const count = kernel.enterLists(
    inputAddress(entries.repetitions),
    inputAddress(entries.definitions),
    inputAddress(entries.places),
    entries.places.length,
    inputAddress(lists.starts),
    inputAddress(lists.ends),
    level,
    outputAddress(repetitions),
    outputAddress(definitions),
    outputAddress(places),
  );
  return {
    repetitions: repetitions.subarray(0, count),
    definitions: definitions.subarray(0, count),
    places: places.subarray(0, count),
  };
}
