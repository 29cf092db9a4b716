import { HiveletError } from '../errors';
import { type DataType, INSTANT } from '../types';
import { analysisFrom } from './analysis';
import type {
  Database,
  Layout,
  Properties,
  Storage,
  Table,
  TableColumn,
  TableName,
  TableOrigin,
  TableOrView,
} from './model';
import { escapePathName } from './names';
import type { Ledger } from './shadow/ledger';

/** Raise this version for any change that an older hivelet would misread. A file gets the lowest that can describe it. */
const FORMAT_VERSION = 3;

/** What one file of the catalog holds. Its key is that file's path in the catalog's folder. */
export type CatalogRecord = Database | TableOrView | Ledger;

export const RECORD_SUFFIX = '.json';
export const LEDGER_KEY = `shadows${RECORD_SUFFIX}`;
export const DATABASES = 'databases';
export const tablesOf = (database: string): string => `tables/${escapePathName(database)}`;
export const databaseKey = (name: string): string => `${DATABASES}/${escapePathName(name)}${RECORD_SUFFIX}`;
export const tableKey = ({ database, name }: TableName): string =>
  `${tablesOf(database)}/${escapePathName(name)}${RECORD_SUFFIX}`;

/**
 * Version 1 knows nothing of a CHECK or a materialized view, and would write to either as to any table. Version 2 would
 * take a shadow's few partitions for all of them, and write to production's folders.
 */
export function leastVersionOf(record: TableOrView): number {
  if (record.origin) return 3;
  return record.kind === 'table' && (record.definition || record.constraints.some(({ check }) => check)) ? 2 : 1;
}

export function encodeVersioned(fields: object, leastVersion = 1): string {
  let version = leastVersion;
  const plain = (_: string, value: unknown): unknown => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    if ((value as DataType | null)?.kind === INSTANT.kind) version = Math.max(version, 2);
    return value;
  };
  const members = JSON.stringify(fields, plain).slice(1);
  return `{"version":${version}${members === '}' ? '' : ','}${members}\n`;
}

/** Reads a file that `encodeVersioned` wrote. Whatever `decode` throws means that the file is damaged. */
export function decodeVersioned<T>(text: string, path: string, decode: (json: RecordJson) => T): T {
  try {
    const json = new RecordJson(JSON.parse(text), 'the file');
    const version = json.at('version').number();
    if (version <= FORMAT_VERSION) return decode(json);
    throw new HiveletError('unsupported', `${path} has format version ${version}, which is newer than this hivelet`, {
      hint: 'upgrade hivelet; the file has been left as it is',
    });
  } catch (error) {
    if (error instanceof HiveletError || !(error instanceof Error)) throw error;
    throw new HiveletError('data', `${path} is damaged: ${error.message}`, {
      hint: 'restore it from a copy; it has been left as it is',
    });
  }
}

export function decodeRecord(key: string, text: string, path: string): CatalogRecord {
  return decodeVersioned(text, path, (json) => {
    const record = key.startsWith(DATABASES) ? databaseFrom(json) : tableFrom(json);
    if (key !== ('kind' in record ? tableKey(record) : databaseKey(record.name))) {
      throw new Error(`it describes ${record.name}`);
    }
    return record;
  });
}

/** A parsed value whose shape is checked as it is taken apart. */
export class RecordJson {
  constructor(
    private readonly value: unknown,
    private readonly label: string,
  ) {}

  at(key: string): RecordJson {
    return new RecordJson(this.object()[key], key);
  }

  optional<T>(read: (json: RecordJson) => T): T | undefined {
    return this.value === undefined ? undefined : read(this);
  }

  text(): string {
    return typeof this.value === 'string' ? this.value : this.refuse('text');
  }

  number(): number {
    return typeof this.value === 'number' ? this.value : this.refuse('a number');
  }

  flag(): boolean {
    return typeof this.value === 'boolean' ? this.value : this.refuse('true or false');
  }

  oneOf<const T extends string>(choices: readonly T[]): T {
    return choices.find((choice) => choice === this.value) ?? this.refuse(`one of ${choices.join(', ')}`);
  }

  list<T>(read: (item: RecordJson) => T): T[] {
    return Array.isArray(this.value)
      ? this.value.map((item) => read(new RecordJson(item, this.label)))
      : this.refuse('a list');
  }

  map<T>(read: (value: RecordJson) => T): Map<string, T> {
    return new Map(Object.entries(this.object()).map(([key, value]) => [key, read(new RecordJson(value, key))]));
  }

  properties(): Properties {
    return this.map(text);
  }

  refuse(expected: string): never {
    throw new Error(`${this.label} is not ${expected}`);
  }

  private object(): Record<string, unknown> {
    const isObject = typeof this.value === 'object' && this.value !== null && !Array.isArray(this.value);
    return isObject ? (this.value as Record<string, unknown>) : this.refuse('an object');
  }
}

const text = (json: RecordJson): string => json.text();
const texts = (json: RecordJson): string[] => json.list(text);

function databaseFrom(json: RecordJson): Database {
  return {
    name: json.at('name').text(),
    comment: json.at('comment').optional(text),
    location: json.at('location').text(),
    owner: json.at('owner').text(),
    properties: json.at('properties').properties(),
    functions: json.at('functions').properties(),
  };
}

