import { LIMITS } from '../../errors/limits';
import { specialNode } from './anchors';
import { escapedSet, namedSet } from './classes';
import { type CharacterSet, complement, type Folding, foldedRange, intersectSets, SURROGATE, union } from './sets';
import { type Pattern, type PatternNode, type Repeat, somePatternNode } from './tree';

const CONTROLS = new Map(Object.entries({ t: 9, n: 10, f: 12, r: 13, e: 27, a: 7 }));
const COUNTS: Readonly<Record<string, readonly number[]>> = { '*': [0, Infinity], '+': [1, Infinity], '?': [0, 1] };
const MANNERS: Readonly<Record<string, Repeat['manner']>> = { '': 'greedy', '?': 'lazy', '+': 'possessive' };
const EMPTY: PatternNode = { kind: 'sequence', parts: [] };

/** Reads a pattern in the dialect of Java 8. `flags` are the letters of `(?i)` and its kin that hold from the start. */
export const parsePattern = (pattern: string, flags: string): Pattern => new Parser(pattern, flags).parse();

class Parser {
  private readonly pattern: string;
  private offset = 0;
  private groupCount = 0;
  private negatesNamedSet = false;
  private readonly groupNumbers = new Map<string, number>();

  constructor(
    pattern: string,
    private flags: string,
  ) {
    this.pattern = pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
      quoted === undefined ? whole : quoted.replace(/[\0-\x7f]/g, (c) => `\\x{${c.charCodeAt(0).toString(16)}}`),
    );
  }

  parse(): Pattern {
    const root = this.choice(0);
    if (this.offset < this.pattern.length) throw new Error("a ')' closes no group");
    const { groupCount, groupNumbers } = this;
    return { root, groupCount, groupNumbers, startsAtCodePoints: this.negatesNamedSet || SURROGATE.test(this.pattern) };
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.offset;
    const match = token.exec(this.pattern);
    if (match) this.offset = token.lastIndex;
    return match;
  }

  /** Passes any comment, and says whether the pattern goes on with something other than `endings`. */
  private goesOn(endings = ''): boolean {
    if (this.flags.includes('x')) this.take(/(?:[ \t-\r]|#.*)*/y);
    return this.offset < this.pattern.length && !endings.includes(this.pattern[this.offset]);
  }

  private get folding(): Folding {
    if (!this.flags.includes('i')) return 'none';
    return this.flags.includes('u') ? 'unicode' : 'ascii';
  }

  private choice(depth: number): PatternNode {
    checkDepth(depth);
    const alternatives: PatternNode[] = [];
    do {
      const parts: PatternNode[] = [];
      while (this.goesOn('|)'))
        if (!this.switchFlags(/\(\?([idmsuxU]*)(?:-([idmsuxU]*))?\)/y)) parts.push(this.repeated(this.atom(depth)));
      alternatives.push(parts.length === 1 ? parts[0] : { kind: 'sequence', parts });
    } while (this.take(/\|/y));
    return alternatives.length === 1 ? alternatives[0] : { kind: 'choice', parts: alternatives };
  }

  private switchFlags(token: RegExp): boolean {
    const match = this.take(token);
    if (!match) return false;
    const [on, off] = [match[1], match[2] ?? ''].map((letters) => letters.replace('U', 'Uu'));
    this.flags = [...this.flags, ...on].filter((flag) => !off.includes(flag)).join('');
    return true;
  }

  private repeated(body: PatternNode): PatternNode {
    const match = this.goesOn() && this.take(/([*+?]|\{(\d+)(?:,(\d*))?\})([?+]?)/y);
    if (!match) return body;
    const [, count, first, last = first, manner] = match;
    const [least, most] = COUNTS[count] ?? [Number(first), last === '' ? Infinity : Number(last)];
    if (most < least) throw new Error(`the numbers in ${count} are out of order`);
    return { kind: 'repeat', body, least, most, manner: MANNERS[manner] };
  }

  private atom(depth: number): PatternNode {
    if (this.take(/\(/y)) return this.group(depth);
    if (this.take(/\[/y)) return { kind: 'character', set: this.characterClass(depth + 1) };
    // Java lets a count follow nothing, as the second does in `a{2}{3}`, and repeats the empty string.
    if (this.take(/(?=\{\d+(?:,\d*)?\})/y)) return EMPTY;
    const dangling = this.take(/[*+?{]/y);
    if (dangling) throw new Error(`'${dangling[0]}' has nothing to repeat`);
    const special = this.take(/[.^$]|\\[AzZbBRG]/y);
    if (special) return specialNode(special[0], this.flags);
    const number = this.referredGroup();
    if (number !== undefined) return { kind: 'reference', number, folding: this.folding };
    const member = this.member();
    return { kind: 'character', set: typeof member === 'number' ? foldedRange(member, member, this.folding) : member };
  }

  private group(depth: number): PatternNode {
    const outerFlags = this.flags;
    const wrap = this.switchFlags(/\?([idmsuxU]*)(?:-([idmsuxU]*))?:/y) ? plainGroup : this.groupOpening();
    const body = this.choice(depth + 1);
    if (!this.take(/\)/y)) throw new Error("a '(' is never closed");
    this.flags = outerFlags;
    return wrap(body);
  }

  private groupOpening(): (body: PatternNode) => PatternNode {
    if (this.take(/\?>/y)) return (body) => ({ kind: 'atomic', body });
    const look = this.take(/\?(<?)([=!])/y);
    if (look) {
      const isNegated = look[2] === '!';
      if (!look[1]) return (body) => ({ kind: 'lookahead', isNegated, body });
      const stepsByCodePoint = SURROGATE.test(this.pattern.slice(this.offset));
      return (body) => {
        if (somePatternNode(body, (node) => node.kind === 'reference')) {
          throw new Error('a look-behind cannot refer to a group');
        }
        return { kind: 'lookbehind', isNegated, body, stepsByCodePoint };
      };
    }
    const name = this.take(/\?<([a-zA-Z][a-zA-Z\d]*)>/y)?.[1];
    const number = ++this.groupCount;
    if (name && this.groupNumbers.has(name)) throw new Error(`two groups are named ${name}`);
    if (name) this.groupNumbers.set(name, number);
    return (body) => ({ kind: 'group', number, name, body });
  }

  private referredGroup(): number | undefined {
    const name = this.take(/\\k<(\w+)>/y)?.[1];
    if (name && !this.groupNumbers.has(name)) throw new Error(`no group before \\k<${name}> has that name`);
    if (name) return this.groupNumbers.get(name);
    let digits = this.take(/\\([1-9])/y)?.[1];
    if (digits === undefined) return undefined;
    // A further digit belongs to the reference only if there is such a group by then.
    const isNumberGoingOn = (next = ''): boolean => /\d/.test(next) && Number(digits + next) <= this.groupCount;
    while (isNumberGoingOn(this.pattern[this.offset])) digits += this.pattern[this.offset++];
    return Number(digits);
  }

  /** Java has no POSIX brackets: `[[:digit:]]` is a class that holds the class of `:`, `d`, `i`, `g` and `t`. */
  private characterClass(depth: number): CharacterSet {
    checkDepth(depth);
    const set = this.classMembers(depth, this.take(/\^/y) !== null);
    this.take(/\]/y);
    return set;
  }

  /** In Java 8, `^` negates a class's own characters, but neither a class within it nor what follows `&&`. */
  private classMembers(depth: number, isNegated: boolean): CharacterSet {
    let set: CharacterSet | undefined;
    // A closing bracket that comes first is a member.
    while (this.goesOn(set ? ']' : '')) {
      if (this.take(/\[/y)) {
        const inner = this.characterClass(depth + 1);
        set = set ? union(set, inner) : inner;
      } else if (this.take(/&&/y)) {
        checkDepth(depth + 1);
        if (!this.goesOn(']&')) throw new Error("'&&' has no set after it");
        const right = this.intersected(depth + 1);
        set = set ? intersectSets(set, right) : right;
      } else if (isNegated) {
        const outside = complement(this.range());
        set = set ? intersectSets(set, outside) : outside;
      } else set = set ? union(set, this.range()) : this.range();
    }
    if (!set || this.offset === this.pattern.length) throw new Error("a '[' is never closed");
    return set;
  }

  /** What follows `&&` is some classes, or else all the other members, which then replace those classes. */
  private intersected(depth: number): CharacterSet {
    const classes: CharacterSet[] = [];
    while (this.goesOn() && this.take(/\[/y)) classes.push(this.characterClass(depth));
    return classes.length === 0 || this.goesOn(']&') ? this.classMembers(depth, false) : classes.reduce(union);
  }

  private range(): CharacterSet {
    const first = this.member();
    if (typeof first !== 'number') return first;
    const last = this.take(/-(?![[\]]|$)/y) ? this.member() : first;
    if (typeof last !== 'number' || last < first) throw new Error('a range of characters runs backwards');
    return foldedRange(first, last, this.folding);
  }

  /** A code point, or a named set of them. */
  private member(): number | CharacterSet {
    const unicode = this.flags.includes('U');
    const escaped = this.take(/\\([dswhvDSWHV])/y);
    if (escaped) return escapedSet(escaped[1], unicode);
    const named = this.take(/\\([pP])(?:\{([^}]*)\}|(\w))/y);
    if (!named) return this.codePoint();
    const set = namedSet(named[2] ?? named[3], unicode);
    this.negatesNamedSet ||= named[1] === 'P';
    return named[1] === 'P' ? complement(set) : set;
  }

  private codePoint(): number {
    const units = this.take(/\\u([dD][89abAB][\da-fA-F]{2})\\u([dD][c-fC-F][\da-fA-F]{2})/y);
    if (units) return 0x10000 + ((Number(`0x${units[1]}`) & 0x3ff) << 10) + (Number(`0x${units[2]}`) & 0x3ff);
    const hex = this.take(/\\(?:x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|u([\da-fA-F]{4}))/y);
    if (hex) {
      const code = Number.parseInt(hex[1] ?? hex[2] ?? hex[3], 16);
      if (code > 0x10ffff) throw new Error(`${hex[0]} is past the last character`);
      return code;
    }
    const octal = this.take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return Number.parseInt(octal[1], 8);
    const control = this.take(/\\c(.)/y);
    if (control) return control[1].charCodeAt(0) ^ 64;
    const [, backslash, character] = this.take(/(\\?)(.?)/suy) ?? [];
    if (character === '') throw new Error('it ends in a backslash');
    if (!backslash || !/[a-zA-Z\d]/.test(character)) return character.codePointAt(0) ?? 0;
    const code = CONTROLS.get(character);
    if (code === undefined) throw new Error(`\\${character} has no meaning`);
    return code;
  }
}

/** It stays a node of its own, since Java repeats a group differently from a single character. */
const plainGroup = (body: PatternNode): PatternNode => ({ kind: 'sequence', parts: [body] });

function checkDepth(depth: number): void {
  if (depth > LIMITS.nesting) throw new Error(`it nests more than ${LIMITS.nesting} deep`);
}
