import type { DataType } from '../../core/types';
import type { Value } from '../../core/values';
import type { CsvColumn } from '../spec';

export function csvCellParser(_column: CsvColumn, _type: DataType): (text: string) => Value | undefined {
  return () => undefined;
}
