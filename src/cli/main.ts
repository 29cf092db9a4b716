import { HiveletError } from '../core/errors';
import { reportBug, reportError } from './messages';
import { ReaderLeft } from './output';
import { runProgram } from './program';

const EXIT = { done: 0, failed: 1, usage: 2, bug: 70, interrupted: 130, terminated: 143 };

async function exitCodeFor(error: unknown): Promise<number> {
  if (error instanceof ReaderLeft) return EXIT.done;
  if (!(error instanceof HiveletError)) {
    reportBug(error);
    return EXIT.bug;
  }
  await reportError(error);
  return error.kind === 'usage' ? EXIT.usage : EXIT.failed;
}

async function fail(error: unknown): Promise<never> {
  process.exit(await exitCodeFor(error));
}

// Whatever owns scratch files removes them on `exit`. Leaving by `process.exit` also spares us the wait for worker
// threads, and for a pipe that never ends.
process.on('SIGINT', () => process.exit(EXIT.interrupted));
process.on('SIGTERM', () => process.exit(EXIT.terminated));
process.on('uncaughtException', fail);

runProgram(process.argv.slice(2)).then((succeeded) => process.exit(succeeded ? EXIT.done : EXIT.failed), fail);
