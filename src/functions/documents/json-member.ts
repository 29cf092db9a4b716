import { Arena } from '../../memory';
import { inputAddress, isInHeap, outputAddress, threadMemory } from '../../memory/addresses';
import { byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { INT } from '../../types';
import type { Value } from '../../types/values';
import { Int32Vector, type TextVector } from '../../vectors';
import { rowRange } from '../../vectors/batch';
import { allocateSlices, settleText, sliceAddresses } from '../../vectors/text-results';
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

/** How many top-level members the outlines have room for, on average. */
const MEMBERS_PER_ROW = 16;

const outlineMemory = new Arena(threadMemory);
let outlined: { readonly texts: TextVector; readonly select: () => void } | undefined;

/** Points the kernel at the outlines of the texts, and gives whether it has made them already. */
function selectOutlines(texts: TextVector): boolean {
  // An outline holds addresses, and bytes outside the heap have a new one for each call.
  const isKnown = outlined?.texts === texts && isInHeap(texts.bytes);
  if (!outlined || !isKnown) {
    const { length } = texts;
    const room = MEMBERS_PER_ROW * length;
    outlineMemory.reset();
    const [starts, ends, entries] = [length, length, 3 * room].map((size) => outputAddress(outlineMemory.int32s(size)));
    outlined = { texts, select: () => kernel.selectOutlines(starts, ends, entries, room) };
  }
  outlined.select();
  return isKnown;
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
    const [nulls, leftovers] = [allocator.bytes(length), allocator.bytes(length)];
    const members = allocateSlices(texts.bytes, length, allocator, nulls);
    const hasOutlines = selectOutlines(texts);
    const output = [...sliceAddresses(members), outputAddress(nulls), outputAddress(leftovers)] as const;
    kernel.findJsonMembers(
      ...texts.addresses(),
      length,
      inputAddress(steps),
      rest === undefined,
      hasOutlines,
      ...output,
    );
    if (!kernel.hasAnyFlag(outputAddress(leftovers), length)) return members;
    const resultAt = (row: number): string | null =>
      nulls[row] ? extract(texts.get(row) as string, path) : resultOf(members.get(row) as string);
    return settleText(members, leftovers, [new Int32Vector(INT, rowRange(0, length, allocator))], resultAt, allocator);
  };
}
