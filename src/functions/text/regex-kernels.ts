// The functions of regular expressions on whole columns, for constant patterns.
import { LIMITS } from '../../errors/limits';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { BOOLEAN } from '../../types';
import type { Value } from '../../types/values';
import { allocateFixed, type FixedVector, TextVector } from '../../vectors';
import { settle } from '../../vectors/kernels';
import { allocateSlices, isMostlyUnsure, settleText, sliceAddresses } from '../../vectors/text-results';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { compileRegex } from './regex-program';

/** Compiling takes a few milliseconds, in which the plain definition does about this many rows. */
export const ROWS_BEFORE_COMPILING = 2000;
const SCRATCH_BYTES = 32_768;

interface Search {
  readonly text: TextVector;
  readonly groupCount: number;
  /** The first arguments of each of these kernels, and the last. */
  readonly input: () => readonly [
    text: number,
    starts: number,
    ends: number,
    count: number,
    program: number,
    scratch: number,
  ];
  readonly unsure: number;
}

function searching(
  pattern: Value | undefined,
  call: (text: string) => Value,
  run: (search: Search, allocator: Allocator) => FixedVector | TextVector | undefined,
): ScalarBinding['vectorized'] {
  if (typeof pattern !== 'string' || pattern === '') return undefined;
  const compile = rememberLast(compileRegex);
  let rowsSeen = 0;
  return ([argument], allocator) => {
    const text = argument as TextVector;
    rowsSeen += text.length;
    const program = rowsSeen >= ROWS_BEFORE_COMPILING ? compile(pattern) : undefined;
    if (!program) return undefined;
    const [scratch, unsure] = [allocator.bytes(SCRATCH_BYTES), allocator.bytes(text.length)];
    const input: Search['input'] = () => [
      ...text.addresses(),
      text.length,
      inputAddress(program.bytes),
      outputAddress(scratch),
    ];
    const output = run({ text, groupCount: program.groupCount, input, unsure: outputAddress(unsure) }, allocator);
    if (!output || isMostlyUnsure(unsure, [text], allocator)) return undefined;
    return output instanceof TextVector
      ? settleText(output, unsure, [text], call, allocator)
      : settle(output, unsure, [text], call, allocator);
  };
}

export function regexTester(pattern: Value | undefined, call: (text: string) => Value): ScalarBinding['vectorized'] {
  return searching(pattern, call, ({ text, input, unsure }, allocator) => {
    const matches = allocateFixed(BOOLEAN, text.length, allocator);
    kernel.testRegex(...input(), outputAddress(matches.words), unsure);
    return matches;
  });
}

export function regexExtractor(
  pattern: Value | undefined,
  group: number,
  call: (text: string) => Value,
): ScalarBinding['vectorized'] {
  return searching(pattern, call, ({ text, groupCount, input, unsure }, allocator) => {
    if (group < 0 || group > groupCount) return undefined;
    const nulls = allocator.bytes(text.length);
    const slices = allocateSlices(text.bytes, text.length, allocator, nulls);
    kernel.extractRegex(...input(), group, ...sliceAddresses(slices), outputAddress(nulls), unsure);
    return slices;
  });
}

/** As the kernel takes it, unless it has a fault, a named group, or a group's number that runs into more digits. */
function layOutReplacement(replacement: string, groupCount: number): Uint8Array | undefined {
  const tokens = [...replacement.matchAll(/\$(\d)(?!\d)|\\(.)|([^\\$]+)|./gs)];
  const words = [tokens.length];
  const texts: Uint8Array[] = [];
  let offset = 4 + 8 * tokens.length;
  for (const [, group, quoted, text = quoted] of tokens) {
    if (text !== undefined) {
      const bytes = encodeText(text);
      texts.push(bytes);
      words.push(offset, bytes.length);
      offset += bytes.length;
    } else if (Number(group) <= groupCount) words.push(Number(group), -1);
    else return undefined;
  }
  return Buffer.concat([new Uint8Array(Int32Array.from(words).buffer), ...texts]);
}

export function regexReplacer(
  pattern: Value | undefined,
  replacement: Value | undefined,
  call: (text: string) => Value,
): ScalarBinding['vectorized'] {
  if (typeof replacement !== 'string' || /[\ud800-\udfff]/.test(replacement)) return undefined;
  const layOut = rememberLast((groupCount: number) => layOutReplacement(replacement, groupCount));
  // The room that the results needed, for each byte of the input, is remembered for the next batch.
  let growth = 1.5;
  return searching(pattern, call, ({ text, groupCount, input, unsure }, allocator) => {
    const parts = layOut(groupCount);
    for (const size = text.byteCount() + text.length; parts && growth * size <= LIMITS.rowBytes; growth *= 2) {
      const capacity = Math.floor(growth * size);
      const results = allocateSlices(allocator.bytes(capacity + SLACK), text.length, allocator);
      const output = [outputAddress(results.bytes), capacity, ...sliceAddresses(results), unsure] as const;
      if (kernel.replaceRegex(...input(), inputAddress(parts), ...output)) return results;
    }
    return undefined;
  });
}
