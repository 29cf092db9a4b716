import type { Catalog, Constraint, TableColumn, TableOrView } from '../../catalog';
import { type FunctionRegistry, functionsOf } from '../../functions/registry';
import { parseType } from '../../parser';
import { openCursor, type ResultRows } from '../../session/connection';
import type { Session } from '../../session/session';
import { type DataType, type Field, INSTANT, isComplex, isNumeric, MAX_PRECISION, typeName } from '../../types';
import type { Value } from '../../types/values';
import { Batch } from '../../vectors/batch';
import { WIRE_TYPES } from '../../wire/columns';
import type { MetadataCall, Search } from '../../wire/tcli';

/** A column that is left out is NULL. */
type Row = Readonly<Record<string, Value | undefined>>;

interface Listing {
  readonly operationType: number;
  /** As java.sql.DatabaseMetaData lays them down. A column with no `:type` is a string. */
  readonly columns: string;
  rows(catalog: Catalog, search: Search, functions: FunctionRegistry): Row[];
}

const PRECISIONS: Partial<Record<DataType['kind'], number>> = {
  tinyint: 3,
  smallint: 5,
  int: 10,
  bigint: 19,
  float: 7,
  double: 15,
  decimal: MAX_PRECISION,
};

const SIZES: typeof PRECISIONS = { ...PRECISIONS, string: 2 ** 31 - 1, binary: 2 ** 31 - 1, date: 10, timestamp: 29 };
const SCALES: typeof PRECISIONS = { tinyint: 0, smallint: 0, int: 0, bigint: 0, float: 7, double: 15, timestamp: 9 };

/** Constants of java.sql.DatabaseMetaData. */
const JDBC = { nullable: 1, unsearchable: 0, searchable: 3, noAction: 3, notDeferrable: 7, resultUnknown: 0 };

export const LISTINGS: Readonly<Record<MetadataCall, Listing>> = {
  GetTypeInfo: {
    operationType: 1,
    columns: `TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint
      CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean
      AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int
      SQL_DATETIME_SUB:int NUM_PREC_RADIX:int`,
    rows: () =>
      Object.keys(WIRE_TYPES)
        .filter((kind) => kind !== INSTANT.kind)
        .map((kind) => typeRow({ kind } as DataType)),
  },
  GetCatalogs: { operationType: 2, columns: 'TABLE_CAT', rows: () => [] },
  GetSchemas: {
    operationType: 3,
    columns: 'TABLE_SCHEM TABLE_CATALOG',
    rows: (catalog, { schemaName }) =>
      matching(catalog.databaseNames(), schemaName).map((name) => ({ TABLE_SCHEM: name, TABLE_CATALOG: '' })),
  },
  GetTables: {
    operationType: 4,
    columns: `TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
      SELF_REFERENCING_COL_NAME REF_GENERATION`,
    rows: (catalog, { schemaName, tableName, tableTypes }) =>
      findTables(catalog, schemaName, tableName)
        .filter(({ kind }) => !tableTypes?.length || tableTypes.some((type) => type.toLowerCase().endsWith(kind)))
        .map((table) => ({
          ...placeOf(table),
          TABLE_TYPE: table.kind.toUpperCase(),
          REMARKS: table.properties.get('comment'),
        })),
  },
  GetTableTypes: {
    operationType: 5,
    columns: 'TABLE_TYPE',
    rows: () => [{ TABLE_TYPE: 'TABLE' }, { TABLE_TYPE: 'VIEW' }],
  },
  GetColumns: {
    operationType: 6,
    columns: `TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:tinyint
      DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int
      CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE
      SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT`,
    rows: (catalog, { schemaName, tableName, columnName }) =>
      findTables(catalog, schemaName, tableName).flatMap((table) =>
        [...table.columns, ...table.partitionColumns].flatMap((column, index) =>
          matches(column.name, columnName) ? [{ ...placeOf(table), ...columnRow(column, index) }] : [],
        ),
      ),
  },
  GetFunctions: {
    operationType: 7,
    columns: 'FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME',
    rows: (_, { functionName }, functions) =>
      matching(functions.names(), functionName).map((name) => ({
        FUNCTION_NAME: name,
        REMARKS: '',
        FUNCTION_TYPE: JDBC.resultUnknown,
        SPECIFIC_NAME: name,
      })),
  },
  GetPrimaryKeys: {
    operationType: 8,
    columns: 'TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME',
    rows: (catalog, { schemaName, tableName }) =>
      findTables(catalog, literally(schemaName), literally(tableName)).flatMap((table) =>
        keysOf(table, 'primaryKey').flatMap(({ name, columns }) =>
          columns.map((column, index) => ({
            ...placeOf(table),
            COLUMN_NAME: column,
            KEY_SEQ: index + 1,
            PK_NAME: name,
          })),
        ),
      ),
  },
  GetCrossReference: {
    operationType: 8,
    columns: `PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
      KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int`,
    rows: (catalog, search) =>
      findTables(catalog, literally(search.foreignSchemaName), literally(search.foreignTableName)).flatMap((table) =>
        keysOf(table, 'foreignKey').flatMap((key) => referenceRows(table, key, search)),
      ),
  },
};

