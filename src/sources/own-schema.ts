// Some tables take their columns from a schema that a property holds or points to, whatever their DDL listed.
import type { Layout, Table } from '../catalog';
import { HiveletError } from '../errors';
import { serdeTraits } from '../formats/declared';
import type { SchemaSource } from '../formats/format';
import { readRangeAtOnce } from '../storage';
import { MountedFileSystem } from '../storage/mounted';
import type { Paths } from '../storage/paths';

const MAX_SCHEMA_BYTES = 16 * 2 ** 20;

/** The SerDe's properties and the table's. Where both have one, the table's wins. */
export function propertiesOf(table: Table, layout: Layout = table): Map<string, string> {
  const properties = new Map([...layout.storage.serdeProperties, ...table.properties]);
  if (layout === table || !schemaSourceOf(table)) return properties;
  // A partition keeps the schema that it was made with, but is read by the one that its table has now.
  const current = propertiesOf(table);
  for (const key of serdeTraits(table.storage.serde).ownSchema?.properties ?? []) {
    const value = current.get(key);
    if (value === undefined) properties.delete(key);
    else properties.set(key, value);
  }
  return properties;
}

export function schemaSourceOf(table: Table): SchemaSource | undefined {
  return serdeTraits(table.storage.serde).ownSchema?.sourceOf(propertiesOf(table));
}

export function readSchema(url: string, paths: Paths): string {
  const path = paths.resolveForReading(paths.qualify(url));
  const status = new MountedFileSystem(paths).holderOf(path).stat(path);
  if (status?.kind !== 'file' || status.size > MAX_SCHEMA_BYTES) {
    throw new HiveletError('io', `the table's schema, ${url}, ${status ? 'is no small file' : 'does not exist'}`);
  }
  return new TextDecoder().decode(readRangeAtOnce({ ...status, path, name: url }, 0, status.size));
}

/** A table that has columns keeps them while its schema is out of reach. Reading or writing it then says why. */
export function withSchemaColumns(table: Table, paths: Paths): Table {
  const source = schemaSourceOf(table);
  const { ownSchema } = serdeTraits(table.storage.serde);
  if (!source || !ownSchema) return table;
  try {
    return { ...table, columns: ownSchema.columnsOf('text' in source ? source.text : readSchema(source.url, paths)) };
  } catch (error) {
    const isOutOfReach = error instanceof HiveletError && (error.kind === 'io' || error.kind === 'permission');
    if (isOutOfReach && table.columns.length > 0) return table;
    throw error;
  }
}

/** A schema in a file may have changed since the table was stored. One that is now wrong must not stop a DROP TABLE. */
export function withCurrentColumns(table: Table, paths: Paths): Table {
  const source = schemaSourceOf(table);
  try {
    return source && 'url' in source ? withSchemaColumns(table, paths) : table;
  } catch (error) {
    if (error instanceof HiveletError) return table;
    throw error;
  }
}
