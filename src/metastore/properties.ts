// A metastore's properties as the rest of hivelet gets them: without secrets, and with only the counts that are known.
import type { Properties } from '../catalog';

const HIDDEN = '***';

/** The JSON SerDe's `mapping.` keys end with a column's name, which may be any word, and their values decide the rows. */
const SECRET_KEY =
  /^(?!mapping\.).*(password|passwd|pwd|secret|token|credentials?|jaas\.config|(secret|access|api|private|account)[._-]?key)$/i;
const SECRET_IN_URL = /(?<=:\/\/[^\s/:@]+:)[^\s/@]+(?=@)|(?<=[?&;](?:password|pwd)=)[^\s&;]+/gi;

/**
 * Tables over JDBC or Kafka keep passwords in their properties. Reading files never needs those, so they are dropped on
 * arrival, and cannot reach a message, a plan or a shadow's record.
 */
export function withoutSecrets(properties: Properties = new Map()): Map<string, string> {
  const shown = (key: string, value: string): string => {
    if (SECRET_KEY.test(key)) return HIDDEN;
    return /^(jdbc:)?[\w+:-]+:\/\//.test(value) ? value.replace(SECRET_IN_URL, HIDDEN) : value;
  };
  return new Map(Array.from(properties, ([key, value]) => [key, shown(key, value)]));
}

/** The properties of a table or a partition. Spark's counts win, since Spark does not keep Hive's up to date. */
export function storedProperties(stored?: Properties): Map<string, string> {
  const properties = withoutSecrets(stored);
  for (const key of ['numRows', 'totalSize']) {
    const count = properties.get(`spark.sql.statistics.${key}`) ?? properties.get(key);
    if (Number(count) >= 0) properties.set(key, String(count));
    else properties.delete(key);
  }
  // Hive leaves the count at 0 when files are loaded without being read.
  if (properties.get('numRows') === '0' && Number(properties.get('totalSize')) > 0) properties.delete('numRows');
  return properties;
}
