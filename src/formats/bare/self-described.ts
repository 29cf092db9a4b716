// The schema of bare files that hold their own, such as Parquet's. The columns of several are matched by name.

import { HiveletError } from '../../errors';
import { withEndsFetched, withOpenFile } from '../../storage';
import { type Field, sameType, typeName } from '../../types';
import type { FileFormat } from '../format';
import { codeFor } from '../registry';
import type { FormatSpec } from '../spec';
import { declaredTypes, unionOfNames } from './columns';
import { mergedType, withoutVoid } from './merging';
import type { SampledFile } from './sample';
import type { ReadOptions, Schema, Survey } from './table';

interface FoundField extends Field {
  /** The files so far hold only NULLs in it, so its type may be no more than a writer's guess. */
  readonly isEmpty: boolean;
}

export async function surveySelfDescribed(
  table: string,
  format: FileFormat,
  spec: FormatSpec,
  files: readonly SampledFile[],
  options: ReadOptions,
): Promise<Survey> {
  const code = await codeFor(spec);
  const declaredType = declaredTypes(options);
  const found = new Map<string, FoundField>();
  const totals = new Map<string, number>();
  const rowCounts: (number | undefined)[] = [];
  for await (const { file, copy } of withEndsFetched(files)) {
    const summary = await withOpenFile(copy ?? file, (source) => code.inspect?.(source));
    if (!summary) throw new Error(`${format.name} files cannot be inspected`);
    for (const [what, count] of Object.entries({ rows: summary.rows, ...summary.counts })) {
      if (count !== undefined) totals.set(what, (totals.get(what) ?? 0) + count);
    }
    rowCounts.push(summary.rows);
    refuseNamesakes(summary.fields, file.name, format);
    for (const [index, { name, type }] of summary.fields.entries()) {
      const earlier = found.get(name.toLowerCase());
      if (earlier && !earlier.isEmpty && sameType(earlier.type, type)) continue;
      const field = { name, type: declaredType(name) ?? type, isEmpty: summary.holdsOnlyNulls?.(index) ?? false };
      found.set(name.toLowerCase(), earlier ? merged(earlier, field, file.name) : field);
    }
  }
  const fields = [...found.values()].map(({ name, type }) => ({ name, type: withoutVoid(type) }));
  const names = unionOfNames(table, [[...found.keys()]]);
  const schema: Schema = {
    fields,
    formats: files.map(() => spec),
    rowCounts,
    ambiguousDates: new Map(),
    fixedTypes: new Set(names),
    notices: [],
    description: [
      ['format', format.name.toLowerCase()],
      ...[...totals].map(([what, count]) => [what, String(count)] as const),
    ],
  };
  return () => schema;
}

function refuseNamesakes(columns: readonly Field[], file: string, { positionalProperty }: FileFormat): void {
  const seen = new Map<string, string>();
  for (const { name } of columns) {
    const other = seen.get(name.toLowerCase());
    if (other !== undefined) {
      throw new HiveletError(
        'data',
        `${file} has columns named ${other} and ${name}, which a query cannot tell apart`,
        {
          hint:
            positionalProperty &&
            `declare an external table on it, with TBLPROPERTIES ('${positionalProperty}'='true')`,
        },
      );
    }
    seen.set(name.toLowerCase(), name);
  }
}

function merged(earlier: FoundField, { name, type, isEmpty }: FoundField, file: string): FoundField {
  if (isEmpty && earlier.type.kind !== 'void') return earlier;
  const common = earlier.isEmpty ? type : mergedType(earlier.type, type);
  if (common) return { name: earlier.name, type: common, isEmpty };
  throw new HiveletError(
    'data',
    `${name} is ${typeName(type)} in ${file}, but ${typeName(earlier.type)} in earlier files`,
    {
      hint: 'give the column a type with --types',
    },
  );
}
