// The code around `kernel/functions/rewriting.ts`.
import type { Allocator } from '../../memory';
import { copy, inputAddress, outputAddress } from '../../memory/addresses';
import { ByteBuilder, byteSource, SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { STRING } from '../../types';
import type { Value } from '../../types/values';
import { TextVector, type Vector } from '../../vectors';
import { allocateSlices, isMostlyUnsure, settleText, sliceAddresses } from '../../vectors/text-results';
import type { ScalarBinding } from '../definition';
import { isAsciiText } from './characters';

const DROPPED = 0xff;
/** A wider result is left to the plain definition, which checks its size. */
const MAX_PADDED_WIDTH = 256;
/** The characters below this take one or two bytes. */
const TWO_BYTE_END = 0x800;

function settled(
  output: TextVector,
  unsure: Uint8Array,
  args: readonly Vector[],
  call: ScalarBinding['call'],
  allocator: Allocator,
): Vector | undefined {
  return isMostlyUnsure(unsure, args, allocator) ? undefined : settleText(output, unsure, args, call, allocator);
}

/** `translate`, between constants in ASCII. */
export function translateKernel(from: Value | undefined, to: Value | undefined): ScalarBinding['vectorized'] {
  if (!isAsciiText(from) || !isAsciiText(to)) return undefined;
  const table = Uint8Array.from({ length: 256 }, (_, byte) => {
    const place = from.indexOf(String.fromCharCode(byte));
    return place < 0 ? byte : (to.codePointAt(place) ?? DROPPED);
  });
  return ([column], allocator) => {
    const text = column as TextVector;
    const [packed, offsets] = [allocator.bytes(text.byteCount() + SLACK), allocator.int32s(text.length + 1)];
    kernel.translateTexts(
      ...text.addresses(),
      text.length,
      inputAddress(table),
      outputAddress(packed),
      outputAddress(offsets),
    );
    return TextVector.packed(STRING, packed, offsets, text.nulls);
  };
}

export function reverseKernel(call: ScalarBinding['call']): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const text = args[0] as TextVector;
    const { length } = text;
    const reversed = allocateSlices(allocator.bytes(text.byteCount() + SLACK), length, allocator);
    const unsure = allocator.bytes(length);
    const output = [outputAddress(reversed.bytes), ...sliceAddresses(reversed), outputAddress(unsure)] as const;
    kernel.reverseTexts(...text.addresses(), length, ...output);
    return settled(reversed, unsure, args, call, allocator);
  };
}

/** `lpad` or `rpad`, to a constant width with a constant filler in ASCII. */
export function padKernel(
  padsLeft: boolean,
  width: Value | undefined,
  filler: Value | undefined,
  call: ScalarBinding['call'],
): ScalarBinding['vectorized'] {
  if (typeof width !== 'number' || width < 0 || width > MAX_PADDED_WIDTH) return undefined;
  if (!isAsciiText(filler) || filler === '') return undefined;
  const padding = byteSource(''.padEnd(width, filler)).bytes;
  return (args, allocator) => {
    const text = args[0] as TextVector;
    const { length } = text;
    const padded = allocateSlices(allocator.bytes(length * width + SLACK), length, allocator);
    const unsure = allocator.bytes(length);
    const output = [outputAddress(padded.bytes), outputAddress(unsure)] as const;
    kernel.padTexts(...text.addresses(), length, padsLeft, inputAddress(padding), width, ...output);
    kernel.spaceSlices(width, width, length, ...sliceAddresses(padded));
    return settled(padded, unsure, args, call, allocator);
  };
}

/** What each character of two bytes becomes, if that has two bytes too and does not depend on its place, as a Σ's does. */
function caseTable(change: (text: string) => string): Uint8Array {
  const table = Buffer.alloc(2 * TWO_BYTE_END);
  for (let code = 0x80; code < TWO_BYTE_END; code++) {
    const character = String.fromCharCode(code);
    const changed = change(character);
    if (changed.length === 1 && Buffer.byteLength(changed) === 2 && character !== 'Σ') table.write(changed, 2 * code);
  }
  return table;
}

/** `upper` or `lower`. The kernel changes ASCII first, and then the other characters of the rows that have any. */
export function caseKernel(
  firstLetter: 'a' | 'A',
  change: (text: string) => string,
  call: (text: string) => string,
): ScalarBinding['vectorized'] {
  let table: Uint8Array | undefined;
  return ([column], allocator) => {
    const text = column as TextVector;
    const { type, length, nulls } = text;
    const size = text.byteCount();
    const output = new ByteBuilder(allocator, size);
    const offsets = allocator.int32s(length + 1).fill(0, 0, 1);
    kernel.packText(...text.addresses(), length, outputAddress(output.bytes), outputAddress(offsets));
    kernel.flipCase(outputAddress(output.bytes), size, firstLetter.charCodeAt(0));
    output.length = size;

    const [starts, ends] = [offsets.subarray(0, length), copy(offsets.subarray(1), allocator.int32s(length))];
    const rows = allocator.int32s(length);
    let count = kernel.findNonAscii(...text.addresses(), length, outputAddress(rows));
    if (count > 0) {
      table ??= caseTable(change);
      const changed = [outputAddress(output.bytes), inputAddress(starts), inputAddress(ends)] as const;
      count = kernel.recaseTexts(...changed, outputAddress(rows), count, inputAddress(table));
    }
    for (const row of rows.subarray(0, count)) {
      starts[row] = output.length;
      output.text(call(text.get(row) as string));
      ends[row] = output.length;
    }
    return new TextVector(type, output.bytes, starts, ends, nulls, output.view);
  };
}
