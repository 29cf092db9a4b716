import { textParser } from '../../casts/text-forms';
import { parseJson } from '../../text/json';
import { daysOf } from '../../time';
import { type DataType, isComplex, isInteger, isNumeric, isText } from '../../types';
import { parseDecimal } from '../../types/decimal';
import { exactOfDigits } from '../../types/exact';
import type { Value } from '../../types/values';
import { jsonConverter } from '../json/convert';
import type { CsvColumn } from '../spec';
import { formattedMomentReader, readMoment } from './dates';
import { isBigint, isDouble, type Numeral, readNumeral } from './numbers';

/** Gives `undefined` for text that does not fit the type. */
type CellParser = (text: string) => Value | undefined;

/** How R, pandas, spreadsheets, databases and people write that there is no value. `NaN` is a number. */
const MISSING = /^(?:n\/?a|n\.a\.|#n\/a|<na>|null|\(null\)|none|nil|nat|-{1,3}|[–—?.])$/i;

/** In a column of numbers, dates or booleans, such a cell is NULL. In a column of text, it is text. */
export function meansMissing(cell: string): boolean {
  const text = cell.trim();
  return MISSING.test(text) || text === 'nan' || text === '\\N';
}

export function csvCellParser(column: CsvColumn, type: DataType): CellParser {
  if (isText(type) || type.kind === 'binary') return textParser(type);
  const parse = filledCellParser(column, type);
  return (text) => {
    const trimmed = text.trim();
    return trimmed === '' ? null : parse(trimmed);
  };
}

function filledCellParser(column: CsvColumn, type: DataType): CellParser {
  if (isNumeric(type)) return column.declared ? declaredNumberParser(column, type) : numberParser(column, type);
  if (type.kind === 'date' || type.kind === 'timestamp') return momentParser(column, type);
  if (type.kind === 'boolean') {
    const [yes, no] = column.declared ? [/^(true|t|yes|y|1)$/i, /^(false|f|no|n|0)$/i] : [/^true$/i, /^false$/i];
    return (text) => yes.test(text) || (no.test(text) ? false : undefined);
  }
  if (isComplex(type)) {
    const convert = jsonConverter(type, { exact: false });
    return (text) => {
      const json = parseJson(text);
      return json === undefined ? undefined : convert(json);
    };
  }
  const parse = textParser(type);
  return (text) => parse(text) ?? undefined;
}

function numberParser(column: CsvColumn, type: DataType): CellParser {
  const convert = (numeral: Numeral): Value | undefined => {
    if (type.kind === 'bigint') return isBigint(numeral) ? exactOfDigits(numeral.plain) : undefined;
    if (type.kind !== 'decimal') return isDouble(numeral) ? Number(numeral.plain) : undefined;
    const fits = column.ragged ? numeral.decimals <= type.scale : numeral.decimals === type.scale;
    return (fits && !numeral.floating ? parseDecimal(numeral.plain, type) : null) ?? undefined;
  };
  return (text) => {
    const numeral = readNumeral(text, column.decimalMark);
    return numeral && (column.grouped || !numeral.grouped) ? convert(numeral) : undefined;
  };
}

/** As CAST does, except that an integer does not lose its decimals. */
function declaredNumberParser({ decimalMark }: CsvColumn, type: DataType): CellParser {
  const parse = textParser(type);
  return (text) => {
    const plain = readNumeral(text, decimalMark)?.plain ?? text.replace(decimalMark, '.');
    return isInteger(type) && /\.\d*[1-9]/.test(plain) ? undefined : (parse(plain) ?? undefined);
  };
}

function momentParser({ dateFormat, dateOrder, declared }: CsvColumn, type: DataType): CellParser {
  const readFormatted = dateFormat === undefined ? undefined : formattedMomentReader(dateFormat);
  return (text) => {
    const moment = readFormatted ? readFormatted(text) : readMoment(text, dateOrder);
    if (type.kind === 'timestamp') return moment?.time;
    return moment && (declared || !moment.hasClock) ? daysOf(moment.time) : undefined;
  };
}
