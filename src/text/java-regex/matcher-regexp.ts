import { HiveletError } from '../../errors';
import { isInsidePair, Matcher } from './matcher';
import { SURROGATE } from './sets';
import { type Pattern, somePatternNode } from './tree';

export function tooManyRepeats(text: string): HiveletError {
  return new HiveletError('limit', `a regular expression repeats too often in a text of ${text.length} characters`, {
    hint: 'repeat a class, as in [ab]*, rather than a group, as in (a|b)*',
  });
}

/** A RegExp that asks the matcher. If the pattern has a translation, it asks only where surrogates could matter. */
export class MatcherRegExp extends RegExp {
  private readonly matcher: Matcher;
  /** The translation, tried at one position only. Without a look-behind, it is right wherever a character starts. */
  private readonly anchored: RegExp | undefined;
  private text = '';
  private hasSurrogates = false;
  private previousEnd = 0;

  constructor(
    pattern: Pattern,
    private readonly translation: RegExp | undefined,
    isGlobal: boolean,
  ) {
    super('', isGlobal ? 'g' : '');
    this.matcher = new Matcher(pattern);
    const looksBehind = somePatternNode(pattern.root, ({ kind }) => kind === 'lookbehind');
    this.anchored = translation && !looksBehind ? new RegExp(translation, 'uy') : undefined;
  }

  override exec(text: string): RegExpExecArray | null {
    const from = this.lastIndex;
    if (from === 0 || text !== this.text) {
      this.text = text;
      this.hasSurrogates = SURROGATE.test(text);
      this.previousEnd = from;
    }
    const match = this.find(text, from);
    this.previousEnd = match ? match.index + match[0].length : 0;
    if (this.global) this.lastIndex = this.previousEnd;
    return match;
  }

  private find(text: string, from: number): RegExpExecArray | null {
    if (this.translation && !this.hasSurrogates) return execFrom(this.translation, text, from);
    const match = this.anchored && !isInsidePair(text, from) && execFrom(this.anchored, text, from);
    try {
      return match || this.matcher.find(text, from, this.previousEnd);
    } catch (error) {
      throw error instanceof RangeError ? tooManyRepeats(text) : error;
    }
  }
}

function execFrom(expression: RegExp, text: string, from: number): RegExpExecArray | null {
  expression.lastIndex = from;
  return expression.exec(text);
}
