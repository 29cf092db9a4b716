import { jsonSpelling } from '../formats/output';
import { isComplex, isNumeric } from '../types';
import type { Value } from '../types/values';
import type { ComparedColumn } from './columns';
import type { Side } from './pairing';

/** A compared value as JSON, in which NULL, the text `null` and the empty string all look different. */
export function valueJson(column: ComparedColumn, side: Side, value: Value): string {
  const { type } = column[side];
  // A value that was compared as text is shown as what it was, and its one spelling is JSON already.
  const wasRespelt = column.type.kind === 'string' && (isNumeric(type) || isComplex(type) || type.kind === 'boolean');
  const isJson = wasRespelt && typeof value === 'string' && !/^(NaN|-?Infinity)$/.test(value);
  return isJson ? value : jsonSpelling(column.type)(value);
}
