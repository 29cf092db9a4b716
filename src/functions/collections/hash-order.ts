import { hiveHasher } from '../../casts/hive-hash';
import { encodeText } from '../../memory/raw-bytes';
import { type DataType, isText } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding } from '../definition';
import type { CallSite } from '../signature';

// A map keeps its keys in the order in which they came, until Hive copies it into a Java HashMap. It does so when it
// collects a value and when it computes one from constants, and the new order shows in what a query prints.

type Reorder = (value: Value) => Value;

/** The hash code of Hadoop's `Text`. */
const textHash = (key: Value): number =>
  encodeText(key as string).reduce((hash, byte) => (Math.imul(hash, 31) + ((byte << 24) >> 24)) | 0, 1);

function mapReorder(keyType: DataType, inner: Reorder | undefined): Reorder {
  const hashOf = isText(keyType) ? textHash : hiveHasher(keyType);
  return (value) => {
    const map = value as Map<Value, Value>;
    let buckets = 16;
    while (map.size > 0.75 * buckets) buckets *= 2;
    const entries = Array.from(map, ([key, entry]) => {
      const hash = key === null ? 0 : hashOf(key);
      return { bucket: (hash ^ (hash >>> 16)) & (buckets - 1), key, entry: inner ? inner(entry) : entry };
    });
    return new Map(entries.sort((a, b) => a.bucket - b.bucket).map(({ key, entry }) => [key, entry]));
  };
}

function presentReorder(type: DataType): Reorder | undefined {
  if (type.kind === 'map') return mapReorder(type.key, hashOrder(type.value));
  if (type.kind === 'array') {
    const element = hashOrder(type.element);
    return element && ((elements) => (elements as Value[]).map(element));
  }
  const fields = type.kind === 'struct' ? type.fields.map((field) => hashOrder(field.type)) : [];
  if (!fields.some(Boolean)) return undefined;
  return (struct) => (struct as Value[]).map((value, index) => fields[index]?.(value) ?? value);
}

/** Puts every map inside a value in a HashMap's order. It is `undefined` for a type that holds no map. */
export function hashOrder(type: DataType): Reorder | undefined {
  const reorder = presentReorder(type);
  return reorder && ((value) => (value === null ? null : reorder(value)));
}

export function hashOrderedIfConstant<Binding extends Pick<ScalarBinding, 'result' | 'call'>>(
  { args }: CallSite,
  binding: Binding,
): Binding {
  const reorder = args.every(({ constant }) => constant !== undefined) && hashOrder(binding.result);
  return reorder ? { ...binding, call: (...values: never[]) => reorder(binding.call(...values)) } : binding;
}
