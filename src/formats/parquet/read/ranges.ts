import type { Allocator } from '../../../memory';
import type { ByteRange } from '../../../storage';
import { chunkOf, startOf } from '../metadata/footer';
import type { LeafNode } from '../metadata/schema';
import type { RowGroup } from '../metadata/structures';
import { type LeafFilter, mayPass } from './skipping';

/** A page's header is read with some of what follows it, which after the last page is another column. */
const OVERREAD_BYTES = 128;

/** The bytes that a reader of these leaves may want of a row group. There are none if its statistics rule it out. */
export function rangesOfGroup(
  group: RowGroup,
  leaves: readonly LeafNode[],
  filters: readonly LeafFilter[],
  scratch: Allocator,
): ByteRange[] {
  if (group.rowCount === 0 || !filters.every((filter) => mayPass(filter, chunkOf(group, filter.node), scratch)))
    return [];
  const pages = leaves.map((leaf): ByteRange => {
    const chunk = chunkOf(group, leaf);
    return [startOf(chunk), startOf(chunk) + chunk.compressedBytes + OVERREAD_BYTES];
  });
  const indexes = filters.flatMap(({ node }): ByteRange[] => {
    const {
      columnIndexOffset = 0,
      columnIndexBytes = 0,
      offsetIndexOffset = 0,
      offsetIndexBytes = 0,
    } = chunkOf(group, node);
    return [
      [columnIndexOffset, columnIndexOffset + columnIndexBytes],
      [offsetIndexOffset, offsetIndexOffset + offsetIndexBytes],
    ];
  });
  return [...pages, ...indexes];
}
