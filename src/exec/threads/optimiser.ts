// The hot loops are WebAssembly. The JavaScript between them runs once a batch, which is often enough
// for V8 to optimise it, at a cost in compiling, on every thread, far above the gain. These flags leave it alone.
// They also keep the collection of young objects on its own thread, since the other cores are busy.
const COMMON = '--no-parallel-scavenge --max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling';

/** The flags for each major version of Node. V8 renames flags and complains of unknown ones, so others get none. */
const FLAGS: Record<number, string | undefined> = {
  20: `--interrupt-budget=2000000 ${COMMON}`,
  22: `--invocation-count-for-turbofan=48000 ${COMMON}`,
  24: `--invocation-count-for-turbofan=48000 ${COMMON}`,
};

let isAllowed = false;

/** V8's flags hold for the whole process, so only a program that owns the process may allow this. */
export function allowRestrainingOptimiser(): void {
  isAllowed = true;
}

/** Once a flag has changed Node compiles its own modules afresh, so call this only once every thread has started. */
export function restrainOptimiser(): void {
  const flags = FLAGS[Number.parseInt(process.versions.node, 10)];
  if (!isAllowed || !flags) return;
  isAllowed = false;
  const v8: typeof import('node:v8') = require('node:v8');
  v8.setFlagsFromString(flags);
}
