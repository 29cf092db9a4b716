// The schema of Parquet files, which are matched by column name.

import { HiveletError } from '../../errors';
import { type Field, sameType, typeName } from '../../types';
import { commonType } from '../../types/coercion';
import { readFooter } from '../parquet/footer';
import { decoding, loadLibrary } from '../parquet/library';
import { columnsOf, typeOf } from '../parquet/schema';
import { declaredTypes, unionOfNames } from './columns';
import type { SampledFile } from './sample';
import type { ReadOptions, Schema, Survey } from './table';

export async function surveyParquet(
  table: string,
  files: readonly SampledFile[],
  options: ReadOptions,
): Promise<Survey> {
  const library = await loadLibrary();
  const declaredType = declaredTypes(options);
  const found = new Map<string, Field>();
  let [rows, groups] = [0n, 0];
  for (const { file } of files) {
    const metadata = readFooter(library, file);
    rows += metadata.num_rows;
    groups += metadata.row_groups.length;
    const columns = decoding(file.name, () => columnsOf(library, metadata));
    refuseNamesakes(columns, file.name);
    for (const { name, shape } of columns) {
      const field = { name, type: declaredType(name) ?? typeOf(shape) };
      const earlier = found.get(name.toLowerCase());
      found.set(name.toLowerCase(), earlier ? merged(earlier, field, file.name) : field);
    }
  }
  const fields = [...found.values()];
  const names = unionOfNames(table, [[...found.keys()]]);
  const schema: Schema = {
    fields,
    formats: files.map(() => ({ kind: 'parquet' })),
    ambiguousDates: new Map(),
    fixedTypes: new Set(names),
    notices: [],
    description: [
      ['format', 'parquet'],
      ['rows', String(rows)],
      ['row groups', String(groups)],
    ],
  };
  return () => schema;
}

function refuseNamesakes(columns: readonly { readonly name: string }[], file: string): void {
  const seen = new Map<string, string>();
  for (const { name } of columns) {
    const other = seen.get(name.toLowerCase());
    if (other !== undefined) {
      throw new HiveletError(
        'data',
        `${file} has columns named ${other} and ${name}, which a query cannot tell apart`,
        {
          hint: "declare an external table on it, with TBLPROPERTIES ('parquet.column.index.access'='true')",
        },
      );
    }
    seen.set(name.toLowerCase(), name);
  }
}

function merged(earlier: Field, { name, type }: Field, file: string): Field {
  const common = sameType(earlier.type, type) ? type : commonType(earlier.type, type);
  if (common) return { name: earlier.name, type: common };
  throw new HiveletError(
    'data',
    `${name} is ${typeName(type)} in ${file}, but ${typeName(earlier.type)} in earlier files`,
    {
      hint: 'give the column a type with --types',
    },
  );
}
