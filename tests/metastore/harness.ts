import { onTestFinished } from 'vitest';
import { openMetastore } from '../../src/metastore';

/** A catalog of the metastore at these addresses. The settings are named without their `hive.metastore.`. */
export function catalogAt(uris: string, settings: Record<string, string> = {}) {
  const all = Object.entries({ uris, 'client.connect.retry.delay': '1ms', ...settings });
  const catalog = openMetastore(new Map(all.map(([name, value]) => [`hive.metastore.${name}`, value])), 'ann');
  onTestFinished(() => catalog.close());
  return catalog;
}

export function tableName(name: string) {
  const [database, table] = name.split('.');
  return { database, name: table };
}

export function failureOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return { kind: error.kind, message: error.message, hint: error.details?.hint };
  }
  throw new Error('it did not fail');
}
