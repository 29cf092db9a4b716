// The files of one folder may have been written over years, while their schema grew. The table has room for them all.
import { arrayOf, type DataType, type Field, INT, isUnion, mapOf, sameType, structOf } from '../../types';
import { commonType } from '../../types/coercion';

/** A type that both can be read as. Structs are joined by the names of their fields, and VOID yields to any type. */
export function mergedType(a: DataType, b: DataType): DataType | undefined {
  if (b.kind === 'void' || sameType(a, b)) return a;
  if (a.kind === 'void') return b;
  if (a.kind === 'array' && b.kind === 'array') {
    const element = mergedType(a.element, b.element);
    return element && arrayOf(element);
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const [key, value] = [mergedType(a.key, b.key), mergedType(a.value, b.value)];
    return key && value && mapOf(key, value);
  }
  if (isUnion(a) || isUnion(b)) return undefined;
  return a.kind === 'struct' && b.kind === 'struct' ? mergedStruct(a.fields, b.fields) : commonType(a, b);
}

function mergedStruct(earlier: readonly Field[], later: readonly Field[]): DataType | undefined {
  const fields = [...earlier];
  for (const field of later) {
    const index = earlier.findIndex(({ name }) => name.toLowerCase() === field.name.toLowerCase());
    const type = index < 0 ? field.type : mergedType(earlier[index].type, field.type);
    if (!type) return undefined;
    if (index < 0) fields.push(field);
    else fields[index] = { name: earlier[index].name, type };
  }
  return structOf(fields);
}

/** What no file gives a type is an INT, so that a table can be made of it. */
export function withoutVoid(type: DataType): DataType {
  switch (type.kind) {
    case 'void':
      return INT;
    case 'array':
      return arrayOf(withoutVoid(type.element));
    case 'map':
      return mapOf(withoutVoid(type.key), withoutVoid(type.value));
    case 'struct':
      return { ...type, fields: type.fields.map((field) => ({ name: field.name, type: withoutVoid(field.type) })) };
    default:
      return type;
  }
}
