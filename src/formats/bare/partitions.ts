// Folders named `k=v` become columns.
import { HiveletError } from '../../errors';
import { type Field, typeName } from '../../types';
import type { Value } from '../../types/values';
import type { InputFile } from '../spec';
import { csvCellParser } from './cells';
import { type ColumnSample, columnSample } from './column-sample';
import { declaredTypes, unionOfNames } from './columns';
import { guessColumn, guessSpelling } from './guess';
import type { SourceFile } from './sources';
import type { BareTable, ReadOptions } from './table';

/** A key that is also a column of the files is left to them: some writers store it in both places. */
export function partitionsOf(
  listed: readonly SourceFile[],
  files: readonly InputFile[],
  fields: readonly Field[],
  options: ReadOptions,
): Pick<BareTable, 'partitionFields' | 'partitions'> & { readonly samples: ReadonlyMap<string, ColumnSample> } {
  const stored = new Set(fields.map(({ name }) => name.toLowerCase()));
  const keyLists = listed.map(({ folders }) => folders.map(([key]) => key));
  const keys = unionOfNames(files[0].name, keyLists).filter((key) => !stored.has(key.toLowerCase()));
  const columns = keys.map((key) => partitionColumn(key, listed, options));
  const partitions = new Map<string, { values: Value[]; files: InputFile[] }>();
  files.forEach((file, index) => {
    const identity = JSON.stringify(columns.map(({ texts }) => texts[index]));
    const partition = partitions.get(identity) ?? { values: columns.map(({ values }) => values[index]), files: [] };
    partitions.set(identity, partition);
    partition.files.push(file);
  });
  const samples = new Map(columns.map(({ field, sample }) => [field.name.toLowerCase(), sample]));
  return { samples, partitionFields: columns.map(({ field }) => field), partitions: [...partitions.values()] };
}

function partitionColumn(
  name: string,
  listed: readonly SourceFile[],
  options: ReadOptions,
): { field: Field; texts: (string | null)[]; values: Value[]; sample: ColumnSample } {
  const key = name.toLowerCase();
  const texts = listed.map(({ folders }) => folders.findLast(([other]) => other.toLowerCase() === key)?.[1] ?? null);
  const cells = [...new Set(texts)].flatMap((text) => text?.trim() || []);
  const habits = { delimiter: '/', strict: true, dateFormat: options.dateFormat };
  const declared = declaredTypes(options)(name);
  const { type, spelling } = declared ? guessSpelling(cells, declared, habits) : guessColumn(cells, habits);
  const parse = csvCellParser({ name, position: 0, decimalMark: '.', ...spelling }, type);
  const values = texts.map((text) => {
    const value = text === null ? null : parse(text);
    if (value !== undefined) return value;
    throw new HiveletError('data', `the folder ${name}=${text} does not hold a ${typeName(type)}`, {
      hint: 'give the column another type with --types',
    });
  });
  return { field: { name, type }, texts, values, sample: columnSample(cells, { type, spelling }) };
}
