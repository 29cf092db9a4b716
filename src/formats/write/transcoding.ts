import { HiveletError } from '../../errors';
import { ByteBuilder } from '../../memory/bytes';
import { characterCodes } from '../../text/charsets';
import { canonicalEncoding, knownCharset } from '../decode';
import type { RowWriter } from './rows';

/** Writes rows in the encoding that a table declares. */
export function transcoding(write: RowWriter, label: string | undefined): RowWriter {
  const encoding = canonicalEncoding(label);
  if (encoding === undefined) return write;
  if (/^(utf-16|iso-2022)/.test(encoding)) {
    throw new HiveletError('unsupported', `a text table cannot be written in ${label}`);
  }
  const codes = characterCodes(knownCharset(encoding));
  const utf8 = new ByteBuilder();
  const transcode = (text: string, out: ByteBuilder): void => {
    for (const character of text) {
      const code = character < '\x80' ? [character.charCodeAt(0)] : codes.get(character);
      if (code === undefined) {
        throw new HiveletError('data', `the table's encoding, ${label}, has no '${character}'`, {
          hint: "remove the table's 'serialization.encoding' to store UTF-8",
        });
      }
      for (const byte of code) out.byte(byte);
    }
  };
  return (batch, out, rowEnds) => {
    const ends: number[] = [];
    utf8.clear();
    write(batch, utf8, ends);
    for (const [row, end] of ends.entries()) {
      transcode(utf8.bytes.toString('utf8', ends[row - 1] ?? 0, end), out);
      rowEnds?.push(out.length);
    }
  };
}
