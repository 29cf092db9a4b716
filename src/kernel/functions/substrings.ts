import { intAt, leadsAt, setInt } from '../arrays';

/** The offset `count` characters after `start`, or `end` if there are fewer. The first byte always begins a character. */
function skipForward(text: usize, start: i32, end: i32, count: i32): i32 {
  if (count <= 0) return start;
  if (count >= end - start) return end;
  for (let at = start + 1; at < end; at += 16) {
    let leads = i32(leadsAt(text + at));
    if (popcnt(leads) < count) count -= popcnt(leads);
    else if (ctz(~leads) >= count) return min(end, at + count - 1);
    else {
      while (--count > 0) leads &= leads - 1;
      return min(end, at + ctz(leads));
    }
  }
  return end;
}

/** The offset `count` characters before `end`, or `end` if there are fewer. */
function skipBack(text: usize, start: i32, end: i32, count: u32): i32 {
  for (let at = end - 1; at >= start; at--) {
    if ((at === start || (load<u8>(text + at) & 0xc0) !== 0x80) && --count === 0) return at;
  }
  return end;
}

/** Positions count from 1, or back from the end if negative. Without `lengths`, each slice runs to the end. */
export function sliceTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  positions: usize,
  lengths: usize,
  sliceStarts: usize,
  sliceEnds: usize,
): void {
  for (let row = 0; row < count; row++) {
    const position = intAt(positions, row);
    const end = intAt(ends, row);
    const start =
      position < 0
        ? skipBack(text, intAt(starts, row), end, -position)
        : inline.always(skipForward(text, intAt(starts, row), end, position - 1));
    setInt(sliceStarts, row, start);
    setInt(sliceEnds, row, lengths ? inline.always(skipForward(text, start, end, intAt(lengths, row))) : end);
  }
}

/** Slices of one length, which start `step` bytes apart. */
export function spaceSlices(step: i32, length: i32, count: i32, sliceStarts: usize, sliceEnds: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(sliceStarts, row, row * step);
    setInt(sliceEnds, row, row * step + length);
  }
}
