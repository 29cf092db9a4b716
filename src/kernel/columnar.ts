// Columnar files store only the values that are not NULL, where a vector has a place for every row.

function spread<T>(values: usize, nulls: usize, count: i32, filler: T, out: usize): void {
  for (let row = 0; row < count; row++, out += sizeof<T>()) {
    const isNull = load<u8>(nulls + row);
    store<T>(out, select<T>(filler, load<T>(values), isNull));
    values += usize(isNull ^ 1) * sizeof<T>();
  }
}

/** Deals values of 1, 4, 8 or 16 bytes out to the rows that are not NULL. The others get `filler`, or zero if they are wider than it. */
export function spreadValues(values: usize, width: i32, nulls: usize, count: i32, filler: i32, out: usize): void {
  if (width === 1) spread<u8>(values, nulls, count, u8(filler), out);
  else if (width === 4) spread<i32>(values, nulls, count, filler, out);
  else if (width === 8) spread<i64>(values, nulls, count, 0, out);
  else spread<v128>(values, nulls, count, i64x2.splat(0), out);
}
