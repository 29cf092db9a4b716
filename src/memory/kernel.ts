import { readFileSync } from 'node:fs';
import type { instantiate } from '#kernel';
import { packagePath } from '../assets';
import { HiveletError } from '../errors';
import { planAddressSpace } from './address-space';
import { CHECKS_MEMORY, poison } from './checks';
import { createPageTable, PageHeap, type PageTable } from './page-heap';

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => SharedRuntime['memory'];
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

/** What the main thread makes once, and hands to each worker. */
export interface SharedRuntime {
  readonly memory: { readonly buffer: SharedArrayBuffer };
  readonly module: object;
  readonly pages: PageTable;
  /** How many threads the address space has room for. */
  readonly maxThreads: number;
}

const WASM_PAGE_BYTES = 65_536;

function createRuntime(): SharedRuntime {
  const module = new WebAssembly.Module(readFileSync(packagePath('dist/kernel.wasm')));
  const { heapBytes, maxThreads } = planAddressSpace();
  const size = Math.floor(heapBytes / WASM_PAGE_BYTES);
  try {
    const memory = new WebAssembly.Memory({ initial: size, maximum: size, shared: true });
    // The kernel keeps its tables in the first page, and may read a little past the end of any array.
    return { memory, module, maxThreads, pages: createPageTable(WASM_PAGE_BYTES, (size - 1) * WASM_PAGE_BYTES) };
  } catch {
    throw new HiveletError('limit', 'the system refuses to set aside address space', { hint: 'raise `ulimit -v`' });
  }
}

export interface Thread {
  /** The number of this thread, which is 0 for the main one. */
  readonly id: number;
  readonly runtime: SharedRuntime;
}

/** `bin/worker.js` sets it. */
declare const hiveletThread: Thread | undefined;

const worker = typeof hiveletThread === 'undefined' ? undefined : hiveletThread;
let runtime = worker?.runtime;

export const thread: Pick<Thread, 'id'> = { id: worker?.id ?? 0 };

/**
 * The one stretch of memory that the kernel and all threads share. A page costs nothing until it is touched.
 * It is set once the heap is open, so read it inside a function, never while a module loads.
 */
export let heapBuffer = runtime?.memory.buffer as SharedArrayBuffer;

/** The first engine of a process makes the heap, and the others share it. Importing a module makes none. */
export function openHeap(): SharedRuntime {
  runtime ??= createRuntime();
  heapBuffer = runtime.memory.buffer;
  return runtime;
}

/** A stand-in that opens the heap on first use, and from then on inherits from the real object at no cost per call. */
function onceOpen<T extends object>(create: (runtime: SharedRuntime) => T): T {
  const get = (_: object, key: PropertyKey): unknown => Object.setPrototypeOf(standIn, create(openHeap()))[key];
  const standIn: T = Object.create(new Proxy({}, { get }));
  return standIn;
}

export const heap = onceOpen(
  ({ pages, memory }) => new PageHeap(pages, CHECKS_MEMORY ? poison.bind(null, memory.buffer) : undefined),
);

/** The build declares the functions of `../kernel`. One that is said to give a boolean gives 0 or 1. */
type Kernel = Awaited<ReturnType<typeof instantiate>>;

/** The hot loops. They work on addresses in the heap, which `./addresses` gives. */
export const kernel = onceOpen(({ module, memory }) => {
  const exports = new WebAssembly.Instance(module, { env: { memory } }).exports as Kernel;
  // Each thread writes the same values, so none need wait for another.
  exports.fillTables();
  exports.fillSnappyTags();
  return exports;
});
