// Avro stores row after row, with nothing between the values, so even one that is not wanted must be walked over.
// This walks rows by a tree of nodes that mirrors their schema, and deals the wanted values out into columns.
// `formats/avro/read/program.ts` builds the tree, and numbers the kinds, the fields and the faults in the same order.
import { intAt, setFloat, setInt, setLong } from './arrays';

enum Kind {
  Null,
  Boolean,
  Int,
  Long,
  Float,
  Double,
  Bytes,
  Fixed,
  Enum,
  Record,
  /** An array, or a map: each of its items is one value of each child. */
  Collection,
  Union,
  /** A union of null and its one child, which holds the NULLs. */
  Optional,
}

enum Fault {
  None,
  Overrun,
  BadNumber,
  BadChoice,
  TooDeep,
  TooManyItems,
}

@unmanaged
class Node {
  kind!: Kind;
  /** The length of a fixed, the count of an enum's symbols, or the place of an optional's null. */
  size!: i32;
  childCount!: i32;
  children!: usize;
  isKept!: i32;
  /** Values past it are counted but not stored, so that the caller can make room and try again. */
  capacity!: i32;
  /** For bytes and collections, `capacity` starts and then as many ends. */
  values!: usize;
  nulls!: usize;
  length!: i32;
  nullCount!: i32;
  itemCount!: i32;
}

/** Only a recursive schema can nest so deep. */
const MAX_DEPTH = 1000;
/** An item may take no bytes, so a block's length does not limit their count. */
const MAX_ITEMS = 1 << 27;

let origin: usize = 0;
let position: usize = 0;
let end: usize = 0;
let fault = Fault.None;

/** Reads rows from `start` on, and gives where they end, or a fault negated. It may look ten bytes past `limit`. */
export function readAvroRows(root: usize, bytes: usize, start: i32, limit: i32, rows: i32): i32 {
  origin = bytes;
  position = bytes + start;
  end = bytes + limit;
  fault = Fault.None;
  for (let row = 0; row < rows && fault === Fault.None; row++) readValue(changetype<Node>(root), 0);
  return fault === Fault.None ? i32(position - bytes) : -fault;
}

function childOf(node: Node, index: i32): Node {
  return changetype<Node>(intAt(node.children, index));
}

/** Seven bits a byte, lowest first, with the sign in the lowest bit of all. */
function readLong(): i64 {
  let at = position;
  let bits = u64(load<u8>(at++));
  if (bits > 0x7f) {
    bits &= 0x7f;
    for (let shift: u64 = 7; ; shift += 7) {
      const byte = u64(load<u8>(at++));
      bits |= (byte & 0x7f) << shift;
      if (shift === 63 && byte > 1) fault = Fault.BadNumber;
      if (byte < 0x80 || shift === 63) break;
    }
  }
  position = at;
  if (at > end) fault = Fault.Overrun;
  return i64(bits >> 1) ^ -i64(bits & 1);
}

function readChoice(count: i32): i32 {
  const choice = inline.always(readLong());
  if (u64(choice) >= u64(count) && fault === Fault.None) fault = Fault.BadChoice;
  return i32(choice);
}

/** Steps over some bytes, and gives their address. */
function take(length: i64): usize {
  const start = position;
  if (fault !== Fault.None) return origin;
  if (u64(length) > u64(end - start)) fault = Fault.Overrun;
  else position += usize(length);
  return start;
}

function setSpan(node: Node, row: i32, start: i32, stop: i32): void {
  setInt(node.values, row, start);
  setInt(node.values, node.capacity + row, stop);
}

function readValue(node: Node, depth: i32): void {
  if (node.kind === Kind.Optional) {
    const isNull = inline.always(readChoice(2)) === node.size;
    node = childOf(node, 0);
    if (fault !== Fault.None) return;
    if (isNull) {
      if (node.isKept) addNull(node);
      return;
    }
  }
  const row = node.length++;
  const isStored = u32(row) < u32(node.capacity);
  if (isStored) store<u8>(node.nulls + row, 0);
  switch (node.kind) {
    case Kind.Null:
      break;
    case Kind.Boolean: {
      const value = load<u8>(take(1));
      if (value > 1 && fault === Fault.None) fault = Fault.BadChoice;
      if (isStored) setInt(node.values, row, value);
      break;
    }
    case Kind.Int: {
      const value = inline.always(readLong());
      if (value !== i64(i32(value)) && fault === Fault.None) fault = Fault.BadNumber;
      if (isStored) setInt(node.values, row, i32(value));
      break;
    }
    case Kind.Long: {
      const value = inline.always(readLong());
      if (isStored) setLong(node.values, row, value);
      break;
    }
    case Kind.Float:
    case Kind.Double: {
      const isSingle = node.kind === Kind.Float;
      const start = take(isSingle ? 4 : 8);
      if (isStored) setFloat(node.values, row, isSingle ? load<f32>(start) : load<f64>(start));
      break;
    }
    case Kind.Bytes:
    case Kind.Fixed: {
      const start = take(node.kind === Kind.Fixed ? node.size : inline.always(readLong()));
      if (isStored) setSpan(node, row, i32(start - origin), i32(position - origin));
      break;
    }
    case Kind.Enum: {
      const symbol = readChoice(node.size);
      if (isStored) setInt(node.values, row, symbol);
      break;
    }
    case Kind.Record:
      readChildren(node, depth);
      break;
    case Kind.Collection: {
      const first = node.itemCount;
      readItems(node, depth);
      if (isStored) setSpan(node, row, first, node.itemCount);
      break;
    }
    default: {
      const branch = readBranch(node, depth);
      if (isStored) setInt(node.values, row, branch);
    }
  }
}

function readChildren(node: Node, depth: i32): void {
  if (depth > MAX_DEPTH) fault = Fault.TooDeep;
  for (let i = 0; i < node.childCount && fault === Fault.None; i++) readValue(childOf(node, i), depth + 1);
}

/** Items come in runs, each after its count. A negative count is followed by the run's length in bytes. */
function readItems(node: Node, depth: i32): void {
  for (let count = readLong(); count !== 0 && fault === Fault.None; ) {
    if (count < 0) readLong();
    count = abs(count);
    if (u64(count) > u64(MAX_ITEMS - node.itemCount)) fault = Fault.TooManyItems;
    else node.itemCount += i32(count);
    for (; count > 0 && fault === Fault.None; count--) readChildren(node, depth);
    if (fault === Fault.None) count = readLong();
  }
}

/** The other branches get a NULL, so that the columns of all stay in step. */
function readBranch(node: Node, depth: i32): i32 {
  const branch = readChoice(node.childCount);
  for (let i = 0; i < node.childCount && fault === Fault.None; i++) {
    if (i === branch) readValue(childOf(node, i), depth + 1);
    else addNull(childOf(node, i));
  }
  return branch;
}

function addNull(node: Node): void {
  if (node.kind === Kind.Optional) node = childOf(node, 0);
  if (!node.isKept) return;
  const kind = node.kind;
  const row = node.length++;
  node.nullCount++;
  if (kind === Kind.Record || kind === Kind.Union) for (let i = 0; i < node.childCount; i++) addNull(childOf(node, i));
  if (u32(row) >= u32(node.capacity)) return;
  store<u8>(node.nulls + row, 1);
  if (kind === Kind.Long || kind === Kind.Float || kind === Kind.Double) setLong(node.values, row, 0);
  else if (kind === Kind.Bytes || kind === Kind.Fixed || kind === Kind.Collection) {
    setSpan(node, row, node.itemCount, node.itemCount);
  } else if (kind !== Kind.Record) setInt(node.values, row, 0);
}
