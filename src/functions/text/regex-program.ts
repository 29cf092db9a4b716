// Compiles a regular expression for the kernel's matcher, which works on a column's bytes and so makes no strings.
//
// A program is a list of instructions, each of which either moves on or fails. A failure goes back to the latest choice:
// a fork's other branch, or a run of characters with one fewer. Only a pattern that means the same in Java and JavaScript
// is compiled, since it then means what any backtracking matcher finds, and only if it has no look-around or reference.
import { specialNode } from '../../text/java-regex/anchors';
import { parsePattern } from '../../text/java-regex/parser';
import { type CharacterSet, sourceOf } from '../../text/java-regex/sets';
import { translate } from '../../text/java-regex/translator';
import type { PatternNode, Repeat } from '../../text/java-regex/tree';

/** As `kernel/functions/regex.ts` numbers them. */
enum Operation {
  /** The offset and length of some bytes. */
  Literal,
  /** The offset of a set, and the fewest and the most of its characters to take. */
  Run,
  /** How many instructions away the first choice is, and the second. */
  Fork,
  Jump,
  /** The slot, a group's start or end, that is to hold the position. */
  Save,
  TextStart,
  TextEnd,
  LastLineEnd,
  WordBoundary,
  Match,
}

/** In place of an offset, an instruction has the bytes themselves until the program is laid out. */
type Instruction = readonly [operation: Operation, first?: number | Uint8Array, second?: number, third?: number];

export interface RegexProgram {
  readonly bytes: Uint8Array;
  readonly groupCount: number;
}

const MAX_INSTRUCTIONS = 1000;
const MAX_GROUPS = 31;
const MAX_SETS = 48;
const UNBOUNDED = 2 ** 31 - 1;
const CODES = 0x10000;
const INSTRUCTION_BYTES = 16;
const HEADER_BYTES = 16;
const FIRST_BYTES = 256;

const ANCHORS = {
  '\\A': Operation.TextStart,
  '\\z': Operation.TextEnd,
  $: Operation.LastLineEnd,
  '\\b': Operation.WordBoundary,
};

class Unsupported extends Error {}

let everyCharacter: string | undefined;

/** A bit for each code up to U+FFFF. The platform's engine finds the set's ranges in a string of all of them. */
function bitsOf(source: string): Uint8Array {
  everyCharacter ??= spellEveryCharacter();
  const bits = new Uint8Array(CODES / 8);
  for (const { index, 0: range } of everyCharacter.matchAll(new RegExp(`${source}+`, 'gu'))) {
    const end = index + range.length;
    const [firstByte, lastByte] = [index >> 3, (end - 1) >> 3];
    const [fromFirst, toLast] = [0xff << (index & 7), 0xff >> (-end & 7)];
    bits.fill(0xff, firstByte + 1, lastByte);
    bits[firstByte] |= firstByte === lastByte ? fromFirst & toLast : fromFirst;
    if (lastByte > firstByte) bits[lastByte] |= toLast;
  }
  return bits;
}

function spellEveryCharacter(): string {
  const codes = new Uint16Array(CODES);
  for (let code = 0; code < CODES; code++) codes[code] = code;
  // The kernel meets no surrogates, and two of them must not pair up here.
  return Buffer.from(codes.fill(0, 0xd800, 0xe000).buffer).toString('utf16le');
}

/** The one character of a node that stands for a plain character. */
function characterOf(node: PatternNode): string | undefined {
  if (node.kind !== 'character' || node.set.isNegated) return undefined;
  const digits = /^\\u\{(?!d[89a-f]..)([\da-f]{1,4})\}$/.exec(node.set.members)?.[1];
  return digits && String.fromCharCode(Number.parseInt(digits, 16));
}

const literal = (text: string): Instruction => [Operation.Literal, Buffer.from(text), Buffer.byteLength(text)];

function either(first: Instruction[], second: Instruction[]): Instruction[] {
  return [[Operation.Fork, 1, first.length + 2], ...first, [Operation.Jump, second.length + 1], ...second];
}

class Compiler {
  private readonly sets = new Map<string, Uint8Array>();

  compile(node: PatternNode): Instruction[] {
    const instructions = this.instructionsOf(node);
    if (instructions.length > MAX_INSTRUCTIONS || this.sets.size > MAX_SETS) throw new Unsupported();
    return instructions;
  }

  private instructionsOf(node: PatternNode): Instruction[] {
    switch (node.kind) {
      case 'character':
        return this.sequence([node]);
      case 'sequence':
        return this.sequence(node.parts);
      case 'choice':
        return node.parts.map((part) => this.compile(part)).reduceRight((others, first) => either(first, others));
      case 'group':
        return [[Operation.Save, 2 * node.number], ...this.compile(node.body), [Operation.Save, 2 * node.number + 1]];
      case 'repeat':
        return this.repeat(node);
      case 'anchor':
        for (const [token, operation] of Object.entries(ANCHORS))
          if ((specialNode(token, '') as typeof node).source === node.source) return [[operation]];
    }
    throw new Unsupported();
  }

