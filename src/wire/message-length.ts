import { WireError } from './failure';

const TYPE = { stop: 0, string: 11, struct: 12, map: 13, set: 14, list: 15 };

/** The sizes of bool, byte, double, i16, i32 and i64. */
const FIXED_SIZES = new Map([
  [2, 1],
  [3, 1],
  [4, 8],
  [6, 2],
  [8, 4],
  [10, 8],
]);

const MAX_DEPTH = 64;

/** Yields how many bytes it must have to go on, and is resumed with at least as many. */
type Walk<Result> = Generator<number, Result, Buffer>;

/**
 * Finds the end of a message in Thrift's binary protocol, which without SASL has no frame. The library would decode the
 * message from its start again for each packet, which takes quadratic time.
 */
export function* messageLength(): Walk<number> {
  let bytes: Buffer = Buffer.alloc(0);
  let at = 0;

  function* unsigned(size: number): Walk<number> {
    at += size;
    if (at > bytes.length) bytes = yield at;
    return bytes.readUIntBE(at - size, size);
  }

  function* repeated(types: readonly number[], depth: number): Walk<void> {
    const count = yield* unsigned(4);
    const size = types.length === 1 ? FIXED_SIZES.get(types[0]) : undefined;
    if (size) at += count * size;
    else for (let index = 0; index < count; index++) for (const type of types) yield* value(type, depth);
  }

  function* value(type: number, depth: number): Walk<void> {
    if (depth > MAX_DEPTH) throw new WireError('a message nests too deep');
    if (type === TYPE.struct) {
      for (let field = yield* unsigned(1); field !== TYPE.stop; field = yield* unsigned(1)) {
        at += 2;
        yield* value(field, depth + 1);
      }
    } else if (type === TYPE.map) {
      yield* repeated([yield* unsigned(1), yield* unsigned(1)], depth + 1);
    } else if (type === TYPE.list || type === TYPE.set) {
      yield* repeated([yield* unsigned(1)], depth + 1);
    } else {
      const size = type === TYPE.string ? yield* unsigned(4) : FIXED_SIZES.get(type);
      if (size === undefined) throw new WireError('a message is not Thrift');
      at += size;
      if (at > bytes.length) bytes = yield at;
    }
  }

  // A version and a kind, a name, a sequence number, and the arguments.
  if ((yield* unsigned(4)) >>> 16 !== 0x8001) throw new WireError('a message is not Thrift');
  yield* value(TYPE.string, 0);
  at += 4;
  yield* value(TYPE.struct, 0);
  return at;
}
