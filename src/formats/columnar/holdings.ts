import { type Allocator, type Memory, PageAllocator } from '../../memory';
import { heapBuffer } from '../../memory/kernel';

/** Arrays in the heap that are freed together, such as those of one page. Unlike an arena, it takes no more than it is asked for. */
export class Holdings extends PageAllocator {
  /** The bytes that it holds. */
  size = 0;
  private readonly held = new Map<number, Uint8Array>();

  constructor(private readonly backing: Allocator) {
    super(heapBuffer);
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
    this.size = 0;
  }

  protected claim(bytes: number): number {
    const memory = this.backing.bytes(bytes);
    this.held.set(memory.byteOffset, memory);
    this.size += bytes;
    return memory.byteOffset;
  }
}
