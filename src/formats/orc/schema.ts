// A file's schema is a tree of types, stored as a list in which each parent comes before its children. A type's place
// in the list is the id of its column, so a struct's fields and a list's elements are columns in their own right.
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import {
  alternativesOf,
  arrayOf,
  type DataType,
  decimal,
  isUnion,
  MAX_PRECISION,
  mapOf,
  STRING,
  type StructType,
  structOf,
  TIMESTAMP,
  unionOf,
} from '../../types';
import { childTypesOf } from '../../vectors/nested';
import { damaged } from '../columnar/errors';
import { TYPE, TYPE_KINDS, type TypeKind } from './layout';
import { type Message, MessageBuilder } from './protobuf';

export interface FileColumn {
  readonly id: number;
  readonly kind: TypeKind;
  /** Its SQL type. */
  readonly type: DataType;
  readonly children: readonly FileColumn[];
  /** Of a struct's fields, as the file spells them. */
  readonly names: readonly string[];
}

/** What Hive takes a decimal to be in a file of version 0.11, which has no precision. */
const UNBOUNDED_DECIMAL = decimal(MAX_PRECISION, 18);

/** The struct of a file's columns. A file of some other type has one column, under a struct that has no streams. */
export function readSchema(types: readonly Message[]): FileColumn {
  let nextId = 0;
  const visit = (id: number, depth: number): FileColumn => {
    if (id !== nextId++ || id >= types.length) throw damaged('its types do not form a tree');
    if (depth > LIMITS.nesting) throw new HiveletError('limit', `its types nest more than ${LIMITS.nesting} deep`);
    const message = types[id];
    const kind = TYPE_KINDS.at(message.number(TYPE.kind));
    if (!kind) throw new HiveletError('unsupported', `it has a type of unknown kind ${message.number(TYPE.kind)}`);
    const children = message.numbers(TYPE.children).map((child) => visit(child, depth + 1));
    const names = message.texts(TYPE.names);
    if (!hasRightChildren(kind, children.length, names.length)) throw damaged(`a type of kind ${kind} is malformed`);
    return { id, kind, children, names, type: sqlTypeOf(kind, message, children, names) };
  };
  const root = visit(0, 0);
  if (root.kind === 'struct') return root;
  const name = '_col0';
  return { id: -1, kind: 'struct', children: [root], names: [name], type: structOf([{ name, type: root.type }]) };
}

function hasRightChildren(kind: TypeKind, children: number, names: number): boolean {
  if (kind === 'struct') return children === names;
  if (kind === 'uniontype') return children > 0 && children <= LIMITS.alternatives;
  return children === (kind === 'map' ? 2 : kind === 'array' ? 1 : 0);
}

function sqlTypeOf(kind: TypeKind, message: Message, children: FileColumn[], names: string[]): DataType {
  const types = children.map(({ type }) => type);
  switch (kind) {
    case 'array':
      return arrayOf(types[0]);
    case 'map':
      return mapOf(types[0], types[1]);
    case 'struct':
      return structOf(types.map((type, i) => ({ name: names[i].toLowerCase(), type })));
    case 'uniontype':
      return unionOf(types);
    case 'decimal': {
      const [precision, scale] = [message.number(TYPE.precision), message.number(TYPE.scale)];
      if (precision === 0) return UNBOUNDED_DECIMAL;
      if (precision > MAX_PRECISION || scale > precision) throw damaged(`it has a decimal(${precision},${scale})`);
      return decimal(precision, scale);
    }
    case 'char':
    case 'varchar': {
      const length = message.number(TYPE.length);
      return length > 0 && length < 2 ** 16 ? { kind, length } : STRING;
    }
    case 'instant':
      return TIMESTAMP;
    default:
      return { kind };
  }
}

/** A column and all those below it. */
export function subtreeOf(column: FileColumn): FileColumn[] {
  return [column, ...column.children.flatMap(subtreeOf)];
}

/** The columns in which a table's rows are written. */
export function schemaFor(row: StructType): FileColumn {
  let nextId = 0;
  const visit = (type: DataType): FileColumn => {
    const kind = isUnion(type) ? 'uniontype' : TYPE_KINDS.find((known) => known === type.kind);
    if (!kind) throw new HiveletError('unsupported', `ORC cannot hold a value of type ${type.kind}`);
    const names = type.kind === 'struct' && kind === 'struct' ? type.fields.map(({ name }) => name) : [];
    return { id: nextId++, kind, type, names, children: storedChildrenOf(type).map(visit) };
  };
  return visit(row);
}

/** A union's tag is a stream of its own column, where a vector has it as one more child. */
export function storedChildrenOf(type: DataType): readonly DataType[] {
  return isUnion(type) ? alternativesOf(type) : childTypesOf(type);
}

export function typeMessage({ kind, type, children, names }: FileColumn): MessageBuilder {
  const ids = children.map(({ id }) => id);
  const message = new MessageBuilder().number(TYPE.kind, TYPE_KINDS.indexOf(kind));
  message.numbers(TYPE.children, ids).parts(TYPE.names, names);
  if (type.kind === 'decimal') message.number(TYPE.precision, type.precision).number(TYPE.scale, type.scale);
  if (type.kind === 'char' || type.kind === 'varchar') message.number(TYPE.length, type.length);
  return message;
}