export async function listMetadata(
  call: MetadataCall,
  { catalog, host }: Session,
  search: Search,
): Promise<ResultRows> {
  catalog.beginStatement();
  const listing = LISTINGS[call];
  const fields = listing.columns.split(/\s+/).map((column): Field => {
    const [name, type = 'string'] = column.split(':');
    return { name, type: parseType(type) };
  });
  const rows = listing
    .rows(catalog, search, functionsOf(host))
    .map((row) => fields.map(({ name }) => row[name] ?? null));
  const types = fields.map(({ type }) => type);
  return { kind: 'rows', fields, ordered: true, cursor: await openCursor([Batch.fromRows(types, rows)].values()) };
}

type Pattern = string | null | undefined;

/**
 * JDBC's wildcards are `%` and `_`. Hive makes a regular expression of the pattern, so clients also send `*`, `.*`, `.`
 * and `|`. A backslash makes the next character plain.
 */
function matches(name: string, pattern: Pattern): boolean {
  if (!pattern) return true;
  const characters = [...name.toLowerCase()];
  // These are the places in the name that the pattern can have reached. Following all at once needs no backtracking.
  let places = [0];
  for (const [token] of pattern.toLowerCase().matchAll(/\.\*|\\?./gsu)) {
    const [first = characters.length + 1] = places;
    if (token === '|') {
      if (places.includes(characters.length)) return true;
      places = [0];
    } else if (['%', '*', '.*'].includes(token)) {
      places = Array.from({ length: characters.length + 1 - first }, (_, index) => first + index);
    } else {
      places = places.flatMap((place) =>
        place < characters.length && fits(characters[place], token) ? place + 1 : [],
      );
    }
  }
  return places.includes(characters.length);
}

const fits = (character: string, token: string): boolean => token === '_' || token === '.' || token.endsWith(character);
const matching = (names: readonly string[], pattern: Pattern): string[] =>
  names.filter((name) => matches(name, pattern));
const literally = (name: Pattern): Pattern => name?.replace(/[\\%_*.|]/g, '\\$&');

function findTables(catalog: Catalog, databases: Pattern, names: Pattern): TableOrView[] {
  return matching(catalog.databaseNames(), databases).flatMap((database) =>
    matching(catalog.tableNames(database), names).flatMap((name) => catalog.find({ database, name }) ?? []),
  );
}

function placeOf({ database, name }: TableOrView): Row {
  return { TABLE_CAT: '', TABLE_SCHEM: database, TABLE_NAME: name };
}

function typeRow(type: DataType): Row {
  return {
    TYPE_NAME: type.kind.toUpperCase(),
    DATA_TYPE: WIRE_TYPES[type.kind].jdbc,
    PRECISION: PRECISIONS[type.kind],
    NULLABLE: JDBC.nullable,
    CASE_SENSITIVE: type.kind === 'string',
    SEARCHABLE: isComplex(type) ? JDBC.unsearchable : JDBC.searchable,
    UNSIGNED_ATTRIBUTE: !isNumeric(type),
    FIXED_PREC_SCALE: false,
    AUTO_INCREMENT: false,
    MINIMUM_SCALE: 0,
    MAXIMUM_SCALE: type.kind === 'decimal' ? MAX_PRECISION : 0,
    NUM_PREC_RADIX: isNumeric(type) ? 10 : null,
  };
}

function columnRow({ name, type, comment, notNull, default: initial }: TableColumn, index: number): Row {
  const size = 'length' in type ? type.length : SIZES[type.kind];
  return {
    COLUMN_NAME: name,
    DATA_TYPE: WIRE_TYPES[type.kind].jdbc,
    TYPE_NAME: isComplex(type) ? typeName(type) : typeName(type).toUpperCase(),
    COLUMN_SIZE: type.kind === 'decimal' ? type.precision : size,
    DECIMAL_DIGITS: type.kind === 'decimal' ? type.scale : SCALES[type.kind],
    NUM_PREC_RADIX: isNumeric(type) ? 10 : null,
    NULLABLE: notNull ? 0 : JDBC.nullable,
    REMARKS: comment,
    COLUMN_DEF: initial,
    ORDINAL_POSITION: index + 1,
    IS_NULLABLE: notNull ? 'NO' : 'YES',
    IS_AUTO_INCREMENT: 'NO',
  };
}

function keysOf(table: TableOrView, kind: Constraint['kind']): Constraint[] {
  return table.kind === 'table' ? table.constraints.filter((constraint) => constraint.kind === kind) : [];
}

function referenceRows(table: TableOrView, { name, columns, references }: Constraint, search: Search): Row[] {
  if (!references) return [];
  const [parent, database = table.database] = references.table.split('.').reverse();
  if (!matches(database, literally(search.parentSchemaName))) return [];
  if (!matches(parent, literally(search.parentTableName))) return [];
  return columns.map((column, index) => ({
    PKTABLE_SCHEM: database,
    PKTABLE_NAME: parent,
    PKCOLUMN_NAME: references.columns[index],
    FKTABLE_SCHEM: table.database,
    FKTABLE_NAME: table.name,
    FKCOLUMN_NAME: column,
    KEY_SEQ: index + 1,
    UPDATE_RULE: JDBC.noAction,
    DELETE_RULE: JDBC.noAction,
    FK_NAME: name,
    DEFERRABILITY: JDBC.notDeferrable,
  }));
}
