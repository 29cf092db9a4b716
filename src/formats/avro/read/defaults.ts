// The value of a field in the rows of a file that was written before the field was added.
import type { Allocator } from '../../../memory';
import { alternativesOf, type DataType, isUnion } from '../../../types';
import { exact, unionValue, type Value } from '../../../types/values';
import { vectorOf } from '../../../vectors/builder';
import { findField } from '../../columnar/matching';
import { isLeaf, type LeafSchema, storedTypeOf } from '../schema/columns';
import { alternativesIn, type Schema } from '../schema/model';
import { isJsonObject } from '../schema/parse';
import { type LeafRules, leafConversion } from './leaves';

/** Gives `undefined` if the JSON does not suit the schema. Of a union's branches, the first that it suits is taken. */
export function defaultValue(
  json: unknown,
  schema: Schema,
  type: DataType,
  rules: LeafRules,
  allocator: Allocator,
): Value | undefined {
  const convertAll = (parts: [json: unknown, schema: Schema | undefined, type: DataType][]): Value[] | undefined => {
    const values = parts.map(
      ([part, inner, partType]) => inner && defaultValue(part, inner, partType, rules, allocator),
    );
    return values.includes(undefined) ? undefined : (values as Value[]);
  };
  if (json === null) return null;
  if (schema.kind === 'union') {
    const branches = alternativesIn(schema);
    for (const [tag, branch] of branches.entries()) {
      const branchType = isUnion(type) ? alternativesOf(type)[tag] : type;
      const value = branchType && defaultValue(json, branch, branchType, rules, allocator);
      if (value !== undefined) return isUnion(type) ? unionValue(branches.length, tag, value) : value;
    }
  }
  if (schema.kind === 'array' && type.kind === 'array' && Array.isArray(json)) {
    return convertAll(json.map((item) => [item, schema.items, type.element]));
  }
  if (schema.kind === 'map' && type.kind === 'map' && isJsonObject(json)) {
    const values = convertAll(Object.values(json).map((item) => [item, schema.values, type.value]));
    return values && new Map(Object.keys(json).map((key, index) => [key, values[index]]));
  }
  if (schema.kind === 'record' && type.kind === 'struct' && isJsonObject(json)) {
    return convertAll(
      type.fields.map(({ name, type: fieldType }) => {
        const field = findField(schema.fields, name);
        return [field && Object.hasOwn(json, field.name) ? json[field.name] : field?.default, field?.schema, fieldType];
      }),
    );
  }
  if (!isLeaf(schema)) return undefined;
  const stored = storedValue(json, schema);
  if (stored === undefined) return undefined;
  return leafConversion(schema, type, rules)?.(vectorOf(storedTypeOf(schema), [stored], allocator), allocator).get(0);
}

function storedValue(json: unknown, { kind }: LeafSchema): Value | undefined {
  const isDigits = typeof json === 'string' && /^-?\d+$/.test(json);
  switch (kind) {
    case 'boolean':
      return typeof json === 'boolean' ? json : undefined;
    case 'int':
      return typeof json === 'number' && json === (json | 0) ? json : undefined;
    case 'long':
      return Number.isInteger(json) || isDigits ? exact(BigInt.asIntN(64, BigInt(json as string))) : undefined;
    case 'float':
    case 'double':
      if (typeof json !== 'number' && !isDigits && !/^(NaN|-?Infinity)$/.test(String(json))) return undefined;
      return kind === 'float' ? Math.fround(Number(json)) : Number(json);
    case 'bytes':
    case 'fixed':
      return typeof json === 'string' ? Buffer.from(json, 'latin1') : undefined;
    default:
      return typeof json === 'string' && kind !== 'null' ? json : undefined;
  }
}
