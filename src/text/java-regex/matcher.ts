// A backtracking matcher with Java's rules, for what JavaScript's own would answer differently.
// Each node becomes a function that matches at a position and then calls the rest of the pattern. To backtrack is to
// return false.
import { foldedCase, membershipTest } from './sets';
import { isRigid, matchLengthsOf, type Pattern, type PatternNode, type Repeat } from './tree';

type Step = (position: number) => boolean;
type NodeOf<Kind> = PatternNode & { readonly kind: Kind };

const FAILED = -1;
const widthOf = (code: number): number => (code > 0xffff ? 2 : 1);

export const isInsidePair = (text: string, position: number): boolean => (text.codePointAt(position - 1) ?? 0) > 0xffff;

export class Matcher {
  private text = '';
  private previousEnd = 0;
  /** The start and end of each group in turn. */
  private readonly bounds: Int32Array;
  private readonly shortestMatch: number;
  private readonly matchAt: (position: number) => number;

  constructor(private readonly pattern: Pattern) {
    this.bounds = new Int32Array(2 * (pattern.groupCount + 1));
    [this.shortestMatch] = matchLengthsOf(pattern.root);
    this.matchAt = this.alone(pattern.root);
  }

  /** The first match that starts at `from` or later. `\G` matches at `previousEnd`. */
  find(text: string, from: number, previousEnd: number): RegExpExecArray | null {
    this.text = text;
    this.previousEnd = previousEnd;
    this.bounds.fill(FAILED);
    const { startsAtCodePoints } = this.pattern;
    const lastStart = text.length - this.shortestMatch;
    for (
      let start = from;
      start <= lastStart;
      start += startsAtCodePoints ? widthOf(text.codePointAt(start) ?? 0) : 1
    ) {
      const end = this.matchAt(start);
      if (end !== FAILED) return this.result(start, end);
    }
    return null;
  }

  private result(index: number, end: number): RegExpExecArray {
    const { groupCount, groupNumbers } = this.pattern;
    this.bounds.set([index, end]);
    const texts = Array.from({ length: groupCount + 1 }, (_, number) => this.captured(number));
    const groups = Object.fromEntries([...groupNumbers].map(([name, number]) => [name, texts[number]]));
    return Object.assign(texts, { index, input: this.text, groups }) as RegExpExecArray;
  }

  private captured(number: number): string | undefined {
    const start = this.bounds[2 * number] ?? FAILED;
    return start === FAILED ? undefined : this.text.slice(start, this.bounds[2 * number + 1]);
  }

  /** Matches a node with nothing after it, and gives where its first match ends. It is never tried another way. */
  private alone(node: PatternNode): (position: number) => number {
    let end = FAILED;
    const step = this.compile(node, (position) => {
      end = position;
      return true;
    });
    return (position) => (step(position) ? end : FAILED);
  }

  private compile(node: PatternNode, next: Step): Step {
    switch (node.kind) {
      case 'character': {
        const has = membershipTest(node.set);
        return (position) => {
          const code = this.text.codePointAt(position);
          return code !== undefined && has(code) && next(position + widthOf(code));
        };
      }
      case 'anchor': {
        const expression = new RegExp(node.source, 'uy');
        return (position) => {
          expression.lastIndex = position;
          return (
            (isInsidePair(this.text, position) ? node.insidePair === true : expression.test(this.text)) &&
            next(position)
          );
        };
      }
      case 'previousEnd':
        return (position) => position === this.previousEnd && next(position);
      case 'lineBreak':
        return (position) =>
          /[\n-\r\x85\u2028\u2029]/.test(this.text.charAt(position)) &&
          next(position + (this.text.startsWith('\r\n', position) ? 2 : 1));
      case 'sequence':
        return node.parts.reduceRight((rest: Step, part) => this.compile(part, rest), next);
      case 'choice': {
        const alternatives = node.parts.map((part) => this.compile(part, next));
        return (position) => alternatives.some((alternative) => alternative(position));
      }
      case 'group':
        return this.group(node, next);
      case 'atomic': {
        const match = this.alone(node.body);
        return (position) => {
          const end = match(position);
          return end !== FAILED && next(end);
        };
      }
      case 'lookahead': {
        const match = this.alone(node.body);
        return (position) => (match(position) === FAILED) === node.isNegated && next(position);
      }
      case 'lookbehind':
        return this.lookbehind(node, next);
      case 'reference':
        return this.reference(node, next);
      case 'repeat':
        return this.repeat(node, next);
    }
  }

