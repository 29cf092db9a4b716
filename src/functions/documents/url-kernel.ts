import { inputAddress, outputAddress } from '../../memory/addresses';
import { byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { Value } from '../../types/values';
import type { TextVector } from '../../vectors';
import { allocateSlices, isMostlyUnsure, settleText, sliceAddresses } from '../../vectors/text-results';
import type { ScalarBinding } from '../definition';

/** In the order of `kernel/functions/urls.ts`. */
const PARTS = ['PROTOCOL', 'AUTHORITY', 'HOST', 'PATH', 'FILE', 'QUERY', 'QUERY:', 'REF'];

/** A key that means the same as a regular expression and as plain text. */
const PLAIN_KEY = /^[\w-]+$/;

/** A constant part of each URL of a column, as a slice of it. `extract` defines the function. */
export function urlKernel(extract: (url: string) => Value, part: string, key?: string): ScalarBinding['vectorized'] {
  if (part.endsWith(':') || (key !== undefined && !PLAIN_KEY.test(key))) return undefined;
  const number = PARTS.indexOf(key === undefined ? part : `${part}:`);
  if (number < 0) return undefined;
  const prefix = byteSource(`${key ?? ''}=`);
  return ([argument], allocator) => {
    const urls = argument as TextVector;
    const { length } = urls;
    const [nulls, unsure] = [allocator.bytes(length), allocator.bytes(length)];
    const parts = allocateSlices(urls.bytes, length, allocator, nulls);
    const output = [...sliceAddresses(parts), outputAddress(nulls), outputAddress(unsure)] as const;
    kernel.findUrlParts(...urls.addresses(), length, number, inputAddress(prefix.bytes), prefix.length, ...output);
    return isMostlyUnsure(unsure, [urls], allocator)
      ? undefined
      : settleText(parts, unsure, [urls], extract, allocator);
  };
}
