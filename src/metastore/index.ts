// A Hive metastore is a Thrift server that knows a cluster's databases, tables and partitions. This folder reads one as
// a `RemoteCatalog`, and cannot change it: `./protocol` lists every call that it can make. `./catalog` asks the
// questions and `./tables` translates the answers, on the thread that plans. The socket (`./client`) is on an I/O thread.
import type { RemoteCatalog } from '../catalog';
import { IoThread } from '../storage/blocking';
import { type BlockingMetastore, MetastoreCatalog } from './catalog';
import type { service } from './service';
import { metastoreOptions } from './settings';

export { readHiveSite } from './hive-site';

/** All catalogs of a process share one thread. */
let thread: IoThread<typeof service> | undefined;
let catalogsOpened = 0;

/**
 * Checks Hive's `hive.metastore.*` settings at once, and connects when the first question is asked. `user` is the name
 * that a server without Kerberos is given.
 */
export function openMetastore(settings: ReadonlyMap<string, string>, user?: string): RemoteCatalog {
  const options = metastoreOptions(settings, user);
  const id = ++catalogsOpened;
  const call = (...request: Parameters<BlockingMetastore['call']>): unknown => {
    if (!thread || thread.hasEnded) thread = IoThread.start<typeof service>('src/metastore/service.ts');
    return thread.call('call', id, options, ...request);
  };
  const close = (): void => thread?.send('close', id);
  return new MetastoreCatalog({ call: call as BlockingMetastore['call'], close }, options);
}
