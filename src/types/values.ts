/**
 * An integer of any size: a `number` whenever it is a safe integer, and a `bigint` only otherwise.
 * Each integer thus has one form, so `===`, `<` and `Map` keys work, and common values allocate nothing.
 */
export type Exact = number | bigint;

/**
 * A wall-clock time since 1970-01-01 00:00, or a length of time: a `number` of microseconds whenever that is a safe
 * integer, and a `bigint` of nanoseconds otherwise. `===` works; order them with `compareNanos`.
 */
export type Nanos = number | bigint;

/**
 * One SQL value. Its type is always known from elsewhere, and says how to read it:
 *
 * | Type | Value |
 * | --- | --- |
 * | BOOLEAN | `boolean` |
 * | TINYINT, SMALLINT, INT, FLOAT, DOUBLE | `number`; a FLOAT has been through `Math.fround` |
 * | BIGINT | `Exact` |
 * | DECIMAL | `Exact`, unscaled: 1.50 in a `decimal(5,2)` is 150 |
 * | STRING, VARCHAR, CHAR | `string`; a CHAR is held without its padding |
 * | BINARY | `Uint8Array` |
 * | DATE, INTERVAL_YEAR_MONTH | `number` of days since 1970-01-01, or of months |
 * | TIMESTAMP, INTERVAL_DAY_TIME | `Nanos` |
 * | TIMESTAMP WITH LOCAL TIME ZONE | `Nanos` on the clocks of UTC |
 * | ARRAY, STRUCT | `Value[]` |
 * | UNIONTYPE | `Value[]` of the tag, and then of each alternative; see `unionValue` |
 * | MAP | `Map<Value, Value>` |
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | Value[] | Map<Value, Value>;

export function unionValue(alternatives: number, tag: number, value: Value): Value[] {
  return [tag, ...Array.from({ length: alternatives }, (_, index) => (index === tag ? value : null))];
}

/** The tag of a union, and the value of the alternative that it chooses. */
export function unionParts(union: Value): [tag: number, value: Value] {
  const fields = union as Value[];
  return [fields[0] as number, fields[(fields[0] as number) + 1]];
}

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export function exact(value: bigint): Exact {
  return value <= MAX_SAFE && value >= -MAX_SAFE ? Number(value) : value;
}

export function fromNanoseconds(nanoseconds: bigint): Nanos {
  const microseconds = exact(nanoseconds / 1000n);
  return typeof microseconds === 'number' && nanoseconds % 1000n === 0n ? microseconds : nanoseconds;
}

export function toNanoseconds(value: Nanos): bigint {
  return typeof value === 'number' ? BigInt(value) * 1000n : value;
}

export function compareNanos(a: Nanos, b: Nanos): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return Number(toNanoseconds(a) - toNanoseconds(b));
}
