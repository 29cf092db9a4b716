// A table's partitions are kept sorted by name. A statement that changes a few of them finds each by binary search and
// keeps the other objects, so that neither it nor the writing of the record has to look at them all.
import type { TableOrView, TablePartition } from './model';
import { compareText, partitionName } from './names';

type Partitioned = Pick<TableOrView, 'partitions' | 'partitionColumns'>;
type Partitions = readonly TablePartition[];

/** Each splice copies the list, so beyond this many changes it is quicker to sort anew. */
const MAX_SPLICES = 64;

/** The lists that are known to be sorted, and whether each belongs to a version of a record yet. */
const sortedLists = new WeakMap<Partitions, 'draft' | 'stored'>();

function sorted({ partitions, partitionColumns }: Partitioned): Partitions {
  if (sortedLists.has(partitions)) return partitions;
  const list = partitions
    .map((partition) => ({ partition, name: partitionName(partitionColumns, partition.values) }))
    .sort((a, b) => compareText(a.name, b.name))
    .map(({ partition }) => partition);
  sortedLists.set(list, 'draft');
  return list;
}

/** The sorted list for a new version of a record. No two versions share one, which is how a reader tells them apart. */
export function partitionsToStore(table: Partitioned): Partitions {
  const list = sorted(table);
  const own = sortedLists.get(list) === 'stored' ? list.slice() : list;
  sortedLists.set(own, 'stored');
  return own;
}

/** A table's partitions by name, with one statement's changes laid over them. */
export class PartitionSet {
  private readonly base: Partitions;
  private readonly changes = new Map<string, TablePartition | undefined>();

  constructor(private readonly table: Partitioned) {
    this.base = sorted(table);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  get(name: string): TablePartition | undefined {
    if (this.changes.has(name)) return this.changes.get(name);
    const { index, found } = this.search(this.base, name);
    return found ? this.base[index] : undefined;
  }

  set(name: string, partition: TablePartition): void {
    this.changes.set(name, partition);
  }

  delete(partition: TablePartition): void {
    this.changes.set(this.nameOf(partition), undefined);
  }

  toList(): Partitions {
    if (this.changes.size > MAX_SPLICES) {
      const kept = this.base.filter((partition) => !this.changes.has(this.nameOf(partition)));
      const added = [...this.changes.values()].filter((partition) => partition !== undefined);
      return sorted({ ...this.table, partitions: kept.concat(added) });
    }
    const list = this.base.slice();
    for (const [name, partition] of this.changes) {
      const { index, found } = this.search(list, name);
      list.splice(index, found ? 1 : 0, ...(partition ? [partition] : []));
    }
    sortedLists.set(list, 'draft');
    return list;
  }

  /** Where the name is in the list, or where it would go. */
  private search(list: Partitions, name: string): { readonly index: number; readonly found: boolean } {
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.nameOf(list[middle]) < name) low = middle + 1;
      else high = middle;
    }
    return { index: low, found: low < list.length && this.nameOf(list[low]) === name };
  }

  private nameOf({ values }: TablePartition): string {
    return partitionName(this.table.partitionColumns, values);
  }
}