  /** Plain characters in a row become one instruction. */
  private sequence(parts: readonly PatternNode[]): Instruction[] {
    let text = '';
    return parts.flatMap((part, index) => {
      const character = characterOf(part);
      if (character === undefined) {
        text = '';
        return part.kind === 'character' ? [this.run(part.set, 1, 1)] : this.compile(part);
      }
      text += character;
      return index + 1 < parts.length && characterOf(parts[index + 1]) !== undefined ? [] : [literal(text)];
    });
  }

  private run(set: CharacterSet, least: number, most: number): Instruction {
    const source = sourceOf(set);
    if (!this.sets.has(source)) this.sets.set(source, bitsOf(source));
    return [Operation.Run, this.sets.get(source), Math.min(least, UNBOUNDED), Math.min(most, UNBOUNDED)];
  }

  /** The body is written out for each round that it must or may have. */
  private repeat({ body, least, most, manner }: Repeat): Instruction[] {
    if (body.kind === 'character' && manner === 'greedy') return [this.run(body.set, least, most)];
    const round = this.compile(body);
    if ((most === Infinity ? least : most) * round.length > MAX_INSTRUCTIONS) throw new Unsupported();
    const optional = (part: Instruction[]): Instruction[] => [
      manner === 'lazy' ? [Operation.Fork, part.length + 1, 1] : [Operation.Fork, 1, part.length + 1],
      ...part,
    ];
    let rest = most === Infinity ? optional([...round, [Operation.Jump, -round.length - 1]]) : [];
    for (let count = least; count < most && most < Infinity; count++) rest = optional([...round, ...rest]);
    return [...Array.from({ length: least }, () => round).flat(), ...rest];
  }
}

/** Marks the bytes at which a match could begin, so that a search can skip the others. */
function firstBytesOf(instructions: readonly Instruction[]): Uint8Array {
  const firsts = new Uint8Array(FIRST_BYTES).fill(1, 0xc0);
  const reached = new Set([0]);
  for (const place of reached) {
    const [operation, first = 0, second = 0] = instructions[place];
    if (operation === Operation.Match) return firsts.fill(1, 0, 0x80);
    if (typeof first === 'number') {
      reached.add(place + (operation === Operation.Fork || operation === Operation.Jump ? first : 1));
      if (operation === Operation.Fork) reached.add(place + second);
    } else if (operation === Operation.Literal) firsts[first[0]] = 1;
    else {
      for (let code = 0; code < 0x80; code++) firsts[code] |= (first[code >> 3] >> (code & 7)) & 1;
      if (second === 0) reached.add(place + 1);
    }
  }
  return firsts;
}

/** The literals that no fork or jump passes over, so that every match has them. */
function requiredLiterals(instructions: readonly Instruction[]): Instruction[] {
  let skippableUntil = 0;
  return instructions.filter(([operation, first, second = 0], place) => {
    if (operation === Operation.Fork || operation === Operation.Jump)
      skippableUntil = Math.max(skippableUntil, place + Math.max(first as number, second));
    return operation === Operation.Literal && place >= skippableUntil;
  });
}

function layOut(instructions: readonly Instruction[], groupCount: number): Uint8Array {
  const offsets = new Map<Uint8Array, number>();
  let size = HEADER_BYTES + FIRST_BYTES + INSTRUCTION_BYTES * instructions.length;
  for (const [, data] of instructions) {
    if (typeof data !== 'object' || offsets.has(data)) continue;
    offsets.set(data, size);
    size += data.length;
  }
  const wordsOf = ([operation, first = 0, second = 0, third = 0]: Instruction): number[] => [
    operation,
    typeof first === 'number' ? first : (offsets.get(first) as number),
    second,
    third,
  ];
  const opening = instructions.find(([operation]) => operation !== Operation.Save) as Instruction;
  const startsWithLiteral = opening[0] === Operation.Literal;
  const [longest = literal('')] = requiredLiterals(instructions).sort(([, , a = 0], [, , b = 0]) => b - a);
  const [, offset, length] = wordsOf(startsWithLiteral ? opening : longest);
  return Buffer.concat([
    new Uint8Array(Int32Array.of(groupCount, offset, length, Number(startsWithLiteral)).buffer),
    firstBytesOf(instructions),
    new Uint8Array(Int32Array.from(instructions.flatMap(wordsOf)).buffer),
    ...offsets.keys(),
  ]);
}

/** Gives `undefined` for a valid pattern that the kernel cannot run. */
export function compileRegex(pattern: string): RegexProgram | undefined {
  const { root, groupCount } = parsePattern(pattern, '');
  if (groupCount > MAX_GROUPS || translate(root) === undefined) return undefined;
  try {
    return { bytes: layOut([...new Compiler().compile(root), [Operation.Match]], groupCount), groupCount };
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}
