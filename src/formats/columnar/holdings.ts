import { type Allocator, Arena, type Memory, PageAllocator } from '../../memory';
import { heapBuffer } from '../../memory/kernel';

/** Arrays under this size share pages, which saves taking the heap's lock for each. */
const SMALL_BYTES = 2048;

/** Arrays in the heap that are freed together, such as those of one page. Unlike in an arena, a large one wastes no room. */
export class Holdings extends PageAllocator {
  /** The bytes that it holds. */
  size = 0;
  private readonly held = new Map<number, Uint8Array>();
  private readonly small: Arena;

  constructor(private readonly backing: Allocator) {
    super(heapBuffer);
    this.small = new Arena(backing);
  }

  free({ byteOffset }: Memory): void {
    const memory = this.held.get(byteOffset);
    if (!memory) return;
    this.backing.free(memory);
    this.held.delete(byteOffset);
    this.size -= memory.length;
  }

  release(): void {
    for (const memory of this.held.values()) this.backing.free(memory);
    this.held.clear();
    this.small.release();
    this.size = 0;
  }

  protected claim(bytes: number): number {
    this.size += bytes;
    if (bytes < SMALL_BYTES) return this.small.bytes(bytes).byteOffset;
    const memory = this.backing.bytes(bytes);
    this.held.set(memory.byteOffset, memory);
    return memory.byteOffset;
  }
}
