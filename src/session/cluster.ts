// How a user tells hivelet of a cluster: by its metastore's address, by Hive's settings, or by a file of those settings.
import { HiveletError } from '../errors';
import { readHiveSite } from '../metastore';

type Setting = readonly [key: string, value: string];

export interface ClusterOptions {
  /** `thrift://host:port`, or several with commas between. Its tables can be read, and writes to them stay local. */
  readonly metastore?: string;
  /** The path of a `hive-site.xml`, for the metastore's settings, `fs.defaultFS` and `fs.s3a.*`. */
  readonly hiveSite?: string;
}

/** The second is Hive 3's name for the first. */
const ADDRESS_KEYS = ['hive.metastore.uris', 'metastore.thrift.uris'];
const FOR_METASTORE = /^(hive\.)?metastore\./;
const FOR_FILES = /^fs\.(s3a\.|defaultFS$|default\.name$)/;

export const isMetastoreAddress = (key: string): boolean => ADDRESS_KEYS.includes(key);

export interface ClusterSettings {
  /** What the host opens the metastore with, if there is one. No statement can see or change these. */
  readonly metastore?: ReadonlyMap<string, string>;
  /** What sessions start with. */
  readonly session: readonly Setting[];
}

/** `metastore` wins over `settings`, and those over the file. The rest of the file, with its passwords, is left unused. */
export function clusterSettings(
  { metastore, hiveSite }: ClusterOptions,
  settings: readonly Setting[],
): ClusterSettings {
  const site = hiveSite === undefined ? [] : [...readHiveSite(hiveSite)];
  const given = [...site, ...settings].filter(([key]) => FOR_METASTORE.test(key));
  const addresses = metastore ?? given.findLast(([key]) => isMetastoreAddress(key))?.[1].trim();
  if (metastore?.trim() === '') throw new HiveletError('usage', "the metastore's address is empty");
  const session = [...site.filter(([key]) => FOR_FILES.test(key)), ...settings];
  if (!addresses) return { session };
  const address: Setting = [ADDRESS_KEYS[0], addresses];
  const others = given.filter(([key]) => !isMetastoreAddress(key));
  return { metastore: new Map([...others, address]), session: [...session, address] };
}
