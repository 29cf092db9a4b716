import { type Allocator, PageAllocator } from '../../memory';
import { heapBuffer } from '../../memory/kernel';

/** Arrays in the heap that are freed together, such as those of one page. Unlike an arena, it takes no more than it is asked for. */
export class Holdings extends PageAllocator {
  private readonly held: Uint8Array[] = [];

  constructor(private readonly backing: Allocator) {
    super(heapBuffer);
  }

  free(): void {}

  release(): void {
    for (const memory of this.held.splice(0)) this.backing.free(memory);
  }

  protected claim(bytes: number): number {
    const memory = this.backing.bytes(bytes);
    this.held.push(memory);
    return memory.byteOffset;
  }
}
