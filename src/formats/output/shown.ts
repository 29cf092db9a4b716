// Cells for people to read, in a terminal or a document.
import type { Batch } from '../../core/batch';
import { plainSpelling } from '../write/spelling';

/** Control characters, line and paragraph separators, and the marks that reorder the text after them. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

export function escapeControls(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    const digits = code.toString(16).padStart(2, '0');
    return SHORT_ESCAPES.get(character) ?? `\\${code < 256 ? 'x' : 'u'}${digits}`;
  });
}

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
