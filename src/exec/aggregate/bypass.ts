/** A table is judged once it has had this many rows. */
const FIRST_TRIAL_ROWS = 2 ** 18;
/** It fails if it has more groups than this for each row. */
const MAX_GROUPS_PER_ROW = 0.7;
/** A failed table is bypassed for this many times the rows of its trial. The next trial is longer by as much. */
const BACK_OFF = 8;

/**
 * Decides whether a thread's own table of groups is worth searching. Where nearly every row has a new key it merges
 * nothing, and each search misses the processor's cache. Rows then go straight to their partitions, as groups of one.
 */
export class Bypass {
  private trialRows = FIRST_TRIAL_ROWS;
  private rowsInTable = 0;
  private rowsToBypass = 0;

  get isOn(): boolean {
    return this.rowsToBypass > 0;
  }

  /** Counts a batch, and gives whether that has turned the bypass on or off. The table must then be emptied. */
  count(rows: number, groups: number, isTableFull: boolean): boolean {
    if (this.isOn) {
      this.rowsToBypass -= rows;
      return !this.isOn;
    }
    this.rowsInTable += rows;
    if ((isTableFull || this.rowsInTable >= this.trialRows) && groups > MAX_GROUPS_PER_ROW * this.rowsInTable) {
      this.rowsToBypass = BACK_OFF * this.rowsInTable;
      this.trialRows = BACK_OFF * this.rowsInTable;
    }
    if (this.isOn || isTableFull) this.rowsInTable = 0;
    return this.isOn;
  }
}
