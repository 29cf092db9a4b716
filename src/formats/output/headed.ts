import type { ByteBuilder } from '../../memory/bytes';
import type { FileWriter } from '../format';
import type { RowWriter } from '../write/rows';

/** Prints the header with the first rows, so that a query that fails before them prints nothing. */
export function headed(header: string, writeRows: RowWriter): FileWriter {
  let pending = header;
  const start = (out: ByteBuilder): void => {
    out.text(pending);
    pending = '';
  };
  return {
    write(batch, out): void {
      start(out);
      writeRows(batch, out);
    },
    finish: start,
  };
}
