// `ulimit -v` limits the addresses that a process may set aside, whether or not it touches them. V8 aborts, or retries
// for minutes, when it is refused, so the heap and the workers are fitted to the limit beforehand.
import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { HiveletError } from '../errors';

const [MIB, GIB] = [2 ** 20, 2 ** 30];

/** With this flag WebAssembly checks each address itself. `bin/hivelet` sets it under a low limit. */
const CHECKED_ADDRESSES = '--disable-wasm-trap-handler';

/** Without the flag, V8 surrounds a memory of any size with unusable pages, up to this much in all. */
const GUARDED_BYTES = 10 * GIB;

const MIN_HEAP_BYTES = 64 * MIB;

/** What a thread is expected to need for its code, its stack and its JavaScript objects. */
const THREAD_BYTES = 256 * MIB;

export interface AddressPlan {
  readonly heapBytes: number;
  readonly maxThreads: number;
}

export function planAddressSpace(): AddressPlan {
  // All that WebAssembly can address. Linux refuses to map more than the machine has, even if it is never touched.
  const wanted = Math.min(4 * GIB, 0.9 * totalmem());
  const limit = figureIn('limits', /^Max address space +(\d+)/m);
  if (limit === undefined) return { heapBytes: wanted, maxThreads: Number.POSITIVE_INFINITY };

  const used = 1024 * (figureIn('status', /^VmSize:\s+(\d+)/m) ?? 0);
  const isGuarded = ![...process.execArgv, process.env.NODE_OPTIONS].join(' ').includes(CHECKED_ADDRESSES);
  const needed = used + THREAD_BYTES + (isGuarded ? GUARDED_BYTES : MIN_HEAP_BYTES);
  if (limit < needed) {
    const [has, needs] = [limit, needed].map((bytes) => Math.ceil(bytes / MIB));
    const otherwise = isGuarded ? `, or start Node 20.15 or later with ${CHECKED_ADDRESSES}` : '';
    throw new HiveletError(
      'limit',
      `hivelet needs ${needs} MiB of address space, and \`ulimit -v\` allows ${has} MiB`,
      {
        hint: `raise the limit${otherwise}`,
      },
    );
  }
  const heapBytes = isGuarded ? wanted : Math.min(wanted, Math.max(MIN_HEAP_BYTES, (limit - used - THREAD_BYTES) / 2));
  const left = limit - used - (isGuarded ? GUARDED_BYTES : heapBytes);
  // Where Node has its usual allocator, each thread sets aside as much again for that.
  return {
    heapBytes,
    maxThreads: Math.max(1, Math.floor(left / THREAD_BYTES / (process.env.MALLOC_ARENA_MAX ? 1 : 2))),
  };
}

/** Only Linux has /proc. */
function figureIn(file: string, pattern: RegExp): number | undefined {
  try {
    const digits = pattern.exec(readFileSync(`/proc/self/${file}`, 'utf8'))?.[1];
    return digits === undefined ? undefined : Number(digits);
  } catch {
    return undefined;
  }
}
