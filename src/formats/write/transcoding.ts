import { HiveletError } from '../../errors';
import { ByteBuilder } from '../../memory/bytes';
import { canonicalEncoding } from '../decode';
import type { RowWriter } from './rows';

/** Writes rows in the encoding that a table declares. Node has decoders only, so one is run backwards. */
export function transcoding(write: RowWriter, label: string | undefined): RowWriter {
  const encoding = canonicalEncoding(label);
  if (encoding === undefined) return write;
  if (/^(utf-16|iso-2022)/.test(encoding)) {
    throw new HiveletError('unsupported', `a text table cannot be written in ${label}`);
  }
  const codes = codesOf(encoding);
  const utf8 = new ByteBuilder();
  return (batch, out) => {
    utf8.clear();
    write(batch, utf8);
    for (const character of utf8.contents().toString()) {
      const code = character < '\x80' ? character.charCodeAt(0) : codes.get(character);
      if (code === undefined) {
        throw new HiveletError('data', `the table's encoding, ${label}, has no '${character}'`, {
          hint: "remove the table's 'serialization.encoding' to store UTF-8",
        });
      }
      if (code > 0xff) out.byte(code >> 8);
      out.byte(code & 0xff);
    }
  };
}

/** The one or two bytes of each character past ASCII. */
function codesOf(encoding: string): Map<string, number> {
  const codes = new Map<string, number>();
  const decoder = new TextDecoder(encoding);
  const learn = (code: number, ...bytes: number[]): boolean => {
    const character = decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
    const valid = character.length === 1 && character !== '\ufffd';
    if (valid && !codes.has(character)) codes.set(character, code);
    return valid;
  };
  for (let lead = 0x80; lead <= 0xff; lead++) {
    if (learn(lead, lead)) continue;
    for (let trail = 0x40; trail <= 0xff; trail++) learn((lead << 8) | trail, lead, trail);
  }
  return codes;
}
