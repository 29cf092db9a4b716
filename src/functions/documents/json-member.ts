import { inputAddress, outputAddress } from '../../memory/addresses';
import { ByteBuilder, byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { decodeText } from '../../memory/raw-bytes';
import { STRING } from '../../types';
import type { Value } from '../../types/values';
import { TextVector } from '../../vectors';
import type { ScalarBinding } from '../definition';

/** Keys and indexes, within the kernel's bounds on their count and size, and then perhaps a wildcard and anything. */
const SIMPLE_START = /^(\$(?=\.)(?:\.[\w-]{1,127}|\[\d{1,2}\]){1,64})(\[\*\].*)?$/;
const INDEX_STEP = 128;

/** The path as `kernel/scan/json-member.ts` takes it. */
function stepsOf(path: string): Uint8Array {
  const steps = Array.from(path.matchAll(/\.([\w-]+)|\[(\d+)/g), ([, key, index]) =>
    key ? [key.length, ...Buffer.from(key)] : [INDEX_STEP + Number(index)],
  );
  return byteSource(Uint8Array.of(...steps.flat(), 0)).bytes;
}

/**
 * `get_json_object` over a column, for a constant path such as `$.user.name`. The kernel slices out the plain results,
 * `respell` gives those of the other members that it found, and `extract`, which defines the function, has the last word.
 */
export function memberKernel(
  path: Value | undefined,
  extract: (text: string, path: string) => string | null,
  respell: (member: string) => string | null,
): ScalarBinding['vectorized'] {
  const [, start, rest] = (typeof path === 'string' && SIMPLE_START.exec(path)) || [];
  if (typeof path !== 'string' || start === undefined) return undefined;
  const steps = stepsOf(start);
  const restOfPath = `$.member${rest}`;
  const resultOf = rest === undefined ? respell : (member: string) => extract(`{"member":${member}}`, restOfPath);
  return ([argument], allocator) => {
    const texts = argument as TextVector;
    const { length } = texts;
    const [starts, ends, leftovers] = [allocator.int32s(length), allocator.int32s(length), allocator.int32s(length)];
    const nulls = allocator.bytes(length);
    const leftoverCount = kernel.findJsonMembers(
      ...texts.addresses(),
      length,
      inputAddress(steps),
      rest === undefined,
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
        const result = nulls[row]
          ? extract(texts.get(row) as string, path)
          : resultOf(decodeText(texts.bytes, starts[row], ends[row]));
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
