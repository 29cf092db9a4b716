import { HiveletError, type Span } from '../errors';
import { LIMITS } from '../errors/limits';
import type { Node } from './ast';
import { spanOf, type Token } from './text/tokens';

/** Later passes walk the tree by recursion, and a chain such as `a + b + ...` is as deep as it is long. */
const MAX_TREE_DEPTH = 1024;

const OPENERS = new Set(['(', '[', 'CASE']);
const CLOSERS = new Set([')', ']', 'END']);
const PREFIXES = new Set(['NOT', '!', '-', '+', '~']);

export function checkSize(text: string): void {
  if (Buffer.byteLength(text) <= LIMITS.statementBytes) return;
  throw new HiveletError('limit', `the statement is longer than the limit of ${LIMITS.statementBytes / 2 ** 20} MiB`, {
    hint: 'put the data in a file, and read or LOAD that',
  });
}

export function tooDeep(span?: Span): HiveletError {
  return new HiveletError('limit', `nesting is deeper than the limit of ${LIMITS.nesting} levels`, { span });
}

/**
 * Collects the tokens, and tells each opening bracket where its partner is. Deep nesting is refused here, before the
 * rest of the text is read and before the parser recurses into it.
 */
export function matchBrackets(source: Iterable<Token>): Token[] {
  const tokens: Token[] = [];
  const open: number[] = [];
  let prefixes = 0;
  for (const token of source) {
    // After a dot, CASE and END are field names.
    const name = tokens.at(-1)?.image === '.' ? '' : token.tokenType.name;
    prefixes = PREFIXES.has(name) ? prefixes + 1 : 0;
    if (OPENERS.has(name)) open.push(tokens.length);
    const opener = CLOSERS.has(name) ? open.pop() : undefined;
    if (opener !== undefined) tokens[opener].partner = tokens.length - opener;
    if (Math.max(open.length, prefixes) > LIMITS.nesting) throw tooDeep(spanOf(token));
    tokens.push(token);
  }
  return tokens;
}

export function checkTreeDepth(root: object, tokenCount: number): void {
  if (tokenCount <= MAX_TREE_DEPTH) return;
  const pending: [value: object, depth: number][] = [[root, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, parentDepth] = next;
    const depth = 'kind' in value ? parentDepth + 1 : parentDepth;
    if (depth > MAX_TREE_DEPTH) {
      throw new HiveletError('limit', `a chain of operators or joins is longer than the limit of ${MAX_TREE_DEPTH}`, {
        span: (value as Partial<Node>).span,
        hint: 'group its parts with parentheses',
      });
    }
    for (const child of Object.values(value)) {
      if (typeof child === 'object' && child !== (value as Partial<Node>).span) pending.push([child, depth]);
    }
  }
}