  private group({ number, body }: NodeOf<'group'>, next: Step): Step {
    let opening = FAILED;
    const inside = this.compile(body, (end) => this.capturing(number, opening, end, next));
    return (position) => {
      const outer = opening;
      opening = position;
      const isMatch = inside(position);
      opening = outer;
      return isMatch;
    };
  }

  /** Goes on from the end of a group, and gives the group its earlier text back if that fails. */
  private capturing(number: number, start: number, end: number, next: Step): boolean {
    const { bounds } = this;
    const [earlierStart, earlierEnd] = [bounds[2 * number], bounds[2 * number + 1]];
    bounds[2 * number] = start;
    bounds[2 * number + 1] = end;
    if (next(end)) return true;
    bounds[2 * number] = earlierStart;
    bounds[2 * number + 1] = earlierEnd;
    return false;
  }

  /** Java matches forwards, from each start that the body's length allows, the nearest first. */
  private lookbehind({ body, isNegated, stepsByCodePoint }: NodeOf<'lookbehind'>, next: Step): Step {
    const [least, most] = matchLengthsOf(body);
    let end = FAILED;
    const inside = this.compile(body, (position) => position === end);
    const back = (start: number): number => start - (stepsByCodePoint && isInsidePair(this.text, start - 1) ? 2 : 1);
    return (position) => {
      end = position;
      let isFound = false;
      for (let [start, length] = [position, 0]; start >= 0 && length <= most && !isFound; start = back(start)) {
        isFound = length++ >= least && inside(start);
      }
      return isFound !== isNegated && next(position);
    };
  }

  private reference({ number, folding }: NodeOf<'reference'>, next: Step): Step {
    const fold = (text: string): string =>
      folding === 'none' ? text : Array.from(text, (letter) => foldedCase(letter.codePointAt(0) ?? 0, folding)).join();
    return (position) => {
      const wanted = this.captured(number);
      if (wanted === undefined) return false;
      const end = position + wanted.length;
      return fold(this.text.slice(position, end)) === fold(wanted) && next(end);
    };
  }

  private repeat(node: Repeat, next: Step): Step {
    const { body, least, most, manner } = node;
    if (manner === 'possessive') return this.repeatWhole(node, body, next);
    if (least === 0 && most === 1) {
      const once = this.compile(body, next);
      const [first, second] = manner === 'lazy' ? [next, once] : [once, next];
      return (position) => first(position) || second(position);
    }
    if (!isRigid(body) && body.kind !== 'atomic') return this.loop(node, next);
    return body.kind === 'group'
      ? this.repeatWhole(node, body.body, next, body.number)
      : this.repeatWhole(node, body, next);
  }

  /** Repeats what cannot match in a second way, and so needs no stack. The last round is what `group` captures. */
  private repeatWhole({ least, most, manner }: Repeat, body: PatternNode, next: Step, group?: number): Step {
    const match = this.alone(body);
    return (position) => {
      const ends = [position];
      const goOn = (rounds: number): boolean =>
        group === undefined || rounds === 0
          ? next(ends[rounds])
          : this.capturing(group, ends[rounds - 1], ends[rounds], next);
      for (let rounds = 0; ; rounds++) {
        if (manner === 'lazy' && rounds >= least && goOn(rounds)) return true;
        const end = rounds < most ? match(ends[rounds]) : FAILED;
        if (end === FAILED || (end === ends[rounds] && rounds >= least)) break;
        ends.push(end);
      }
      if (manner === 'lazy') return false;
      const fewest = manner === 'possessive' ? Math.max(least, ends.length - 1) : least;
      for (let rounds = ends.length - 1; rounds >= fewest; rounds--) if (goOn(rounds)) return true;
      return false;
    };
  }

  /** A round that matches nothing is the last, even if more are due. */
  private loop({ body, least, most, manner }: Repeat, next: Step): Step {
    let [rounds, roundStart] = [0, FAILED];
    const attempt = (step: Step, position: number, count: number): boolean => {
      const [earlierRounds, earlierStart] = [rounds, roundStart];
      [rounds, roundStart] = [count, position];
      const isMatch = step(position);
      [rounds, roundStart] = [earlierRounds, earlierStart];
      return isMatch;
    };
    const decide: Step = (position) => {
      if (rounds < least) return attempt(round, position, rounds + 1);
      if (manner === 'lazy') return next(position) || (rounds < most && attempt(round, position, rounds + 1));
      return (rounds < most && attempt(round, position, rounds + 1)) || next(position);
    };
    const round: Step = this.compile(body, (position) => (position === roundStart ? next(position) : decide(position)));
    return (position) => attempt(decide, position, 0);
  }
}
