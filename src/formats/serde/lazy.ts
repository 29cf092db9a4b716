import type { QueryContext } from '../../core/context';
import type { DataType, Field } from '../../core/types';
import type { Value } from '../../core/values';
import type { FileWriter } from '../format';
import type { LazyTextSpec } from '../spec';

export function lazyCellParser(_spec: LazyTextSpec, _type: DataType): (cell: Buffer) => Value {
  return () => null;
}

export function lazyTextWriter(_spec: LazyTextSpec, _fields: readonly Field[], _context: QueryContext): FileWriter {
  throw new Error('not written yet');
}
