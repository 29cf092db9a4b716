import { LIMITS } from '../../errors/limits';
import { namedSet, otherCases } from './classes';

const ANY = String.raw`[\s\S]`;
const END = `(?!${ANY})`;
const WORD = String.raw`[\p{L}\p{Nd}\p{Mn}_]`;
const CONTROLS = new Map(Object.entries({ t: 9, n: 10, f: 12, r: 13, e: 27, a: 7 }));

/** A code point, or a set of them as it is written inside brackets. */
type Member = number | { readonly set: string; readonly negated: boolean };

const escaped = (code: number, special: RegExp): string => String.fromCodePoint(code).replace(special, '\\$&');

/**
 * Rewrites a Java pattern in syntax that means the same to JavaScript and to Oniguruma. Whatever depends on a flag,
 * such as `.`, `$` or a letter's case, is spelt out, so the result needs no flags of its own.
 */
export class Translator {
  /** It uses what JavaScript lacks: atomic groups, classes within classes, or `\G`. */
  needsEmulation = false;
  /** A back-reference ignores case, which cannot be spelt out. */
  foldsBackReferences = false;
  private readonly pattern: string;
  private at = 0;
  private groupCount = 0;

  constructor(
    pattern: string,
    private flags: string,
  ) {
    this.pattern = pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
      quoted === undefined ? whole : quoted.replace(/[\0-\x7f]/g, (c) => `\\x{${c.charCodeAt(0).toString(16)}}`),
    );
  }

  translate(): string {
    const source = this.sequence(0);
    if (this.at < this.pattern.length) throw new Error("a ')' closes no group");
    return source;
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const match = token.exec(this.pattern);
    if (match) this.at = token.lastIndex;
    return match;
  }

  private has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  private skipComments(): void {
    if (this.has('x')) this.take(/(?:\s|#.*)*/y);
  }

  private sequence(depth: number): string {
    if (depth > LIMITS.nesting) throw new Error(`it nests more than ${LIMITS.nesting} deep`);
    let source = '';
    for (this.skipComments(); this.at < this.pattern.length && this.pattern[this.at] !== ')'; this.skipComments()) {
      source += this.take(/\|/y) ? '|' : this.quantified(this.atom(depth));
    }
    return source;
  }

  private quantified(atom: string): string {
    this.skipComments();
    const match = this.take(/([*+?]|\{\d+(?:,\d*)?\})([?+]?)/y);
    if (!match) return atom;
    const [, count, manner] = match;
    if (manner !== '+') return `(?:${atom})${count}${manner}`;
    this.needsEmulation = true;
    return `(?>(?:${atom})${count})`;
  }

  private atom(depth: number): string {
    if (this.take(/\(/y)) return this.group(depth);
    if (this.take(/\[/y)) return this.characterClass(depth);
    const dangling = this.take(/[*+?{]/y);
    if (dangling) throw new Error(`'${dangling[0]}' has nothing to repeat`);
    const special = this.take(/[.^$]|\\[AzZbBRG]/y);
    if (special) return this.special(special[0]);
    const reference = this.backReference();
    if (reference) return reference;
    const member = this.member();
    if (typeof member !== 'number') return `[${member.negated ? '^' : ''}${member.set}]`;
    const others = this.otherCases(member, member);
    return others ? `[${String.fromCodePoint(member)}${others}]` : escaped(member, /[\\^$.*+?()[\]{}|]/);
  }

  private group(depth: number): string {
    const outerFlags = this.flags;
    const switches = this.take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])/y);
    if (switches) {
      const [, on, off = '', ending] = switches;
      this.flags = [...this.flags, ...on].filter((flag) => !off.includes(flag)).join('');
      if (ending === ')') return '';
    }
    const opening = switches ? '?:' : (this.take(/\?(?:[=!>]|<[=!]|<[a-zA-Z][a-zA-Z\d]*>)/y)?.[0] ?? '');
    if (opening === '' || /^\?<\w/.test(opening)) this.groupCount++;
    if (opening === '?>') this.needsEmulation = true;
    const inside = this.sequence(depth + 1);
    if (!this.take(/\)/y)) throw new Error("a '(' is never closed");
    this.flags = outerFlags;
    return `(${opening}${inside})`;
  }

  private special(token: string): string {
    const breaks = this.has('d') ? '\n' : '\n\r\x85\u2028\u2029';
    const lineBreak = this.has('d') ? '\n' : `(?:\r\n|[${breaks}])`;
    const notInsideBreak = this.has('d') ? '' : '(?!(?<=\r)\n)';
    const lastLineEnd = `(?=${lineBreak}?${END})${notInsideBreak}`;
    switch (token) {
      case '.':
        return this.has('s') ? ANY : `[^${breaks}]`;
      case '^':
        return this.has('m') ? `(?<![^${breaks}])(?=${ANY})${notInsideBreak}` : '^';
      case '$':
        return this.has('m') ? `(?![^${breaks}])${notInsideBreak}` : lastLineEnd;
      case '\\A':
        return '^';
      case '\\Z':
        return lastLineEnd;
      case '\\z':
        return END;
      case '\\b':
        return `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
      case '\\B':
        return `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`;
      case '\\R':
        return `(?:\r\n|[${namedSet('v', false)}])`;
      default:
        this.needsEmulation = true;
        return token;
    }
  }

  /** A second digit belongs to the reference only if there is such a group by then. */
  private backReference(): string | undefined {
    const match = this.take(/\\(?:k<\w+>|([1-9])(?=(\d?)))/y);
    if (!match) return undefined;
    const [reference, first, second] = match;
    this.foldsBackReferences ||= this.has('i');
    const digit = second && Number(first + second) <= this.groupCount ? this.take(/\d/y)?.[0] : '';
    return `(?:${reference}${digit})`;
  }

  private characterClass(depth: number): string {
    if (depth > LIMITS.nesting) throw new Error(`it nests more than ${LIMITS.nesting} deep`);
    const negation = this.take(/\^?/y)?.[0];
    let inside = '';
    // A bracket that comes first is a member.
    for (this.skipComments(); inside === '' || !this.take(/\]/y); this.skipComments()) {
      if (this.at === this.pattern.length) throw new Error("a '[' is never closed");
      const operator = this.take(/\[|&&/y)?.[0];
      if (operator) this.needsEmulation = true;
      inside += operator === '[' ? this.characterClass(depth + 1) : (operator ?? this.range());
    }
    return `[${negation}${inside}]`;
  }

  private range(): string {
    const first = this.member();
    if (typeof first !== 'number') return first.negated ? this.complement(first.set) : first.set;
    const last = this.take(/-(?![[\]]|$)/y) ? this.member() : first;
    if (typeof last !== 'number' || last < first) throw new Error('a range of characters runs backwards');
    // A literal `&` must not pair up with its neighbour.
    const [from, to] = [first, last].map((code) => (code === 0x26 ? '\\x26' : escaped(code, /[\\^[\]-]/)));
    return (first === last ? from : `${from}-${to}`) + this.otherCases(first, last);
  }

  private complement(set: string): string {
    if (/^\\p\{[^}]*\}$/.test(set)) return set.replace('p', 'P');
    this.needsEmulation = true;
    return `[^${set}]`;
  }

  private otherCases(first: number, last: number): string {
    return this.has('i') ? otherCases(first, last, this.has('u') || this.has('U')) : '';
  }

  private member(): Member {
    const named = this.take(/\\(?:([dswhvDSWHV])|[pP](?:\{([^}]*)\}|(\w)))/y);
    if (named) {
      const set = namedSet(named[1]?.toLowerCase() ?? named[2] ?? named[3], this.has('U'));
      return { set, negated: /^\\[A-Z]/.test(named[0]) };
    }
    const units = this.take(/\\u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)/y);
    if (units) return 0x10000 + ((Number(`0x${units[1]}`) & 0x3ff) << 10) + (Number(`0x${units[2]}`) & 0x3ff);
    const hex = this.take(/\\(?:x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|u([\da-fA-F]{4}))/y);
    if (hex) return Number.parseInt(hex[1] ?? hex[2] ?? hex[3], 16);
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
