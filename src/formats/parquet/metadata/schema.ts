// A file's schema is a tree of groups and leaves, each required, optional or repeated. Only the leaves are stored, and
// each of their entries has two levels: how many optional or repeated ancestors are present (definition), and which
// repeated ancestor has just begun another item (repetition). This module finds the lists, maps and structs in the
// tree, and the levels that belong to each.
import { HiveletError } from '../../../errors';
import { damaged } from '../../columnar/errors';
import type { SchemaElement } from './structures';

export interface Levels {
  /** How many lists and maps the column lies in. */
  readonly repetition: number;
  /** From this definition level on, an entry stands for a value of the column, and not for an empty list above it. */
  readonly exists: number;
  /** From this definition level on, that value is not NULL. */
  readonly defined: number;
}

interface Named {
  readonly name: string;
  readonly levels: Levels;
}

export interface LeafNode extends Named {
  readonly kind: 'leaf';
  readonly element: SchemaElement;
  /** Which of a row group's chunks holds it. */
  readonly chunk: number;
}

export interface ListNode extends Named {
  readonly kind: 'array';
  readonly element: SchemaNode;
}

export interface MapNode extends Named {
  readonly kind: 'map';
  readonly key: SchemaNode;
  readonly value: SchemaNode;
}

export interface StructNode extends Named {
  readonly kind: 'struct';
  readonly fields: readonly SchemaNode[];
}

export type SchemaNode = LeafNode | ListNode | MapNode | StructNode;

interface Tree {
  readonly element: SchemaElement;
  readonly children: readonly Tree[];
  readonly firstChunk: number;
}

/** Levels are held in bytes. */
const MAX_DEPTH = 250;

/** The file's columns, from its schema's elements, which are listed depth first. */
export function columnsOf(elements: readonly SchemaElement[]): SchemaNode[] {
  let [next, chunks] = [0, 0];
  function readTree(depth: number): Tree {
    if (depth > MAX_DEPTH)
      throw new HiveletError('limit', `a column has more than ${MAX_DEPTH} levels, which is the limit`);
    const element = elements[next++];
    if (!element) throw damaged('its schema is damaged');
    const tree = { element, children: [] as Tree[], firstChunk: chunks };
    if (depth > 0 && !element.childCount && element.type) chunks++;
    while (tree.children.length < (element.childCount ?? 0)) tree.children.push(readTree(depth + 1));
    return tree;
  }
  const { children } = readTree(0);
  if (next < elements.length) throw damaged('its schema is damaged');
  return children.map((child) => nodeOf(child, { repetition: 0, exists: 0, defined: 0 }));
}

export function leavesOf(node: SchemaNode): LeafNode[] {
  switch (node.kind) {
    case 'leaf':
      return [node];
    case 'array':
      return leavesOf(node.element);
    case 'map':
      return [node.key, node.value].flatMap(leavesOf);
    case 'struct':
      return node.fields.flatMap(leavesOf);
  }
}

/** The levels of the items of a list or map. */
export function levelsWithin({ repetition, defined }: Levels): Levels {
  return { repetition: repetition + 1, exists: defined + 1, defined: defined + 1 };
}

const isRepeated = ({ element }: Tree): boolean => element.repetition === 'REPEATED';

function nodeOf(tree: Tree, parent: Levels): SchemaNode {
  const { name, repetition } = tree.element;
  if (isRepeated(tree))
    return { kind: 'array', name, levels: parent, element: occurrenceOf(tree, levelsWithin(parent)) };
  return occurrenceOf(tree, repetition === 'OPTIONAL' ? { ...parent, defined: parent.defined + 1 } : parent);
}

/** Applies the rules for lists and maps in Parquet's LogicalTypes.md, with those for older files. */
function occurrenceOf({ element, children, firstChunk }: Tree, levels: Levels): SchemaNode {
  const { name, logicalType, convertedType } = element;
  if (children.length === 0 && element.type) return { kind: 'leaf', name, levels, element, chunk: firstChunk };
  const isList = logicalType?.LIST || convertedType === 'LIST';
  const isMap = logicalType?.MAP || convertedType?.startsWith('MAP');
  if (!(isList || isMap) || children.length !== 1 || !isRepeated(children[0])) {
    return { kind: 'struct', name, levels, fields: children.map((child) => nodeOf(child, levels)) };
  }
  const [item] = children;
  const within = levelsWithin(levels);
  if (isMap && item.children.length === 2) {
    const [key, value] = item.children.map((child) => nodeOf(child, within));
    return { kind: 'map', name, levels, key, value };
  }
  const isWrapper =
    item.children.length === 1 &&
    !isRepeated(item.children[0]) &&
    !['array', `${name}_tuple`].includes(item.element.name);
  return {
    kind: 'array',
    name,
    levels,
    element: isWrapper ? nodeOf(item.children[0], within) : occurrenceOf(item, within),
  };
}
