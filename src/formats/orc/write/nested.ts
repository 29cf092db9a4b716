// The writers of columns that have other columns below them.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { Int32Vector, ListVector, MapVector, StructVector } from '../../../vectors';
import { rowsFlagged } from '../../../vectors/batch';
import { asBytes, ColumnWriter, lengthsOf } from './column';

export class StructWriter extends ColumnWriter<StructVector> {
  protected encode({ fields }: StructVector, arena: Allocator): void {
    for (const [index, child] of this.children.entries()) child.write(fields.vector(index), arena);
  }
}

export class UnionWriter extends ColumnWriter<StructVector> {
  private readonly tags = this.openRuns('data', 'bytes');

  protected encode({ fields, length }: StructVector, arena: Allocator): void {
    const tags = (fields.vector(0) as Int32Vector).values;
    this.tags.append(asBytes(tags, arena));
    const others = arena.bytes(length);
    for (const [tag, child] of this.children.entries()) {
      kernel.orcFlagOtherTags(inputAddress(tags), 0, length, tag, outputAddress(others));
      child.write(fields.vector(tag + 1).gather(rowsFlagged(others, 0, arena), arena), arena);
    }
  }
}

export class CollectionWriter extends ColumnWriter<ListVector | MapVector> {
  private readonly lengths = this.openRuns('length', 'unsigned');

  protected encode(vector: ListVector | MapVector, arena: Allocator): void {
    this.lengths.append(lengthsOf(vector, arena));
    for (const [index, items] of vector.packedChildren(arena).entries()) this.children[index].write(items, arena);
  }
}
