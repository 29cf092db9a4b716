// A file's schema as Hive types, and the conversion of its values to the types that a table declares.
import type { FileMetaData, SchemaTree } from 'hyparquet';
import { castFunction } from '../../casts';
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { arrayOf, type DataType, isComplex, isInteger, mapOf, sameType, structOf } from '../../types';
import { rangeCheck } from '../../types/exact';
import type { Value } from '../../types/values';
import { type FileTraits, type Leaf, leafOf } from './leaves';
import type { Library } from './library';

/** A value as the library assembles it from a schema without annotations: a group is an object, a repeat an array. */
type Raw = unknown;
type Group = Readonly<Record<string, Raw>>;

export type Converter = (raw: Raw) => Value;

/** Where a value lies in its parent's raw form, and what it is. */
type Shape =
  | ({ readonly kind: 'leaf' } & Leaf)
  | { readonly kind: 'array'; readonly items: (raw: Raw) => Raw[]; readonly element: Shape }
  | { readonly kind: 'map'; readonly entries: (raw: Raw) => Raw[][]; readonly key: Shape; readonly value: Shape }
  | { readonly kind: 'struct'; readonly members: readonly Member[] };

interface Member {
  readonly name: string;
  readonly key: string;
  readonly shape: Shape;
}

export interface FileColumn extends Member {
  /** The column without annotations, and with numbers for names, so that any name is safe as an object's key. */
  readonly plain: SchemaTree;
  /** For each of its leaves, the path from the root. */
  readonly leafPaths: readonly SchemaTree[][];
  /** Which of a row group's chunks holds its first leaf. */
  readonly firstChunk: number;
}

export function columnsOf(library: Library, { schema, created_by: creator }: FileMetaData): FileColumn[] {
  const traits = { library, int96InUtc: creator?.startsWith('parquet-mr') ?? false };
  const plainRoot = library.parquetSchema({
    schema: schema.map(({ type, type_length, repetition_type, num_children }, index) => ({
      name: String(index),
      type,
      type_length,
      repetition_type,
      num_children,
    })),
  });
  const shapes = new ShapeFinder(schema, traits);
  let chunks = 0;
  return plainRoot.children.map((plain) => {
    const leafPaths = leafPathsOf([plainRoot, plain]);
    chunks += leafPaths.length;
    return { ...shapes.member(plain), plain, leafPaths, firstChunk: chunks - leafPaths.length };
  });
}

function leafPathsOf(path: SchemaTree[]): SchemaTree[][] {
  if (path.length > 2 * LIMITS.nesting) {
    throw new HiveletError('limit', `a Parquet column is nested more than ${LIMITS.nesting} deep, which is the limit`);
  }
  const { children } = path[path.length - 1];
  return children.length === 0 ? [path] : children.flatMap((child) => leafPathsOf([...path, child]));
}

/** Applies the rules for lists and maps in Parquet's LogicalTypes.md, with those for older files. */
class ShapeFinder {
  constructor(
    private readonly schema: FileMetaData['schema'],
    private readonly traits: FileTraits,
  ) {}

  member(node: SchemaTree): Member {
    return { name: this.elementOf(node).name, key: node.element.name, shape: this.shape(node) };
  }

  private elementOf(node: SchemaTree): FileMetaData['schema'][number] {
    return this.schema[Number(node.element.name)];
  }

  private shape(node: SchemaTree): Shape {
    if (node.element.repetition_type !== 'REPEATED') return this.single(node);
    return { kind: 'array', items: (raw) => raw as Raw[], element: this.single(node) };
  }

