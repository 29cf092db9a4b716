// MultiDelimitSerDe is Hive's delimited text with several bytes between its fields. The kernel cuts rows at the last of
// those bytes, and the cuts that turn out not to end a whole delimiter are then taken out of the index.
import type { Allocator } from '../../memory';
import { type Cells, Scanner } from './scanner';
import { isLineEnd } from './window';

export class MultiDelimitScanner extends Scanner {
  /** As in Hive, an escape does not hide a delimiter. */
  constructor(
    private readonly delimiter: Uint8Array,
    nullText: Uint8Array,
  ) {
    super({ delimiter: delimiter[delimiter.length - 1], quoted: false, nullText });
  }

  override select(rowCount: number): Int32Array {
    const { cuts, rowCuts } = this;
    let kept = 0;
    for (let row = 1, cut = 1; row <= rowCount; row++) {
      for (const last = rowCuts[row]; cut <= last; cut++) {
        if (cut === last || this.endsDelimiter(cuts[cut], cuts[kept])) cuts[++kept] = cuts[cut];
      }
      rowCuts[row] = kept;
    }
    return super.select(rowCount);
  }

  override find(rows: Int32Array, position: number, takesRest: boolean, allocator: Allocator): Cells {
    const cells = super.find(rows, position, takesRest, allocator);
    const { ends } = cells;
    for (let i = 0; i < ends.length; i++) if (!isLineEnd(this.bytes[ends[i]])) ends[i] -= this.delimiter.length - 1;
    return cells;
  }

  /** Delimiters do not overlap: `a|||b` has the one `||` that starts first. */
  private endsDelimiter(cut: number, previousCut: number): boolean {
    const { bytes, delimiter } = this;
    const start = cut + 1 - delimiter.length;
    if (start <= previousCut) return false;
    for (let at = 0; at < delimiter.length; at++) if (bytes[start + at] !== delimiter[at]) return false;
    return true;
  }
}
