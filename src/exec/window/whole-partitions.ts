// Partitions that lie whole in one batch are computed together, by kernels that see each row's edges as arrays.
import type { RowSpans, WindowRows } from '../../functions/definition';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { Frame } from '../../planner/plan';
import type { FixedVector, Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';

export class WholePartitions {
  readonly length: number;
  private readonly partitions: RowSpans;
  private knownPeers: RowSpans | undefined;

  constructor(
    /** The first row of each partition. */
    readonly firstRows: Int32Array,
    /** 1 for each row that differs from the one before it under ORDER BY. */
    private readonly startsPeers: Int32Array,
    /** The first ORDER BY values, if a RANGE measures distances in them. */
    private readonly measured: Vector | undefined,
    private readonly allocator: Allocator,
  ) {
    this.length = startsPeers.length;
    const startsPartition = zeroed(allocator.int32s(this.length));
    kernel.scatterSequence(1, 0, inputAddress(firstRows), firstRows.length, outputAddress(startsPartition));
    this.partitions = this.runs(startsPartition);
  }

  /** The rows as one call sees them. */
  seenBy(args: Batch, frame: Frame): WindowRows {
    const { length, partitions } = this;
    return { length, args, partitions, peers: () => this.peers(), frames: () => this.frames(frame) };
  }

  private peers(): RowSpans {
    this.knownPeers ??= this.runs(this.startsPeers);
    return this.knownPeers;
  }

  private frames({ unit, start, end }: Frame): RowSpans | undefined {
    if (unit === 'rows') return { starts: this.edges(start), ends: this.edges(end + 1) };
    if ([start, end].some((edge) => edge !== 0 && Number.isFinite(edge))) return undefined;
    const current = this.currentRanges();
    if (!current) return undefined;
    return {
      starts: start === 0 ? current.starts : this.edges(start),
      ends: end === 0 ? current.ends : this.edges(end),
    };
  }

  /** The rows that a RANGE takes for CURRENT ROW: the peers or, as Hive measures times, those of the same second. */
  private currentRanges(): RowSpans | undefined {
    const { measured, partitions, length } = this;
    if (!measured) return this.peers();
    if (!measured.type.kind.startsWith('timestamp')) return undefined;
    const startsSecond = this.allocator.int32s(length);
    const times = [inputAddress((measured as FixedVector).words), inputAddress(measured.nulls)] as const;
    kernel.markNewSeconds(...times, inputAddress(partitions.starts), length, outputAddress(startsSecond));
    return this.runs(startsSecond);
  }

  /** The row at an offset from each row, or the nearest edge of its partition. */
  private edges(offset: number): Int32Array {
    const { length, partitions } = this;
    if (Math.abs(offset) >= length) return offset < 0 ? partitions.starts : partitions.ends;
    const edges = this.allocator.int32s(length);
    kernel.offsetsWithin(
      offset,
      inputAddress(partitions.starts),
      inputAddress(partitions.ends),
      length,
      outputAddress(edges),
    );
    return edges;
  }

  private runs(startsRun: Int32Array): RowSpans {
    const { length, allocator } = this;
    const [starts, ends] = [allocator.int32s(length), allocator.int32s(length)];
    kernel.spansOfRuns(inputAddress(startsRun), length, outputAddress(starts), outputAddress(ends));
    return { starts, ends };
  }
}
