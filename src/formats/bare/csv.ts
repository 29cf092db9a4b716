// The schema of CSV files, which are matched by header.

import { HiveletError } from '../../errors';
import { withEndsFetched } from '../../storage';
import { isText } from '../../types';
import type { Misfit } from '../misfit';
import type { CsvSpec } from '../spec';
import { meansMissing } from './cells';
import { columnSample } from './column-sample';
import { columnNames, declaredTypes, isStubborn, misfitsOf, unionOfNames } from './columns';
import { type CsvDialect, delimiterName, doubtsQuotes, findDialect, isValue, nullTextsOf } from './dialect';
import { evidentDecimalMark, type Guess, guessColumn, guessSpelling, type Habits, TEXT_GUESS } from './guess';
import { doubtfulNumberNotices, serialDateNotices, totalsNotices, unitsNotices } from './notices';
import { mixedFormats, readSample, type SampledFile, textKindOf } from './sample';
import type { Property, ReadOptions, Schema, Survey } from './table';

/** csv-parse is slow until it is warm, and a wrong guess costs no more than a second scan. */
const SAMPLE_BYTES = 8 * 1024;
/** A column with no values in the sample can only be STRING, and no later value would show that to be wrong. */
const THOROUGH_BYTES = 512 * 1024;
/** After this many, a file that starts like the one before it is not parsed. */
const FILES_SAMPLED = 8;

interface Layout extends CsvDialect {
  readonly names: readonly string[];
  /** The bytes above the first row of data. */
  readonly opening: Buffer;
}

export async function surveyCsv(table: string, files: readonly SampledFile[], options: ReadOptions): Promise<Survey> {
  const layouts: Layout[] = [];
  for await (const file of withEndsFetched(files)) {
    const previous = layouts.length >= FILES_SAMPLED && options.header !== false ? layouts.at(-1) : undefined;
    layouts.push(await layoutOf(file, { previous, thorough: layouts.length === 0 }, options));
  }
  const distinct = [...new Set(layouts)].filter(({ names }) => names.length > 0);
  if (distinct.length === 0) throw new HiveletError('data', `${table} is empty, so it has no columns`);
  const names = unionOfNames(
    table,
    distinct.map((layout) => layout.names),
  );
  const cells = sampledCells(names, distinct, nullTextsOf(options));
  const notices = [
    ...distinct.flatMap((layout) => layout.notices).slice(0, FILES_SAMPLED),
    ...(options.strict ? [] : unitsNotices(table, distinct[0].names, distinct[0].rows, nullTextsOf(options))),
    ...missingColumnNotices(files, layouts, names),
    ...(options.strict ? [] : files.slice(0, FILES_SAMPLED).flatMap(({ file }) => totalsNotices(file))),
  ];

  return (misfits): Schema => {
    const guesses = guessColumns(names, cells, misfits, { ...options, delimiter: distinct[0].syntax.delimiter });
    const specs = new Map([...new Set(layouts)].map((layout) => [layout, specOf(layout, names, guesses, options)]));
    const keys = names.map((name) => name.toLowerCase());
    const seen = (key: string, index: number): string[] => [...cells[index], ...misfitsOf(key, misfits)];
    return {
      fields: names.map((name, index) => ({ name, type: guesses[index].type })),
      formats: layouts.flatMap((layout) => specs.get(layout) ?? []),
      ambiguousDates: new Map(
        guesses.flatMap(({ ambiguousDate }, i) => (ambiguousDate ? [[keys[i], ambiguousDate]] : [])),
      ),
      samples: new Map(keys.map((key, index) => [key, columnSample(seen(key, index), guesses[index])])),
      fixedTypes: new Set(keys.filter((_, index) => guesses[index].spelling.declared)),
      notices: [
        ...notices,
        ...doubtfulNumberNotices(table, names, guesses),
        ...serialDateNotices(table, names, guesses, cells),
      ],
      description: describe(distinct[0], names, guesses, options),
    };
  };
}

/** A `thorough` sample grows while some column has no value in it. A file that starts like `previous` is like it. */
function layoutOf(
  { file, ...sampling }: SampledFile,
  { previous, thorough }: { readonly previous?: Layout; readonly thorough: boolean },
  options: ReadOptions,
): Promise<Layout> {
  return readSample(file.name, sampling, SAMPLE_BYTES, (sample) => {
    const { text, whole, hurried } = sample;
    const opening = previous?.opening;
    if (opening?.at(-1) === 0x0a && text.subarray(0, opening.length).equals(opening)) return previous;
    if (textKindOf(file.name, sample) !== 'csv') throw mixedFormats(file.name, 'CSV');
    const dialect = findDialect(file.name, sample, options);
    const mayGrow = thorough && !whole && !hurried && text.length < THOROUGH_BYTES / 2;
    if (!dialect || (mayGrow && hasUnfilledColumn(dialect, nullTextsOf(options)))) return undefined;
    return { ...dialect, names: columnNames(dialect.header), opening: text.subarray(0, dialect.dataOffset) };
  });
}

