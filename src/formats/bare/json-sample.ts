// What the sample showed of a JSON column, or of a part of one, for the planner's notices about guesses.
import { type Json, jsonText } from '../../text/json';
import { type DataType, isComplex, isText } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import { type ColumnSample, columnSample } from './column-sample';
import { guessFormatted } from './guess';
import { readNumeral } from './numbers';
import type { ReadOptions } from './table';

/** Numbers and booleans have none, since JSON itself has said what they are. */
export function jsonSample(
  all: readonly Json[],
  type: DataType,
  declared: boolean,
  options: ReadOptions,
): ColumnSample | undefined {
  const values = all.filter((value) => value !== null && value !== '');
  if (isComplex(type)) {
    const part = (field?: string): ColumnSample | undefined => {
      const partType = typeOfPart(type, field);
      const parts = values.flatMap((value) => partsOf(value, field));
      return partType && parts.length > 0 ? jsonSample(parts, partType, declared, options) : undefined;
    };
    return { ...columnSample([], { type, spelling: { declared } }), part };
  }
  if (!isText(type) && !isDateOrTimestamp(type)) return undefined;
  const cells = [...new Set(values.map((value) => (typeof value === 'string' ? value : jsonText(value))))];
  const spelling = isText(type) ? undefined : guessFormatted(cells, options)?.spelling;
  const sample = columnSample(cells, { type, spelling: { ...spelling, declared } });
  // It is the quotes that make text of a number, so a message shows them.
  const spoiler = (): string | undefined => {
    const cell = sample.spoiler();
    const isNumber = cell !== undefined && readNumeral(cell, '.') !== undefined;
    return isNumber ? JSON.stringify(values.find((value) => typeof value === 'string') ?? cell) : cell;
  };
  return { ...sample, spoiler };
}

function typeOfPart(type: DataType, field: string | undefined): DataType | undefined {
  if (type.kind === 'struct') return type.fields.find(({ name }) => name.toLowerCase() === field)?.type;
  if (field !== undefined) return undefined;
  return type.kind === 'array' ? type.element : type.kind === 'map' ? type.value : undefined;
}

function partsOf(value: Json, field: string | undefined): readonly Json[] {
  if (Array.isArray(value)) return value;
  if (!(value instanceof Map)) return [];
  return [...value].flatMap(([key, member]) => (field === undefined || key.toLowerCase() === field ? [member] : []));
}
