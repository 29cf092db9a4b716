import { inputAddress, outputAddress } from '../../memory/addresses';
import { ByteBuilder, byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { STRING } from '../../types';
import type { Value } from '../../types/values';
import { TextVector } from '../../vectors';
import type { ScalarBinding } from '../definition';

/** A path of keys alone, within the kernel's bounds on their count and length. */
const PATH_OF_KEYS = /^\$(\.[\w-]{1,127}){1,64}$/;

/**
 * `get_json_object` over a column, for a constant path such as `$.user.name`. The kernel slices out the plain results,
 * and `extract`, which defines the function, is given the other rows.
 */
export function memberKernel(
  path: Value | undefined,
  extract: (text: string, path: string) => string | null,
): ScalarBinding['vectorized'] {
  if (typeof path !== 'string' || !PATH_OF_KEYS.test(path)) return undefined;
  const keys = path.split('.').slice(1);
  const steps = byteSource(`${keys.map((key) => String.fromCharCode(key.length) + key).join('')}\0`).bytes;
  return ([argument], allocator) => {
    const texts = argument as TextVector;
    const { length } = texts;
    const [starts, ends, leftovers] = [allocator.int32s(length), allocator.int32s(length), allocator.int32s(length)];
    const nulls = allocator.bytes(length);
    const leftoverCount = kernel.findJsonMembers(
      ...texts.addresses(),
      length,
      inputAddress(steps),
      outputAddress(starts),
      outputAddress(ends),
      outputAddress(nulls),
      outputAddress(leftovers),
    );
    if (leftoverCount === 0) return new TextVector(STRING, texts.bytes, starts, ends, nulls, texts.view);

    // Some results are no slices of the input, so all are copied to a buffer of their own.
    const results = new ByteBuilder(allocator);
    for (let row = 0, leftover = 0; row < length; row++) {
      const start = results.length;
      if (leftover < leftoverCount && leftovers[leftover] === row) {
        const result = extract(texts.get(row) as string, path);
        nulls[row] = result === null ? 1 : 0;
        results.text(result ?? '');
        leftover++;
      } else results.slice(texts, starts[row], ends[row]);
      starts[row] = start;
      ends[row] = results.length;
    }
    return new TextVector(STRING, results.bytes, starts, ends, nulls, results.view);
  };
}
