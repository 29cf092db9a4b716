// Whatever owns scratch files removes them on `exit`. Leaving by `process.exit` also spares us the wait for worker
// threads, and for a pipe that never ends.
import { expectCleanup } from '../errors/interruption';

/** A Hive server may sit on a call for five seconds. */
const PATIENCE_MS = 15_000;

let farewell: (() => Promise<void>) | undefined;
let leaving = false;

/** For what an `exit` handler cannot do, such as telling a server to stop. */
export function beforeLeaving(work: () => Promise<void>): void {
  expectCleanup();
  farewell = work;
}

export const isLeaving = (): boolean => leaving;

export async function leave(code: number): Promise<void> {
  if (leaving) return;
  leaving = true;
  if (farewell) {
    setTimeout(() => process.exit(code), PATIENCE_MS);
    await farewell();
  }
  process.exit(code);
}

/** A second signal does not wait. */
export function interrupt(code: number): void {
  if (leaving) process.exit(code);
  void leave(code);
}
