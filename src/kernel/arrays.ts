// Typed access to arrays in the heap, and what several kernels share.

export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (index << 2), value);
}

export function longAt(array: usize, index: i32): i64 {
  return load<i64>(array + (index << 3));
}

export function setLong(array: usize, index: i32, value: i64): void {
  store<i64>(array + (index << 3), value);
}

export function floatAt(array: usize, index: i32): f64 {
  return load<f64>(array + (index << 3));
}

export function setFloat(array: usize, index: i32, value: f64): void {
  store<f64>(array + (index << 3), value);
}

export function isNull(nulls: usize, row: i32): bool {
  return nulls !== 0 && load<u8>(nulls + row) !== 0;
}

/** A mask of the lowest `bytes` bytes of a word, for fewer than eight. */
export function lowBytes(bytes: i32): u64 {
  return (u64(1) << u64(bytes << 3)) - 1;
}

/** The offset of the first byte that differs, or one of `length` or more if none does. It reads past the end. */
export function mismatch(a: usize, b: usize, length: i32): i32 {
  let at = 0;
  do {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (differing) return at + ctz(differing);
    at += 16;
  } while (at < length);
  return at;
}

export function compareBytes(a: usize, aLength: i32, b: usize, bLength: i32): i32 {
  const shared = min(aLength, bLength);
  const at = inline.always(mismatch(a, b, shared));
  return at < shared ? i32(load<u8>(a + at)) - i32(load<u8>(b + at)) : aLength - bLength;
}

/** Copies sixteen bytes at a time, and so may write up to sixteen bytes past the end. */
export function copyText(to: usize, from: usize, length: i32): void {
  let at = 0;
  do {
    v128.store(to + at, v128.load(from + at));
    at += 16;
  } while (at < length);
}

/** Where the needle first lies between two offsets, or -1. Sixteen places at a time are tested for its first and last bytes. */
export function findText(text: usize, from: i32, end: i32, needle: usize, length: i32): i32 {
  const first = v128.load8_splat(needle);
  const last = v128.load8_splat(needle + length - 1);
  for (let at = from; at <= end - length; at += 16) {
    const firsts = i8x16.eq(v128.load(text + at), first);
    let places = i8x16.bitmask(v128.and(firsts, i8x16.eq(v128.load(text + at + length - 1), last)));
    for (; places; places &= places - 1) {
      const start = at + ctz(places);
      if (start <= end - length && mismatch(text + start, needle, length) >= length) return start;
    }
  }
  return -1;
}

/** A bit for each of sixteen bytes that does not continue a UTF-8 character. */
export function leadsAt(at: usize): u64 {
  return u64(i8x16.bitmask(i8x16.gt_s(v128.load(at), i8x16.splat(-65))));
}

/** Values that lie end to end have one array of offsets, in which each start is also the end before it. */
export function isPacked(starts: usize, ends: usize): bool {
  return ends === starts + 4;
}
