import { intAt, setLong } from '../arrays';

/** What a byte adds to a CRC, when that many zero bytes follow it. */
function remainderOf(table: usize, zeros: i32, byte: u32): u32 {
  return intAt(table, (zeros << 8) + (byte & 0xff));
}

/** The CRC-32 of each value, as a BIGINT, taken four bytes at a time. */
export function checksumTexts(text: usize, starts: usize, ends: usize, count: i32, table: usize, out: usize): void {
  for (let row = 0; row < count; row++) {
    const end = text + intAt(ends, row);
    let at = text + intAt(starts, row);
    let crc: u32 = 0xffffffff;
    for (; at + 4 <= end; at += 4) {
      const word = crc ^ load<u32>(at);
      crc = inline.always(remainderOf(table, 3, word)) ^ inline.always(remainderOf(table, 2, word >> 8));
      crc ^= inline.always(remainderOf(table, 1, word >> 16)) ^ inline.always(remainderOf(table, 0, word >> 24));
    }
    for (; at < end; at++) crc = inline.always(remainderOf(table, 0, crc ^ load<u8>(at))) ^ (crc >> 8);
    setLong(out, row, u64(~crc));
  }
}
