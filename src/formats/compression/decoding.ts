// A decoder is written once, as a coroutine, and then run either over bytes in memory or over bytes that are arriving.
import { damaged } from '../columnar/errors';

/**
 * It yields a number to ask for that many bytes of input, and is given fewer only at the input's end.
 * It yields bytes to hand them out. They are valid until it is resumed.
 */
export type Decoding<Result = void> = Generator<number | Uint8Array, Result, Buffer>;

export const endsEarly = (): Error => damaged('the compressed data ends too early');

export function* takeExactly(count: number): Decoding<Buffer> {
  const bytes = yield count;
  if (bytes.length < count) throw endsEarly();
  return bytes;
}
