// How the columns and struct fields of a table find those of a file, whose schema may be older or newer.
import { type DataType, typeName } from '../../types';
import { damaged } from './errors';

/** By position, or by name: as it is spelt if there is such a one, or else in any letter case. */
export function findField<Stored extends { readonly name: string }>(
  fields: readonly Stored[],
  name: string,
  position?: number,
): Stored | undefined {
  if (position !== undefined) return fields[position];
  const lowerCase = name.toLowerCase();
  return fields.find((field) => field.name === name) ?? fields.find((field) => field.name.toLowerCase() === lowerCase);
}

export function typeMismatch(column: string, stored: DataType, wanted: DataType): Error {
  return damaged(`the column ${column} is ${typeName(stored)}, which cannot be read as ${typeName(wanted)}`);
}
