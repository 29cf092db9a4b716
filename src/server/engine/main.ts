// The main module of an engine process. It answers the server's calls, and ends when it loses the pipe to the server.
import { explainSystemError, HiveletError } from '../../errors';
import { allowRestrainingOptimiser } from '../../exec/threads/optimiser';
import type { Account, EngineCall, EngineRequest, FromEngine, SentError, ToEngine } from './messages';
import { StatementRunner } from './runner';

/** Node's types leave `initgroups` out. */
type Posix = Required<NodeJS.Process> & { initgroups(user: string, extraGroup: number): void };

/** The heap never shrinks, so the server replaces an engine that has taken this much more than it started with. */
const GROWTH_BYTES = 32 * 2 ** 20;

let runner: StatementRunner | undefined;
let bytesAtBoot = 0;

/** For good: real, effective and saved ids all change. `fork` could set the ids, but not the user's other groups. */
function become({ name, uid, gid }: Account): void {
  const posix = process as Posix;
  if (posix.getuid() === uid) return;
  posix.initgroups(name, gid);
  posix.setgid(gid);
  posix.setuid(uid);
}

async function boot({ account, ...settings }: EngineRequest<'boot'>): Promise<undefined> {
  if (account) become(account);
  runner = await StatementRunner.open(settings, send);
  bytesAtBoot = process.memoryUsage.rss();
}

async function answer(name: EngineCall, request: never): Promise<void> {
  const hasGrown = (): boolean => process.memoryUsage.rss() > bytesAtBoot + GROWTH_BYTES;
  try {
    const reply = await (name === 'boot' ? boot(request) : runner?.[name](request));
    send({ kind: 'reply', reply, hasGrown: hasGrown() });
  } catch (error) {
    send({ kind: 'failure', error: sendable(error), hasGrown: hasGrown() });
  }
}

function sendable(thrown: unknown): SentError {
  const error = explainSystemError(thrown, 'run the statement');
  if (error instanceof HiveletError) return { kind: error.kind, message: error.message, details: error.details };
  return { stack: (error instanceof Error && error.stack) || String(error) };
}

function send(message: FromEngine): void {
  // Sending fails only if the server has gone, and then `disconnect` follows.
  process.send?.(message, undefined, undefined, () => undefined);
}

allowRestrainingOptimiser();
process.on('message', (message: ToEngine) => {
  if (message.kind === 'cancel') runner?.cancel();
  else void answer(message.name, message.request as never);
});
process.on('disconnect', () => process.exit());
