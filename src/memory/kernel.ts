import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import type { instantiate } from '#kernel';
import { packagePath } from '../assets';
import { HiveletError } from '../errors';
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
}

const WASM_PAGE_BYTES = 65_536;

/** All that WebAssembly can address. Linux refuses to map more than the machine has, even if it is never touched. */
const HEAP_BYTES = Math.min(2 ** 32, 0.9 * totalmem());

function createRuntime(): SharedRuntime {
  const module = new WebAssembly.Module(readFileSync(packagePath('dist/kernel.wasm')));
  const size = Math.floor(HEAP_BYTES / WASM_PAGE_BYTES);
  try {
    const memory = new WebAssembly.Memory({ initial: size, maximum: size, shared: true });
    // The kernel keeps its tables in the first page, and may read a little past the end of any array.
    return { memory, module, pages: createPageTable(WASM_PAGE_BYTES, (size - 1) * WASM_PAGE_BYTES) };
  } catch {
    throw new HiveletError('limit', 'the system refuses to set aside address space', { hint: 'raise `ulimit -v`' });
  }
}

export interface Thread {
  /** The main thread's is 0. */
  readonly id: number;
  readonly runtime: SharedRuntime;
}

/** `bin/worker.js` sets it. */
declare const hiveletThread: Thread | undefined;

export const thread: Thread =
  typeof hiveletThread === 'undefined' ? { id: 0, runtime: createRuntime() } : hiveletThread;
const { runtime } = thread;

/** The one stretch of memory that the kernel and all threads share. A page costs nothing until it is touched. */
export const heapBuffer = runtime.memory.buffer;
export const heap = new PageHeap(runtime.pages);

/** The build declares the functions of `../kernel`. One that is said to give a boolean gives 0 or 1. */
type Kernel = Awaited<ReturnType<typeof instantiate>>;

/** The hot loops. They work on addresses in the heap, which `./addresses` gives. */
export const kernel = new WebAssembly.Instance(runtime.module, { env: { memory: runtime.memory } }).exports as Kernel;
