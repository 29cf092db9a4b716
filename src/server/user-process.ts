// The main module of a process that serves one operating-system user.
import { HiveletError } from '../errors';
import { WireError } from '../wire/thrift';
import { failureOf } from './failures';
import { Handler } from './handler';
import type { Account, Order, Report } from './impersonation';

/** Node's types leave this one out. */
type Posix = Required<NodeJS.Process> & { initgroups(user: string, extraGroup: number): void };

let handler: Handler | undefined;

/** For good: real, effective and saved ids all change. `fork` could set the ids, but not the user's other groups. */
function become({ name, uid, gid }: Account): void {
  const posix = process as Posix;
  if (posix.getuid() === uid) return;
  posix.initgroups(name, gid);
  posix.setgid(gid);
  posix.setuid(uid);
}

async function obey(order: Order): Promise<Buffer | undefined> {
  if (order.kind === 'call') return handler?.call(order.message, order.caller);
  if (order.kind === 'drop') return void handler?.drop(order.caller);
  become(order.account);
  handler = await Handler.open(order.options, () => report({}));
  return undefined;
}

function report(news: Omit<Report, 'sessions'>): void {
  if (process.connected) process.send?.({ ...news, sessions: handler?.sessionCount ?? 0 });
}

function describe(error: unknown): Report['failure'] {
  if (error instanceof WireError) return { message: error.message };
  return { kind: error instanceof HiveletError ? error.kind : 'io', message: failureOf(error).errorMessage };
}

process.on('message', ({ id, ...order }: Order & { id: number }) =>
  obey(order).then(
    (reply) => report({ id, reply }),
    (error) => report({ id, failure: describe(error) }),
  ),
);
for (const event of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(event, () => process.exit());