function tableFrom(json: RecordJson): TableOrView {
  const partitionColumns = json.at('partitionColumns').list(columnFrom);
  const layouts = json.at('layouts').list(layoutFrom);
  const described = {
    database: json.at('database').text(),
    name: json.at('name').text(),
    columns: json.at('columns').list(columnFrom),
    partitionColumns,
    partitions: json.at('partitions').list((partition) => {
      const values = texts(partition.at('values'));
      return {
        values: values.length === partitionColumns.length ? values : partition.refuse('as wide as its table'),
        location: partition.at('location').optional(text),
        layout: layouts[partition.at('layout').number()] ?? partition.at('layout').refuse('among the layouts'),
        ...analysisIn(partition),
      };
    }),
    properties: json.at('properties').properties(),
    owner: json.at('owner').text(),
    created: json.at('created').number(),
    ...json.at('origin').optional((origin) => ({ origin: originFrom(origin) })),
  };
  if (json.at('kind').oneOf(['table', 'view']) === 'view') {
    return { kind: 'view', ...described, ...definitionFrom(json) };
  }
  return {
    kind: 'table',
    ...described,
    ...layoutFrom(json),
    ...analysisIn(json),
    external: json.at('external').flag(),
    temporary: false,
    location: json.at('location').text(),
    skew: json.at('skew').optional((skew) => ({
      columns: texts(skew.at('columns')),
      values: skew.at('values').list(texts),
      storedAsDirectories: skew.at('storedAsDirectories').flag(),
    })),
    constraints: json.at('constraints').list((constraint) => ({
      kind: constraint.at('kind').oneOf(['primaryKey', 'unique', 'foreignKey', 'check']),
      name: constraint.at('name').text(),
      columns: texts(constraint.at('columns')),
      references: constraint
        .at('references')
        .optional((target) => ({ table: target.at('table').text(), columns: texts(target.at('columns')) })),
      check: constraint
        .at('check')
        .optional((check) => ({ text: check.at('text').text(), enabled: check.at('enabled').flag() })),
    })),
    definition: json.at('definition').optional(definitionFrom),
  };
}

function originFrom(json: RecordJson): TableOrigin {
  return {
    database: json.at('database').text(),
    name: json.at('name').text(),
    columns: texts(json.at('columns')),
    partitionColumns: texts(json.at('partitionColumns')),
    storage: json.at('storage').text(),
    location: json.at('location').optional(text),
    unreadable: json.at('unreadable').optional(text),
    droppedPartitions: json.at('droppedPartitions').list(texts),
  };
}

const analysisIn = (json: RecordJson): Pick<Table, 'analysis'> | undefined =>
  json.at('analysis').optional((analysis) => ({ analysis: analysisFrom(analysis) }));

function definitionFrom(json: RecordJson): NonNullable<Table['definition']> {
  return { text: json.at('text').text(), textDatabase: json.at('textDatabase').text() };
}

function layoutFrom(json: RecordJson): Layout {
  return {
    columns: json.at('columns').list(columnFrom),
    storage: storageFrom(json.at('storage')),
    bucketing: json.at('bucketing').optional((bucketing) => ({
      count: bucketing.at('count').number(),
      columns: texts(bucketing.at('columns')),
      sortedBy: bucketing
        .at('sortedBy')
        .list((key) => ({ column: key.at('column').text(), descending: key.at('descending').flag() })),
    })),
  };
}

function storageFrom(json: RecordJson): Storage {
  return {
    serde: json.at('serde').text(),
    serdeProperties: json.at('serdeProperties').properties(),
    inputFormat: json.at('inputFormat').text(),
    outputFormat: json.at('outputFormat').text(),
  };
}

function columnFrom(json: RecordJson): TableColumn {
  return {
    name: json.at('name').text(),
    type: typeFrom(json.at('type')),
    comment: json.at('comment').optional(text),
    notNull: json.at('notNull').optional((flag) => flag.flag()),
    default: json.at('default').optional(text),
  };
}

const SIMPLE_KINDS = [
  ...(['void', 'boolean', 'tinyint', 'smallint', 'int', 'bigint', 'float', 'double', 'string', 'binary'] as const),
  ...(['date', 'timestamp', 'timestamplocaltz', 'interval_year_month', 'interval_day_time'] as const),
];

function typeFrom(json: RecordJson): DataType {
  const kind = json.at('kind').oneOf([...SIMPLE_KINDS, 'decimal', 'char', 'varchar', 'array', 'map', 'struct']);
  switch (kind) {
    case 'decimal':
      return { kind, precision: json.at('precision').number(), scale: json.at('scale').number() };
    case 'char':
    case 'varchar':
      return { kind, length: json.at('length').number() };
    case 'array':
      return { kind, element: typeFrom(json.at('element')) };
    case 'map':
      return { kind, key: typeFrom(json.at('key')), value: typeFrom(json.at('value')) };
    case 'struct':
      return {
        kind,
        union: json.at('union').optional((flag) => flag.flag()),
        fields: json
          .at('fields')
          .list((field) => ({ name: field.at('name').text(), type: typeFrom(field.at('type')) })),
      };
    default:
      return { kind };
  }
}
