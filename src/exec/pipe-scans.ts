import { cancellation, HiveletError } from '../errors';
import { OPEN_ENDED } from '../formats/format';
import type { PhysicalPlan, TableScan } from '../planner/physical';
import type { Pipe } from '../sources/pipe';
import type { Spool } from '../sources/spool';
import { pieceBytesOf, planScan, type ScanSpec } from './operators/scan-pieces';
import type { Pipeline } from './stage';
import { PIECES_WORTH_A_WORKER } from './threads/worker-pool';
import { CANCELLED, type Workspace } from './workspace';

export const isOpenEnded = ({ source, pieces }: Pipeline): boolean => source.kind === 'scan' && pieces === OPEN_ENDED;

/**
 * Chooses how a plan reads a pipe. A fetch task, or a scan that a LIMIT may end, reads it in order on the main thread.
 * Any other scan reads its spool like a file, on all threads, while the main thread is still filling that.
 */
export class PipeScans {
  /** At most one spool can be unfinished, because a statement with several pipes copies them whole before it runs. */
  private filling: Spool | undefined;

  constructor(
    private readonly pipes: ReadonlyMap<string, Pipe>,
    private readonly plan: PhysicalPlan,
    private readonly workspace: Workspace,
  ) {
    workspace.pipes = pipes;
  }

  get copiedBytes(): number {
    return [...this.pipes.values()].reduce((sum, { spool }) => sum + (spool?.file.size ?? 0), 0);
  }

  /** Gives nothing if the scan does not read a pipe. */
  async scanOf(op: TableScan, mayStopEarly: boolean): Promise<ScanSpec | undefined> {
    const { workspace } = this;
    const pipe = op.files.length === 1 ? this.pipes.get(op.files[0].file.path) : undefined;
    if (!pipe) return undefined;
    const isStaged = this.plan.mode === 'staged';
    const spool = isStaged ? pipe.keepCopy() : pipe.spool;
    if (!spool || (isStaged && mayStopEarly && !spool.hasEnded)) return planScan(op, workspace);
    this.filling = spool;
    await this.fill(PIECES_WORTH_A_WORKER * pieceBytesOf(workspace));
    if (!spool.hasEnded && isStaged && !op.sample) {
      const growing = await planScan(op, workspace, spool.handle);
      if (growing.files[0].count === OPEN_ENDED) return growing;
    }
    await this.fill();
    return planScan(op, workspace, spool.handle);
  }

  /** Reads the pipe to its end, if that is what it takes to count a pipeline's pieces. */
  async counted(pipelines: readonly Pipeline[]): Promise<readonly Pipeline[]> {
    if (!pipelines.some(isOpenEnded)) return pipelines;
    await this.fill();
    const pieces = Math.ceil((this.filling as Spool).file.size / pieceBytesOf(this.workspace));
    if (pieces >= OPEN_ENDED) {
      throw new HiveletError('limit', 'the pipe has too many pieces', { hint: 'raise hivelet.piece.bytes' });
    }
    return pipelines.map((pipeline) => (isOpenEnded(pipeline) ? { ...pipeline, pieces } : pipeline));
  }

  private async fill(bytes?: number): Promise<void> {
    this.checkNotCancelled();
    await this.workspace.waitFor((this.filling as Spool).fill(bytes));
    this.checkNotCancelled();
  }

  private checkNotCancelled(): void {
    if (Atomics.load(this.workspace.job.counters, CANCELLED)) throw cancellation();
  }
}
