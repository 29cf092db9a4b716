// What the sample showed of a column. The planner asks when a query uses the column in a way that depends on the guess.
import { displayFormatter } from '../../casts/text-forms';
import { type DataType, isText } from '../../types';
import type { Value } from '../../types/values';
import { csvCellParser, meansMissing } from './cells';
import { readMoment } from './dates';
import type { Guess } from './guess';

export interface ColumnSample {
  readonly type: DataType;
  /** The distinct cells, trimmed, without the empty ones. */
  readonly cells: readonly string[];
  /** The user gave the column's type. */
  readonly declared: boolean;
  /** The value that a cell with this text would have, if it fits the column without being changed. */
  read(text: string): Value | undefined;
  /** A cell whose value prints as other text, and that text. */
  respelt(): readonly [cell: string, printed: string] | undefined;
  /** In a column of text that is mostly numbers or dates, a cell to show why it is text. */
  spoiler(): string | undefined;
  /** In a nested column, the sample of a struct's field, or else of an array's elements or a map's values. */
  part?(field?: string): ColumnSample | undefined;
}

/** Also with a currency, a unit or a bound, as in `$5`, `12 kg` and `<0.1`. */
const QUANTITY = /^[-+<>~($€£¥\s]*\d[\d.,' ]*(?:[%$€£)]|\p{L}{1,3})?$/u;

/** Whether a cell with this text is NULL in a column of numbers, dates or booleans. */
export const isMissingMark = (text: string): boolean => text === '' || meansMissing(text);

export function columnSample(cells: readonly string[], { type, spelling }: Guess): ColumnSample {
  const read = (text: string): Value | undefined =>
    csvCellParser({ name: '', position: 0, decimalMark: '.', ...spelling, ragged: true, declared: false }, type)(text);
  return {
    type,
    cells,
    declared: spelling.declared ?? false,
    read,
    respelt() {
      if (isText(type)) return undefined;
      const print = displayFormatter(type);
      const cell = cells.find((text) => (read(text) ?? null) !== null && print(read(text) ?? null) !== text);
      return cell === undefined ? undefined : [cell, print(read(cell) ?? null)];
    },
    spoiler() {
      const isOrdinal = (cell: string): boolean => QUANTITY.test(cell) || readMoment(cell, 'day') !== undefined;
      const others = cells.filter((cell) => !isOrdinal(cell));
      const ordinals = cells.length - others.length;
      if (ordinals === 0 || ordinals < others.filter((cell) => !meansMissing(cell)).length) return undefined;
      if (others.length > 0) return others[0];
      // Codes of one length, such as 007 and 120, and dates that start with the year are in order as text too.
      const areCodes =
        cells.every((cell) => /^\d+$/.test(cell) && cell.length === cells[0].length) ||
        cells.every((cell) => /^\d{4}-\d\d-\d\d/.test(cell));
      return areCodes ? undefined : (cells.find((cell) => !/^-?[1-9]\d*$/.test(cell)) ?? cells[0]);
    },
  };
}
