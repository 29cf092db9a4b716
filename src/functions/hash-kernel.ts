import { inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import { type DataType, INT } from '../types';
import { type FixedVector, Int32Vector, layoutOf, TextVector } from '../vectors';
import type { ScalarBinding } from './definition';

const hasKernel = (type: DataType): boolean =>
  type.kind === 'string' || type.kind === 'bigint' || layoutOf(type) === 'int32';

/** `hash`, for the types that keys mostly have. */
export function hashKernel(types: readonly DataType[]): ScalarBinding['vectorized'] {
  if (types.length === 0 || !types.every(hasKernel)) return undefined;
  return (args, allocator) => {
    const [{ length }] = args;
    const codes = zeroed(allocator.int32s(length));
    for (const arg of args as readonly (TextVector | FixedVector)[]) {
      if (arg instanceof TextVector) kernel.mixStringCodes(...arg.addresses(), length, outputAddress(codes));
      else kernel.mixIntegerCodes(inputAddress(arg.words), arg.stride === 2, length, outputAddress(codes));
    }
    return new Int32Vector(INT, codes);
  };
}