  /** The shape of one occurrence of a node. */
  private single(node: SchemaTree): Shape {
    const element = this.elementOf(node);
    if (node.children.length === 0) return { kind: 'leaf', ...leafOf(element, this.traits) };
    const [repeated] = node.children;
    const annotation = element.logical_type?.type ?? element.converted_type;
    const repeats = (raw: Raw): Group[] => (raw as Group)[repeated.element.name] as Group[];
    if (node.children.length === 1 && repeated.element.repetition_type === 'REPEATED') {
      if (annotation === 'LIST') return this.list(element.name, repeated, repeats);
      if (annotation?.startsWith('MAP') && repeated.children.length === 2) {
        const [key, value] = repeated.children.map((child) => this.member(child));
        const entries = (raw: Raw): Raw[][] => repeats(raw).map((entry) => [entry[key.key], entry[value.key]]);
        return { kind: 'map', entries, key: key.shape, value: value.shape };
      }
    }
    return { kind: 'struct', members: node.children.map((child) => this.member(child)) };
  }

  private list(name: string, repeated: SchemaTree, repeats: (raw: Raw) => Group[]): Shape {
    const isElement =
      repeated.children.length !== 1 || ['array', `${name}_tuple`].includes(this.elementOf(repeated).name);
    if (isElement) return { kind: 'array', items: repeats, element: this.single(repeated) };
    const { key, shape } = this.member(repeated.children[0]);
    return { kind: 'array', items: (raw) => repeats(raw).map((item) => item[key]), element: shape };
  }
}

export function typeOf(shape: Shape): DataType {
  switch (shape.kind) {
    case 'leaf':
      return shape.type;
    case 'array':
      return arrayOf(typeOf(shape.element));
    case 'map':
      return mapOf(typeOf(shape.key), typeOf(shape.value));
    case 'struct':
      return structOf(shape.members.map(({ name, shape }) => ({ name, type: typeOf(shape) })));
  }
}

/** By position, or by name: as it is spelt if there is such a one, or else in any letter case. */
export function findMember<M extends Member>(
  members: readonly M[],
  name: string,
  position: number | undefined,
): M | undefined {
  if (position !== undefined) return members[position];
  const lowerCase = name.toLowerCase();
  return (
    members.find((member) => member.name === name) ?? members.find((member) => member.name.toLowerCase() === lowerCase)
  );
}

/** Nothing if the shape cannot become the type. A struct's field that the file lacks is NULL. */
export function converterOf(shape: Shape, type: DataType, byPosition: boolean): Converter | undefined {
  const convert = presentConverterOf(shape, type, byPosition);
  return convert && ((raw): Value => (raw === null || raw === undefined ? null : convert(raw)));
}

function presentConverterOf(shape: Shape, type: DataType, byPosition: boolean): Converter | undefined {
  if (shape.kind === 'array' && type.kind === 'array') {
    const element = converterOf(shape.element, type.element, byPosition);
    return element && ((raw): Value => shape.items(raw).map(element));
  }
  if (shape.kind === 'map' && type.kind === 'map') {
    const key = converterOf(shape.key, type.key, byPosition);
    const value = converterOf(shape.value, type.value, byPosition);
    return key && value && ((raw): Value => new Map(shape.entries(raw).map(([k, v]) => [key(k), value(v)])));
  }
  if (shape.kind === 'struct' && type.kind === 'struct') {
    const fields = type.fields.map((field, index): Converter | undefined => {
      const member = findMember(shape.members, field.name, byPosition ? index : undefined);
      if (!member) return () => null;
      const convert = converterOf(member.shape, field.type, byPosition);
      return convert && ((raw): Value => convert((raw as Group)[member.key]));
    });
    return fields.every((field) => field !== undefined) ? (raw): Value => fields.map((field) => field(raw)) : undefined;
  }
  return shape.kind === 'leaf' && !isComplex(type) ? leafConverter(shape, type) : undefined;
}

function leafConverter(leaf: Leaf, type: DataType): Converter | undefined {
  const read = leaf.convert as Converter;
  if (sameType(leaf.type, type) || type.kind === 'void') return read;
  // An integer that is too large for its column is NULL, where CAST would wrap it around.
  const cast = isInteger(leaf.type) && isInteger(type) ? rangeCheck(type) : castFunction(leaf.type, type);
  return cast && ((raw): Value => cast(read(raw) as never));
}
