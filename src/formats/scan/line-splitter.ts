import type { Value } from '../../types/values';
import type { CellSpelling } from './cell-column';
import type { Scanner } from './scanner';

/**
 * The fast way with a format whose lines are otherwise decoded one by one: the kernel finds where each column's value
 * lies in the plain lines, which are then converted as cells are.
 */
export interface LineSplitter {
  readonly columns: readonly SpanSpelling[];
  /** Fills in the spans (see `kernel/scan/spans.ts`) of `rows`, and gives how many it did before it met an unusual one. */
  split(scanner: Scanner, rows: Int32Array, spans: Int32Array): number;
}

export interface SpanSpelling extends Pick<CellSpelling, 'type' | 'plain' | 'strict' | 'dateOrder'> {
  parse(text: string): Value;
}
