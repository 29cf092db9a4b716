// A STRING is any bytes, as in Hive, though nearly always UTF-8. Columns hold the bytes themselves, but a single value is
// a JavaScript string. There a byte that is not UTF-8 is kept as half a surrogate pair, so that it can be written back.
// The halves are those of plane 7, which Unicode has left empty, so cutting a real pair in two never makes one.
import { isUtf8 } from 'node:buffer';

const STAND_IN_BASE = 0xd900;
const STAND_IN = /([\ud980-\ud9ff])(?![\udc00-\udfff])/;
const REPLACEMENT_CHARACTER = '\ufffd';

export const hasRawBytes = (text: string): boolean => STAND_IN.test(text);

/** The string for some bytes. `encodeText` gives the same bytes back. */
export function decodeText(bytes: Buffer, start = 0, end = bytes.length): string {
  const text = bytes.toString(undefined, start, end);
  if (!text.includes(REPLACEMENT_CHARACTER)) return text;
  let kept = '';
  let runStart = start;
  for (let offset = start; offset < end; ) {
    const lead = bytes[offset];
    const next = offset + (lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
    if (lead < 0x80 || (next <= end && isUtf8(bytes.subarray(offset, next)))) offset = next;
    else {
      kept += bytes.toString(undefined, runStart, offset) + String.fromCharCode(STAND_IN_BASE + lead);
      runStart = ++offset;
    }
  }
  return kept + bytes.toString(undefined, runStart, end);
}

export function encodeText(text: string): Buffer {
  if (!hasRawBytes(text)) return Buffer.from(text);
  // The pattern's group puts the stand-ins at the odd places.
  const parts = text.split(STAND_IN);
  return Buffer.concat(
    parts.map((part, place) => (place % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - STAND_IN_BASE))),
  );
}

/** The text for a reader that takes only Unicode, with U+FFFD for each byte that is not UTF-8. */
export function withoutRawBytes(text: string): string {
  return hasRawBytes(text) ? encodeText(text).toString() : text;
}
