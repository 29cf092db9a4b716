import { didYouMean, HiveletError } from '../../errors';
import { RESERVED } from '../text/keywords';
import { Name, spanOf, type Token } from '../text/tokens';

const DESCRIPTIONS = new Map([
  ['word', 'a name'],
  ['name', 'a name'],
  ['number', 'a number'],
  ['string', 'a string'],
  ['EOF', 'the end of the statement'],
]);
const MAX_LISTED = 8;

const isKeyword = (text: string): boolean => /^[A-Z_]+$/.test(text) && text !== 'EOF';

/** What the parser looked for in vain, at the furthest token that it reached and at the one before. */
export class Expectations {
  private index = 0;
  private here: string[] = [];
  private before: string[] = [];

  /** `what` is the name of a token type, or a description such as `an expression`. */
  add(index: number, what: string): void {
    if (index > this.index) {
      this.before = index === this.index + 1 ? this.here : [];
      this.here = [];
      this.index = index;
    }
    if (index === this.index) this.here.push(what);
    else if (index === this.index - 1) this.before.push(what);
  }

  toError(tokens: readonly Token[]): HiveletError {
    const found: Token | undefined = tokens[this.index];
    const previous: Token | undefined = tokens[this.index - 1];
    const expected = [...new Set(this.here.map(describe))];
    const message = `expected ${listOf(expected)}, found ${found ? excerpt(found) : 'the end of the statement'}`;
    // In `select a form t` the misspelt word passes for an alias, and the parser stops one word later.
    const previousHint = spelling(previous, this.before.includes('AS') ? [...this.before, ...this.here] : this.before);
    const hint = spelling(found, this.here);
    if (hint === undefined && previousHint !== undefined && found !== undefined) {
      return new HiveletError('syntax', `${message} after ${previous.image}`, {
        span: spanOf(previous),
        hint: previousHint,
      });
    }
    const end = previous ? spanOf(previous).end : 0;
    return new HiveletError('syntax', message, {
      span: found ? spanOf(found) : { start: end, end },
      hint: hint ?? reservedWordHint(found, previous, expected),
    });
  }
}

function describe(what: string): string {
  return DESCRIPTIONS.get(what) ?? (/^\W+$/.test(what) ? `'${what}'` : what);
}

function listOf(items: readonly string[]): string {
  // What was tried last is what the statement cannot do without.
  if (items.length > MAX_LISTED) return `${items.slice(0, MAX_LISTED - 1).join(', ')}, ... or ${items.at(-1)}`;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} or ${items.at(-1)}` : items[0];
}

function excerpt({ image, tokenType }: Token): string {
  if (image === tokenType.name && tokenType !== Name) return describe(image);
  const [start] = image.slice(0, 40).split(/[\r\n]/);
  return start === image ? image : `${start}...`;
}

function spelling(token: Token | undefined, expected: readonly string[]): string | undefined {
  if (token?.tokenType !== Name || !/^[a-z]{3,20}$/i.test(token.image)) return undefined;
  const keywords = expected.filter(isKeyword);
  const letters = (word: string): string => [...word.toUpperCase()].sort().join('');
  // Edit distance counts two swapped letters, the commonest slip, as two edits.
  const swapped = keywords.find((keyword) => letters(keyword) === letters(token.image));
  return swapped ? `did you mean ${swapped}?` : didYouMean(token.image, keywords);
}

function reservedWordHint(
  found: Token | undefined,
  previous: Token | undefined,
  expected: string[],
): string | undefined {
  if (!found || !RESERVED.has(found.tokenType.name)) return undefined;
  if (!expected.includes('a name') && !expected.includes('an expression')) return undefined;
  const { name } = found.tokenType;
  if (previous?.image === ',') return `remove the comma before ${name}, or write \`${found.image}\` if it is a name`;
  return `${name} is a reserved word: as a name, write \`${found.image}\``;
}
