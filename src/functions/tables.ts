import { INT, typeName, VOID } from '../types';
import { unionType } from '../types/coercion';
import type { Value } from '../types/values';
import type { TableBinding } from './definition';
import { type CallSite, table } from './signature';

function bindExplode(site: CallSite): TableBinding {
  site.arity(1);
  const [type] = site.types;
  if (type.kind === 'array') {
    const rows = (elements: Value[] | null): Value[][] => elements?.map((element) => [element]) ?? [];
    return { parameters: [type], columns: [{ name: 'col', type: type.element }], rows, unnests: 'items' };
  }
  if (type.kind !== 'map') return site.refuseArgument(0, 'an array or a map');
  const columns = [
    { name: 'key', type: type.key },
    { name: 'value', type: type.value },
  ];
  return {
    parameters: [type],
    columns,
    rows: (map: Map<Value, Value> | null): Iterable<Value[]> => map ?? [],
    unnests: 'items',
  };
}

function bindPositionalExplode(site: CallSite): TableBinding {
  site.arity(1);
  const [type] = site.types;
  if (type.kind !== 'array') return site.refuseArgument(0, 'an array');
  const columns = [
    { name: 'pos', type: INT },
    { name: 'val', type: type.element },
  ];
  const rows = (elements: Value[] | null): Iterable<Value[]> => elements?.entries() ?? [];
  return { parameters: [type], columns, rows, unnests: 'positions' };
}

function bindInline(site: CallSite): TableBinding {
  site.arity(1);
  const [type] = site.types;
  if (type.kind !== 'array' || type.element.kind !== 'struct') return site.refuseArgument(0, 'an array of structs');
  const columns = type.element.fields;
  const rows = (structs: (Value[] | null)[] | null): Value[][] =>
    structs?.map((struct) => struct ?? columns.map(() => null)) ?? [];
  return { parameters: [type], columns, rows, unnests: 'fields' };
}

function bindStack(site: CallSite): TableBinding {
  site.arity(2, Infinity);
  const height = site.positiveConstant(0);
  const types = site.types.slice(1);
  const width = Math.ceil(types.length / height);
  const columns = types.slice(0, width).map((_, index) => ({ name: `col${index}`, type: VOID }));
  for (const [index, type] of types.entries()) {
    const column = columns[index % width];
    column.type = unionType(column.type, type) ?? site.refuseArgument(index + 1, typeName(column.type));
  }
  return {
    parameters: [INT, ...types.map((_, index) => columns[index % width].type)],
    columns,
    *rows(_: number, ...values: Value[]): Iterable<Value[]> {
      for (let row = 0; row < height; row++) yield columns.map((_, index) => values[row * width + index] ?? null);
    },
  };
}

export const tableFunctions = [
  table('explode', {
    usage: 'explode(array | map)',
    doc: 'A row for each element of an array, in the column col, or for each entry of a map, in key and value.',
    examples: [["select explode(map('a', 1, 'b', 2))", 'a\t1\nb\t2']],
    bind: bindExplode,
  }),
  table('posexplode', {
    usage: 'posexplode(array)',
    doc: 'A row for each element of an array, with its position from 0, in the columns pos and val.',
    examples: [["select posexplode(array('x', 'y'))", '0\tx\n1\ty']],
    bind: bindPositionalExplode,
  }),
  table('inline', {
    usage: 'inline(array)',
    doc: 'A row for each struct in an array, with a column for each field.',
    examples: [["select inline(array(struct(1, 'a'), struct(2, 'b')))", '1\ta\n2\tb']],
    bind: bindInline,
  }),
  table('stack', {
    usage: 'stack(n, x, ...)',
    doc: 'Lays the values out in n rows, padded with NULLs. n must be a constant.',
    examples: [["select stack(2, 'a', 1, 'b')", 'a\t1\nb\tNULL']],
    bind: bindStack,
  }),
];
