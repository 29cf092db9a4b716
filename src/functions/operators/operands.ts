import { type DataType, typeName, VOID } from '../../types';
import type { CallSite } from '../signature';

/** The one type that a coercion rule finds for all these arguments. */
export function sharedType(
  site: CallSite,
  rule: (a: DataType, b: DataType) => DataType | undefined,
  types: readonly DataType[] = site.types,
): DataType {
  return types.reduce(
    (shared, type) => rule(shared, type) ?? site.refuse(`cannot mix ${typeName(shared)} and ${typeName(type)}`),
    VOID,
  );
}
