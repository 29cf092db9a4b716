// With `--rejects`, each line of a bare JSON file is decoded once before it is read, so that every query sees the same
// rows, whichever columns it uses.
import { isUtf8 } from 'node:buffer';
import { HiveletError } from '../../errors';
import { type BadRow, RejectJournal } from '../bare/reject-journal';
import type { ReadRequest } from '../format';
import type { Scanner } from '../scan/scanner';
import type { TextWindow } from '../scan/window';
import type { JsonSpec } from '../spec';
import { jsonColumns, jsonLineDecoder } from './lines';

/** Gives the good ones among a window's rows, and sets the others aside. */
export type LineFilter = (rows: Int32Array, window: TextWindow) => Int32Array;

export function badLineFilter(spec: JsonSpec, { file, notice }: ReadRequest, scanner: Scanner): LineFilter | undefined {
  if (!spec.rejects) return undefined;
  const { checked } = spec.rejects;
  const journal = new RejectJournal(spec.rejects.journal, file.name);
  const decode = jsonLineDecoder(spec, checked, jsonColumns(spec, file, checked, notice));

  const faultOf = (line: Buffer): string | undefined => {
    if (!isUtf8(line)) return 'the text is not UTF-8, and needs --encoding';
    try {
      decode(line.toString());
      return undefined;
    } catch (error) {
      if (error instanceof HiveletError) return error.message;
      throw error;
    }
  };

  return (rows, window) => {
    const bad: BadRow[] = [];
    const good = rows.filter((row) => {
      const start = scanner.rowStart(row);
      const text = scanner.bytes.subarray(start, scanner.rowStart(row + 1) - 1);
      const fault = faultOf(text);
      if (fault === undefined) return true;
      const offset = start + window.shift;
      if (bad.push({ offset, text }) > 1) return false;
      notice(`bad rows in ${file.path}`, offset, () => {
        return `${file.name}:${window.positionOf(start).line}: ${fault}: set it aside, like any later bad row`;
      });
      return false;
    });
    if (bad.length > 0) journal.append(bad);
    return good;
  };
}
