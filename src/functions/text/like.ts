import { copy, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { BOOLEAN, STRING } from '../../types';
import { Int32Vector, type TextVector } from '../../vectors';
import { withNulls } from '../../vectors/kernels';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, scalar, sigWith } from '../signature';
import { Needle, skipBack, skipForward } from './utf8';

/** What stands between two `%`: runs of literal text, with a `_` between each run and the next. */
class Segment {
  private readonly runs: readonly Needle[];
  readonly characters: number;

  constructor(runs: readonly string[]) {
    this.runs = runs.map((run) => new Needle(run));
    this.characters = [...runs.join('_')].length;
  }

  /** Where a match that begins at `start` ends, or -1. */
  matchAt(bytes: Uint8Array, start: number, end: number): number {
    const { runs } = this;
    let at = start;
    for (let i = 0; i < runs.length; i++) {
      if (i > 0) {
        if (at === end) return -1;
        at = skipForward(bytes, at, end, 1);
      }
      if (!runs[i].isAt(bytes, at, end)) return -1;
      at += runs[i].length;
    }
    return at;
  }

  /** Where a match that ends at `end` begins, or -1. */
  matchBefore(bytes: Uint8Array, start: number, end: number): number {
    const at = this.runs.length === 1 ? end - this.runs[0].length : skipBack(bytes, start, end, this.characters);
    return at >= start && this.matchAt(bytes, at, end) === end ? at : -1;
  }

  /** Where the first match ends, or -1. */
  find(bytes: Uint8Array, start: number, end: number): number {
    const first = this.runs[0];
    for (let at = start; at < end; at = skipForward(bytes, at, end, 1)) {
      at = first.find(bytes, at, end);
      if (at < 0) break;
      const after = this.runs.length === 1 ? at + first.length : this.matchAt(bytes, at, end);
      if (after >= 0) return after;
    }
    return -1;
  }
}

const unescaped = (run: string): string => run.replace(/\\([%_])/g, '$1');

/** A LIKE pattern over UTF-8. Taking each segment at its first match is always right, so it never backtracks. */
class LikePattern {
  private readonly head: Segment;
  private readonly middle: readonly Segment[];
  /** Absent from a pattern with no `%`. */
  private readonly tail: Segment | undefined;

  constructor(pattern: string) {
    // A backslash escapes only a wildcard. Before anything else, even another backslash, it is itself.
    const segments = pattern.split(/(?<!\\)%/).map((segment) => new Segment(segment.split(/(?<!\\)_/).map(unescaped)));
    this.head = segments[0];
    this.middle = segments.slice(1, -1).filter((segment) => segment.characters > 0);
    this.tail = segments.length > 1 ? segments.at(-1) : undefined;
  }

  matches(bytes: Uint8Array, start: number, end: number): boolean {
    const { head, middle, tail } = this;
    let at = head.characters === 0 ? start : head.matchAt(bytes, start, end);
    if (tail === undefined || at < 0) return at === end;
    const limit = tail.characters === 0 ? end : tail.matchBefore(bytes, at, end);
    if (limit < 0) return false;
    for (let i = 0; i < middle.length && at >= 0; i++) at = middle[i].find(bytes, at, limit);
    return at >= 0;
  }
}

/** The kernel looks for the pattern's literal runs, in order. Only a row that has them all can match. */
function vectorized(text: string): ScalarBinding['vectorized'] {
  const pattern = new LikePattern(text);
  const needles = text.split(/(?<!\\)[%_]/).flatMap((run) => (run === '' ? [] : [encodeText(unescaped(run))]));
  const needsOnlyRuns = /^%.*(?<!\\)%$/s.test(text) && !/(?<!\\)_/.test(text);
  return ([column], allocator) => {
    const { bytes, starts, ends, nulls, length } = column as TextVector;
    const cursors = copy(starts, allocator.int32s(length));
    for (const needle of needles)
      kernel.skipPast(
        inputAddress(bytes),
        outputAddress(cursors),
        inputAddress(ends),
        length,
        inputAddress(needle),
        needle.length,
      );
    if (needsOnlyRuns) {
      kernel.markSomewhere(outputAddress(cursors), length);
      return withNulls(new Int32Vector(BOOLEAN, cursors), nulls);
    }
    const rows = allocator.int32s(length);
    const count = kernel.selectIntRange(
      outputAddress(cursors),
      inputAddress(nulls),
      length,
      0,
      2 ** 31 - 1,
      outputAddress(rows),
    );
    const matches = zeroed(cursors);
    for (let i = 0; i < count; i++) {
      matches[rows[i]] = pattern.matches(bytes, starts[rows[i]], ends[rows[i]]) ? 1 : 0;
    }
    return new Int32Vector(BOOLEAN, matches, nulls);
  };
}

function implement({ args }: CallSite): Omit<ScalarBinding, 'parameters'> {
  const compile = rememberLast((pattern: string) => new LikePattern(pattern));
  const { constant } = args[1];
  return {
    result: BOOLEAN,
    call: (text: string, pattern: string): boolean => {
      const bytes = encodeText(text);
      return compile(pattern).matches(bytes, 0, bytes.length);
    },
    vectorized: typeof constant === 'string' ? vectorized(constant) : undefined,
  };
}

export const like = scalar('like', {
  usage: 'str LIKE pattern',
  doc: 'Whether all of str matches the pattern, in which `_` stands for one character and `%` for any number. A backslash makes either literal.',
  examples: [
    ["'honeycomb' like 'h_n%b'", 'true'],
    ["'100 g' like '100\\%'", 'false'],
  ],
  signatures: [sigWith([STRING, STRING], implement)],
});
