import type { Allocator } from '../../../memory';
import { ensureCapacity, outputAddress, zeroed } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import { STRING } from '../../../types';
import { TextVector } from '../../../vectors';
import { rowsFlagged } from '../../../vectors/batch';
import { setFlags } from '../../../vectors/kernels';

/** Texts are looked up this many at a time, since room is made first for all of them to be new. */
const STEP = 1024;

/** The distinct texts of one column of a stripe, numbered in the order in which they came. */
export class Dictionary {
  size = 0;
  private bytes: Buffer = this.memory.bytes(SLACK);
  private offsets: Int32Array = zeroed(this.memory.int32s(1));
  /** Pairs of a hash and an entry. At most half are in use. */
  private slots: Int32Array = zeroed(this.memory.int32s(2));

  constructor(private readonly memory: Allocator) {}

  /** Writes the code of each text. */
  intern(vector: TextVector, codes: Int32Array, arena: Allocator): void {
    const hashes = zeroed(arena.int32s(vector.length));
    kernel.hashText(...vector.addresses(), vector.length, outputAddress(hashes));
    for (let start = 0; start < vector.length; start += STEP) {
      const texts = vector.slice(start, start + STEP);
      this.reserve(texts);
      this.size = kernel.orcIntern(
        ...texts.addresses(),
        texts.length,
        outputAddress(hashes) + 4 * start,
        outputAddress(this.slots),
        this.slots.length / 2,
        outputAddress(this.bytes),
        outputAddress(this.offsets),
        this.size,
        outputAddress(codes) + 4 * start,
      );
    }
  }

  entries(): TextVector {
    return TextVector.packed(STRING, this.bytes, this.offsets.subarray(0, this.size + 1), null);
  }

  /** The entries that have these codes, each once. */
  inUse(codes: Int32Array, arena: Allocator): TextVector {
    const flags = zeroed(arena.bytes(this.size));
    setFlags(flags, codes);
    return this.entries().gather(rowsFlagged(flags, 1, arena), arena);
  }

  /** The entries in the order of their bytes, and for each code its place among them. */
  sorted(arena: Allocator): { readonly entries: TextVector; readonly ranks: Int32Array } {
    const [order, ranks] = [arena.int32s(this.size), arena.int32s(this.size)];
    const [bytes, offsets] = [outputAddress(this.bytes), outputAddress(this.offsets)];
    kernel.orcSortEntries(bytes, offsets, this.size, outputAddress(order), outputAddress(ranks));
    return { entries: this.entries().gather(order, arena), ranks };
  }

  free(): void {
    for (const array of [this.bytes, this.offsets, this.slots]) this.memory.free(array);
  }

  private reserve(texts: TextVector): void {
    const { memory, size, slots } = this;
    this.bytes = ensureCapacity(this.bytes, this.offsets[size] + texts.byteCount() + SLACK, memory);
    this.offsets = ensureCapacity(this.offsets, size + texts.length + 1, memory);
    const slotCount = 2 ** Math.ceil(Math.log2(2 * (size + texts.length)));
    if (2 * slotCount <= slots.length) return;
    this.slots = zeroed(memory.int32s(2 * slotCount));
    kernel.orcRehash(outputAddress(slots), slots.length / 2, outputAddress(this.slots), slotCount);
    memory.free(slots);
  }
}
