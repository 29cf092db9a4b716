// `max(struct(time, status))` is Hive's usual way to find each group's latest row. Structs are compared by their sort keys,
// and a struct is copied only when it beats its group's best so far.
import { type Allocator, Arena, type Reservation } from '../../memory';
import { ensureCapacity, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BINARY, type DataType } from '../../types';
import { gatherInt32s, type StructVector, TextVector, type Vector } from '../../vectors';
import { rowsFlagged } from '../../vectors/batch';
import { builderOf, type VectorBuilder } from '../../vectors/builder';
import { SortKeys } from '../../vectors/sort-key';
import type { Accumulator } from '../definition';
import { type Extreme, TextExtreme } from './extremes';

/** Beaten structs are dropped once there are this many more of them than there are groups. */
const SPARE_ROWS = 1024;

/** MIN or MAX of structs whose fields are not nested. */
export class StructExtreme implements Accumulator {
  private readonly keys: TextExtreme;
  /** Each struct that has been its group's best. Row 0 is a NULL, for the groups that have had none. */
  private winners: VectorBuilder;
  private spare: VectorBuilder;
  /** Each group's row of `winners`. */
  private bestRows: Int32Array = new Int32Array(0);
  private groupCount = 0;
  private readonly arena: Arena;

  constructor(
    type: DataType,
    private readonly direction: Extreme,
    private readonly memory: Reservation,
  ) {
    this.keys = new TextExtreme(BINARY, direction, memory);
    [this.winners, this.spare] = [builderOf(type, memory), builderOf(type, memory)];
    this.winners.push(null);
    this.arena = new Arena(memory);
  }

  grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    this.keys.grow(groupCount);
    this.bestRows = ensureCapacity(this.bestRows, groupCount, this.memory);
    zeroed(this.bestRows.subarray(this.groupCount, groupCount));
    this.groupCount = groupCount;
  }

  update(groups: Int32Array, [structs]: readonly Vector[]): void {
    const arena = this.arena.reset();
    const won = zeroed(arena.bytes(groups.length));
    this.keys.keep(groups, this.sortKeysOf(structs as StructVector), won);
    const rows = rowsFlagged(won, 1, arena);
    if (rows.length === 0) return;
    const winningGroups = inputAddress(gatherInt32s(groups, rows, arena));
    kernel.scatterSequence(this.winners.length, 1, winningGroups, rows.length, outputAddress(this.bestRows));
    this.winners.append(structs.gather(rows, arena));
    if (this.winners.length > 2 * this.groupCount + SPARE_ROWS) this.dropBeaten();
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const copy = builderOf(this.winners.type, allocator);
    copy.append(this.winners.vector().gather(gatherInt32s(this.bestRows, groups, allocator), allocator));
    return copy.vector();
  }

  /** A NULL field loses, whichever end is wanted. */
  private sortKeysOf({ fields, length, nulls }: StructVector): TextVector {
    const vectors = fields.vectors();
    const directions = vectors.map(() => ({ descending: false, nullsFirst: this.direction > 0 }));
    const { bytes, starts, ends, view } = new SortKeys(vectors, length, this.arena).write(directions).vector();
    return new TextVector(BINARY, bytes, starts, ends, nulls, view);
  }

  private dropBeaten(): void {
    const { winners, spare, groupCount } = this;
    const bestRows = this.bestRows.subarray(0, groupCount);
    spare.clear();
    spare.push(null);
    spare.append(winners.vector().gather(bestRows, this.arena.reset()));
    kernel.countFrom(1, groupCount, outputAddress(bestRows));
    [this.winners, this.spare] = [spare, winners];
  }
}
