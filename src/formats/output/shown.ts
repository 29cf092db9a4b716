// Cells for people to read, in a terminal or a document.
import type { Batch } from '../../vectors/batch';
import { plainSpelling } from '../write/spelling';

export type ShownRow = readonly (string | null)[];

export function shownRows(batch: Batch, show: (text: string) => string): ShownRow[] {
  const columns = batch.vectors().map((vector) => ({ vector, spell: plainSpelling(vector.type) }));
  return Array.from({ length: batch.length }, (_, row) =>
    columns.map(({ vector, spell }) => {
      const value = vector.get(row);
      return value === null ? null : show(spell(value));
    }),
  );
}
