// A table that Spark made with `USING provider` may have a dummy column, SerDe and location in the metastore. The truth
// is in its properties, and this module restates it as the table that Hive would have stored.
import type { Properties } from '../catalog';
import { HiveletError } from '../errors';
import { LAZY_SIMPLE_SERDE, storedAsClasses } from '../formats/declared';
import { numberedTypesOf, storageOfProvider } from '../formats/providers';
import { type Objections, quotedIdentifier, sparkFields } from './columns';
import { withoutSecrets } from './properties';
import type { HiveField, HiveStorage, HiveTable } from './protocol';

const SCHEMA = 'spark.sql.sources.schema';

/** The short name of the provider of a table whose files Spark reads without Hive's SerDes. */
export function providerOf(properties?: Properties): string | undefined {
  const provider = properties?.get('spark.sql.sources.provider')?.toLowerCase();
  // It may be given as its package or its class, such as `com.databricks.spark.csv`.
  const name = provider
    ?.replace(/\.(defaultsource|\w+fileformat)$/, '')
    .split('.')
    .at(-1);
  return name === 'hive' ? undefined : name;
}

export function restateSparkTable(table: HiveTable, objections: Objections): HiveTable {
  const { parameters = new Map<string, string>(), sd = {} } = table;
  const provider = providerOf(parameters);
  // A view has no provider, and no columns either if Hive could not have stored their types.
  if (provider === undefined && sd.cols?.length) return table;
  const schema = parameters.get(SCHEMA) ?? numbered(parameters, `${SCHEMA}.part`).join('');
  const fields = schema ? sparkFields(schema, objections) : undefined;
  const keys = numbered(parameters, `${SCHEMA}.partCol`).map((key) => key.toLowerCase());
  const partitionKeys = fields && keys.length > 0 ? fieldsNamed(keys, fields) : table.partitionKeys;
  const cols = fields?.filter(({ name }) => !partitionKeys?.some((key) => key.name === name)) ?? sd.cols;
  if (provider === undefined) return { ...table, sd: { ...sd, cols } };
  const storage = providerStorage(provider, sd, objections);
  if (!schema) objections.push('Spark works out its columns from its files, and the metastore does not have them');
  const misread = numberedTypesOf(provider).find((type) => schema.toLowerCase().includes(`type":"${type}"`));
  if (misread)
    objections.push(`Spark writes a ${misread.toUpperCase()} to its files as a number, which would be misread`);
  if (keys.length > 0 && parameters.get('spark.sql.partitionProvider') !== 'catalog') {
    objections.push('the metastore does not list its partitions until Spark has run MSCK REPAIR TABLE');
  }
  return { ...table, partitionKeys, sd: { ...storage, cols } };
}

const fieldsNamed = (names: readonly string[], fields: readonly HiveField[]): HiveField[] =>
  names.flatMap((name) => fields.filter((field) => field.name === name));

/** The values of `prefix.0`, `prefix.1` and so on, in which Spark keeps a list or a long text. */
function numbered(properties: Properties, prefix: string): string[] {
  const values: string[] = [];
  for (
    let next = properties.get(`${prefix}.0`);
    next !== undefined;
    next = properties.get(`${prefix}.${values.length}`)
  ) {
    values.push(next);
  }
  return values;
}

/** It has no buckets, because Spark's are not Hive's: they use another hash. */
function providerStorage(provider: string, sd: HiveStorage, objections: Objections): HiveStorage {
  const stored = [...withoutSecrets(sd.serdeInfo?.parameters)];
  const location = stored.find(([key]) => key.toLowerCase() === 'path')?.[1] ?? sd.location;
  const options = stored.filter(([key]) => !/^(path|serialization\.format)$/i.test(key));
  try {
    const { storedAs = '', serde, properties } = storageOfProvider(provider, options);
    const classes = storedAsClasses().get(storedAs);
    const serializationLib = serde ?? classes?.serde ?? LAZY_SIMPLE_SERDE;
    return { ...classes, location, serdeInfo: { serializationLib, parameters: new Map(properties) } };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    objections.push(error.message);
    return { ...sd, location };
  }
}

/** Spark stores a view's text as it was typed, beside the database that was current and the columns that it gave. */
export function sparkViewDefinition(text: string, properties: Properties): { text: string; textDatabase?: string } {
  const textDatabase =
    numbered(properties, 'view.catalogAndNamespace.part')[1] ?? properties.get('view.default.database');
  const names = numbered(properties, 'view.query.out.col').map((name) => name.toLowerCase());
  // A `*` must not take in the columns that its table has gained since. Only plain names are the same here as in Spark.
  const hasStar = /(\bselect|\bdistinct|[,.])\s*\*/i.test(text);
  const canPick =
    names.length > 0 && new Set(names).size === names.length && names.every((name) => /^[a-z_]\w*$/.test(name));
  return {
    text: hasStar && canPick ? `SELECT ${names.map(quotedIdentifier).join(', ')} FROM (\n${text}\n) spark_view` : text,
    textDatabase: textDatabase?.toLowerCase(),
  };
}
