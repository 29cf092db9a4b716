import type { Layout, TablePartition } from './model';
import { type CatalogRecord, encodeVersioned, leastVersionOf } from './records';

/** Neighbouring partitions and their JSON, with a comma before each. */
interface Chunk {
  readonly partitions: readonly TablePartition[];
  readonly bytes: Buffer;
}

const CHUNK_PARTITIONS = 128;

/** Encodes the successive versions of one record. The partitions that a version leaves alone are not encoded again. */
export class RecordEncoder {
  private chunks: readonly Chunk[] = [];
  /** Most partitions share one layout, which is written once and named by its index. */
  private readonly layouts: Layout[] = [];
  private readonly indexByText = new Map<string, number>();

  /** `revision` makes each version of a file differ from the last, which is how a reader notices a commit. */
  encode(record: CatalogRecord, revision: string): Buffer {
    if (!('kind' in record)) return Buffer.from(encodeVersioned({ revision, ...record }));
    this.chunks = this.chunksOf(record.partitions);
    const head = encodeVersioned(
      { revision, ...record, partitions: undefined, layouts: this.layouts },
      leastVersionOf(record),
    );
    return Buffer.concat([
      Buffer.from(head.replace(/\}\n$/, ',"partitions":[')),
      ...this.chunks.map(({ bytes }, index) => (index === 0 ? bytes.subarray(1) : bytes)),
      Buffer.from(']}\n'),
    ]);
  }

  private chunksOf(partitions: readonly TablePartition[]): Chunk[] {
    const { chunks } = this;
    // The chunks before `first` and from `last` on are kept. Between them lie the partitions from `start` to `end`.
    let [first, last, start, end] = [0, chunks.length, 0, partitions.length];
    const lengthOf = (chunk: number): number => chunks[chunk].partitions.length;
    while (first < last && liesAt(chunks[first], partitions, start)) start += lengthOf(first++);
    while (last > first && liesAt(chunks[last - 1], partitions, end - lengthOf(last - 1))) end -= lengthOf(--last);
    // Short neighbours are taken in, or each added partition would stay a chunk of its own.
    if (first > 0 && lengthOf(first - 1) < CHUNK_PARTITIONS) start -= lengthOf(--first);
    if (last < chunks.length && lengthOf(last) < CHUNK_PARTITIONS) end += lengthOf(last++);
    if (start === 0 && end === partitions.length) {
      this.layouts.length = 0;
      this.indexByText.clear();
    }
    const fresh: Chunk[] = [];
    const indexes = new Map<Layout, number>();
    for (; start < end; start += CHUNK_PARTITIONS) {
      fresh.push(this.chunkOf(partitions.slice(start, Math.min(end, start + CHUNK_PARTITIONS)), indexes));
    }
    return [...chunks.slice(0, first), ...fresh, ...chunks.slice(last)];
  }

  private chunkOf(partitions: readonly TablePartition[], indexes: Map<Layout, number>): Chunk {
    const plain = partitions.map(({ values, location, layout, analysis }) => {
      if (!indexes.has(layout)) indexes.set(layout, this.indexOf(layout));
      return { values, location, layout: indexes.get(layout), analysis };
    });
    return { partitions, bytes: Buffer.from(`,${JSON.stringify(plain).slice(1, -1)}`) };
  }

  private indexOf(layout: Layout): number {
    const text = encodeVersioned(layout);
    const index = this.indexByText.get(text) ?? this.layouts.push(layout) - 1;
    this.indexByText.set(text, index);
    return index;
  }
}

function liesAt({ partitions: held }: Chunk, partitions: readonly TablePartition[], start: number): boolean {
  for (let i = 0; i < held.length; i++) if (held[i] !== partitions[start + i]) return false;
  return true;
}
