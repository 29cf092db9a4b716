import { HiveletError } from '../errors';
import { allowRestrainingOptimiser } from '../exec/threads/optimiser';
import { isLeaving, leave } from './leaving';
import { reportBug, reportError } from './messages';
import { ReaderLeft } from './output';
import { runProgram } from './program';
import { handleSignals } from './signals';

const EXIT = { done: 0, failed: 1, usage: 2, bug: 70 };

async function exitCodeFor(error: unknown): Promise<number> {
  if (error instanceof ReaderLeft) return EXIT.done;
  if (!(error instanceof HiveletError)) {
    reportBug(error);
    return EXIT.bug;
  }
  await reportError(error);
  return error.kind === 'usage' ? EXIT.usage : EXIT.failed;
}

async function fail(error: unknown): Promise<void> {
  if (!isLeaving()) await leave(await exitCodeFor(error));
}

handleSignals();
process.on('uncaughtException', fail);

allowRestrainingOptimiser();
runProgram(process.argv.slice(2)).then((succeeded) => leave(succeeded ? EXIT.done : EXIT.failed), fail);
