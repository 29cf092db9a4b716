import { HiveletError, type Span } from '../errors';
import { LIMITS } from '../errors/limits';
import { counted, sizeText } from '../errors/wording';
import type { Node } from './ast';
import { spanOf, type Token } from './text/tokens';

/** Later passes walk the tree by recursion, and a chain such as `a + b + ...` is as deep as it is long. */
const MAX_CHAIN = 1024;

const OPENERS = new Set(['(', '[', 'CASE']);
const CLOSERS = new Set([')', ']', 'END']);
const PREFIXES = new Set(['NOT', '!', '-', '+', '~']);

export function checkSize(text: string): void {
  if (Buffer.byteLength(text) <= LIMITS.statementBytes) return;
  throw new HiveletError('limit', `the statement is longer than the limit of ${LIMITS.statementBytes / 2 ** 20} MiB`, {
    hint: 'put the data in a file, and read or LOAD that',
  });
}

/** What a statement takes while it is planned and run, as measured: so much for each token, and more for each SELECT. */
const BYTES_PER_TOKEN = 384;
const BYTES_PER_SELECT = 40 * 1024;

/** A syntax tree and its plan cannot spill, so tokens are passed on only while those would fit in `memory` bytes. */
export function* withinMemory(tokens: Iterable<Token>, memory: number): Generator<Token> {
  let bytes = 0;
  for (const token of tokens) {
    bytes += token.tokenType.name === 'SELECT' ? BYTES_PER_SELECT : BYTES_PER_TOKEN;
    if (bytes > memory) {
      throw new HiveletError(
        'limit',
        `the statement is too long to plan within the memory limit of ${sizeText(memory)}`,
        {
          span: spanOf(token),
          hint: 'it fits up to here: split it, put its data in a file, or raise --memory',
        },
      );
    }
    yield token;
  }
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

/** The nodes that can nest with no bracket around them, as the links of `a + b + c` or of a FROM clause do. */
const LINKS = new Set<unknown>(
  'binary member subscript cast is like rlike ilike between inList inSubquery join lateral pivot setOperation'.split(
    ' ',
  ),
);

/** Refuses a tree in which some path goes through too many links. A chain of n terms has n - 1 of them. */
export function checkTreeDepth(root: object, tokenCount: number): void {
  if (tokenCount <= MAX_CHAIN) return;
  const pending: [value: object, links: number][] = [[root, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, linksAbove] = next;
    const links = 'kind' in value && LINKS.has(value.kind) ? linksAbove + 1 : linksAbove;
    if (links >= MAX_CHAIN) {
      throw new HiveletError(
        'limit',
        `a chain of operators or joins is longer than the limit of ${counted(MAX_CHAIN, 'term')}`,
        {
          span: (value as Partial<Node>).span,
          hint: 'group its parts with parentheses',
        },
      );
    }
    for (const child of Object.values(value)) {
      if (typeof child === 'object' && child !== (value as Partial<Node>).span) pending.push([child, links]);
    }
  }
}
