import { displayFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import {
  type ArrayType,
  arrayOf,
  type DataType,
  isComplex,
  isInteger,
  type MapType,
  typeName,
  VOID,
} from '../../types';
import { unionType } from '../../types/coercion';
import type { Value } from '../../types/values';
import type { CallSite } from '../signature';

/** An item of a collection takes at least this many bytes. */
const ITEM_BYTES = 8;

export function arrayAt(site: CallSite, index: number): ArrayType {
  const type = site.types[index];
  if (type.kind === 'void') return arrayOf(VOID);
  return type.kind === 'array' ? type : site.refuseArgument(index, 'an array');
}

export function mapAt(site: CallSite, index: number): MapType {
  const type = site.types[index];
  return type.kind === 'map' ? type : site.refuseArgument(index, 'a map');
}

export const integerAt = (site: CallSite, index: number): DataType => site.expect(index, isInteger, 'an integer');

export function widest(site: CallSite, types: readonly DataType[]): DataType {
  return types.reduce((a, b) => unionType(a, b) ?? site.refuse(`cannot mix ${typeName(a)} and ${typeName(b)}`));
}

/** What a Set can tell equal values by. It would tell collections and bytes apart by identity. */
export function identityFor(type: DataType): (value: Value) => Value {
  if (type.kind === 'binary') return (bytes) => bytes && Buffer.from(bytes as Uint8Array).toString('latin1');
  return isComplex(type) ? displayFormatter(type) : (value) => value;
}

export function fail(message: string): never {
  throw new HiveletError('data', message);
}

/** Refuses an array, before it is built, that could never fit in a row. */
export function checkLength(name: string, length: number): number {
  const most = LIMITS.rowBytes / ITEM_BYTES;
  if (length <= most) return length;
  throw new HiveletError('limit', `${name} would give ${length} elements, and a row holds at most ${most}`);
}
