import type { Field } from '../../core/types';
import type { Value } from '../../core/values';
import type { FileWriter } from '../format';
import type { FieldColumn, InputFile, JsonSpec, OpenCsvSpec, RegexSpec } from '../spec';

export function lineDecoder(
  _spec: OpenCsvSpec | RegexSpec | JsonSpec,
  _file: InputFile,
  _columns: readonly FieldColumn[],
): (line: string) => Value[] | undefined {
  throw new Error('not written yet');
}

export function lineWriter(_spec: OpenCsvSpec | RegexSpec | JsonSpec, _fields: readonly Field[]): FileWriter {
  throw new Error('not written yet');
}