/** A last column with no name and no values is only a trailing delimiter. */
function hasUnfilledColumn({ header, rows }: CsvDialect, nullTexts: readonly string[]): boolean {
  const columns = header.at(-1)?.trim() === '' ? header.slice(0, -1) : header;
  return columns.some(
    (_, position) => !rows.some((row) => isValue(row[position], nullTexts) && !meansMissing(row[position])),
  );
}

function positionsIn({ names }: Layout, columns: readonly string[]): number[] {
  const positions = new Map(names.map((name, position) => [name.toLowerCase(), position]));
  return columns.map((column) => positions.get(column.toLowerCase()) ?? -1);
}

function sampledCells(names: readonly string[], layouts: readonly Layout[], nullTexts: readonly string[]): string[][] {
  const cells = names.map(() => new Set<string>());
  for (const layout of layouts) {
    positionsIn(layout, names).forEach((position, column) => {
      for (const row of layout.rows) {
        const cell = row[position];
        if (isValue(cell, nullTexts)) cells[column].add(cell.trim());
      }
    });
  }
  return cells.map((distinct) => [...distinct]);
}

const withoutMissing = (cells: readonly string[]): string[] => cells.filter((cell) => !meansMissing(cell));

function guessColumns(
  names: readonly string[],
  sampled: readonly (readonly string[])[],
  misfits: readonly Misfit[],
  options: ReadOptions & Habits,
): Guess[] {
  const late = names.map((name) => misfitsOf(name, misfits).map((text) => text.trim()));
  const cells = sampled.map((column, index) => [...column, ...late[index]]);
  // From the sample alone, so that a misfit in one column cannot change how another is read.
  const habits = {
    ...options,
    decimalMark: options.strict ? '.' : evidentDecimalMark(sampled.map(withoutMissing)),
  } as const;
  const declaredType = declaredTypes(options);
  return names.map((name, index) => {
    const type = declaredType(name);
    if (type) return guessSpelling(withoutMissing(cells[index]), type, habits);
    if (isStubborn(late[index])) return TEXT_GUESS;
    return guessColumn(options.strict ? cells[index] : withoutMissing(cells[index]), habits);
  });
}

function specOf(layout: Layout, names: readonly string[], guesses: readonly Guess[], options: ReadOptions): CsvSpec {
  const positions = positionsIn(layout, names);
  const { syntax, trailingDelimiter } = layout;
  const { rejectJournal: journal } = options;
  const checked = guesses.flatMap(({ type, spelling }, index) =>
    spelling.declared && !isText(type) ? [{ index, type }] : [],
  );
  return {
    kind: 'csv',
    ...syntax,
    strayQuotes: doubtsQuotes(syntax.delimiter, options) ? 'text' : journal ? 'reject' : 'error',
    trailingDelimiter,
    rejects: journal ? { journal, checked } : undefined,
    dataOffset: layout.dataOffset,
    width: Math.max(layout.names.length, 1),
    columns: names.map((name, i) => ({ name, position: positions[i], decimalMark: '.', ...guesses[i].spelling })),
    nullTexts: nullTextsOf(options),
    strict: options.strict ?? false,
  };
}

function missingColumnNotices(
  files: readonly SampledFile[],
  layouts: readonly Layout[],
  names: readonly string[],
): string[] {
  const index = layouts.findIndex((layout) => layout.names.length > 0 && layout.names.length < names.length);
  if (index < 0) return [];
  const missing = names[positionsIn(layouts[index], names).indexOf(-1)];
  return [`${files[index].file.name} has no column ${missing}, which other files have; it is NULL there`];
}

function describe(
  layout: Layout,
  names: readonly string[],
  guesses: readonly Guess[],
  options: ReadOptions,
): Property[] {
  const spellings = guesses.flatMap(({ spelling, ambiguousDate }, index): Property[] => {
    const traits = [
      spelling.decimalMark === ',' && guesses[index].type.kind !== 'bigint' && 'decimal comma',
      spelling.grouped && 'thousands marks',
      spelling.dateOrder && `${spelling.dateOrder} first`,
      spelling.dateFormat,
      ambiguousDate && 'dates that need --date-format',
    ].filter((trait) => typeof trait === 'string');
    return traits.length > 0 ? [[`column ${names[index]}`, traits.join(', ')]] : [];
  });
  return [
    ['format', 'csv'],
    ['delimiter', delimiterName(layout.syntax.delimiter) + (layout.syntax.spaced ? ' and spaces' : '')],
    ...(layout.syntax.quote === '"' ? [] : [['quote', layout.syntax.quote || 'none'] as const]),
    ['header', options.header === false ? 'none' : `row ${layout.skippedRows + 1}`],
    ...spellings,
  ];
}
