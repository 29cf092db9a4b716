// What the I/O thread does for the metastore (see `../storage/blocking`). It keeps one client for each open catalog.
import { MetastoreClient } from './client';
import type { CallName, CallOutcome } from './protocol';
import type { MetastoreOptions } from './settings';

const idle = new Map<number, MetastoreClient>();
const busy = new Map<number, MetastoreClient>();

function close(catalog: number): void {
  for (const clients of [idle, busy]) {
    clients.get(catalog)?.close();
    clients.delete(catalog);
  }
}

async function call(
  catalog: number,
  options: MetastoreOptions,
  name: CallName,
  parameters: object,
): Promise<CallOutcome<unknown>> {
  // A caller waits for each answer, so a call that is still going was cancelled, and must not hold up this one.
  if (busy.has(catalog)) close(catalog);
  const client = idle.get(catalog) ?? new MetastoreClient(options);
  idle.delete(catalog);
  busy.set(catalog, client);
  try {
    return await client.call(name, parameters);
  } finally {
    if (busy.get(catalog) === client) {
      busy.delete(catalog);
      idle.set(catalog, client);
    }
  }
}

export const service = { call, close };
