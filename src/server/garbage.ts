// Pages pass through the server in buffers that are used once. V8 frees those only when it collects
// garbage, which it puts off until some 60 MB have piled up, and the process keeps that memory afterwards.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const COLLECT_AFTER_BYTES = 2 * 2 ** 20;

let collect: ((options: { readonly type: 'minor' }) => void) | undefined;
let uncollectedBytes = 0;

/** Counts a page that has passed, and collects the young generation after every few, which is quick. */
export function noteGarbage(bytes: number): void {
  uncollectedBytes += bytes;
  if (uncollectedBytes < COLLECT_AFTER_BYTES) return;
  uncollectedBytes = 0;
  collect ??= garbageCollector();
  collect({ type: 'minor' });
}

function garbageCollector(): NonNullable<typeof collect> {
  setFlagsFromString('--expose-gc');
  const collector = runInNewContext('gc');
  // While a flag differs from the build's, V8 refuses the bytecode that the build saved.
  setFlagsFromString('--no-expose-gc');
  return collector;
}
