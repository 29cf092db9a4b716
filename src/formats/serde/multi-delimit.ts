// MultiDelimitSerDe's rows are written as delimited text with a stand-in between their fields, which is then replaced.
import { HiveletError } from '../../errors';
import { ByteBuilder } from '../../memory/bytes';
import type { Field } from '../../types';
import type { LazyTextSpec } from '../spec';
import type { RowWriter } from '../write/rows';

/** If `checked`, a row is refused unless it would be split where it was joined. */
export function withLongDelimiter(
  write: RowWriter,
  { longDelimiter: text, separators: [standIn] }: LazyTextSpec,
  fields: readonly Field[],
  checked: boolean,
): RowWriter {
  if (text === undefined) return write;
  const delimiter = Buffer.from(text);

  function checkCell(out: ByteBuilder, start: number, end: number, column: number): void {
    // The end of a value and the start of the delimiter after it may together look like a delimiter.
    for (let at = start; at < end && at + delimiter.length <= out.length; at++) {
      if (out.bytes[at] !== delimiter[0] || delimiter.compare(out.bytes, at, at + delimiter.length) !== 0) continue;
      throw new HiveletError(
        'data',
        `a value of ${fields[column].name} holds or runs into the delimiter '${text}', so a text table could not read it back`,
        { hint: 'use STORED AS PARQUET; SET hivelet.text.check.delimiters=false writes it anyway, as Hive does' },
      );
    }
  }

  return (batch, out, rowEnds) => {
    const draft = new ByteBuilder();
    const draftEnds: number[] = [];
    write(batch, draft, draftEnds);
    let start = 0;
    for (const rowEnd of draftEnds) {
      for (let column = 0; column < fields.length; column++) {
        const isLast = column === fields.length - 1;
        let end = isLast ? rowEnd : start;
        while (end < rowEnd && draft.bytes[end] !== standIn) end++;
        const cellStart = out.length;
        out.slice(draft, start, end);
        if (!isLast) out.binary(delimiter);
        if (checked) checkCell(out, cellStart, cellStart + end - start, column);
        start = isLast ? end : end + 1;
      }
      rowEnds?.push(out.length);
    }
  };
}
