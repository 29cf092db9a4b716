// The parser turns one statement's text into a syntax tree (`./ast`): the text is cut into tokens (`./text`), and a
// Chevrotain grammar reads those (`./grammar`). It looks up no names and checks no types. Nodes keep their span of the
// text, so that a later error can point to it.
import type { DataType } from '../types';
import type { Expression, Query, Statement } from './ast';
import type { ConstructUse } from './dialects';
import { DECISIONS } from './grammar/decisions';
import { isQuery, QueryGrammar } from './grammar/queries';
import { StatementGrammar } from './grammar/statements';
import { checkSize, checkTreeDepth, matchBrackets, tooDeep, withinMemory } from './limits';
import { parseShellCommand } from './shell-commands';
import { tokenize } from './text/tokenizer';
import type { Token } from './text/tokens';

export { endsStatement, type StatementText, splitScript } from './script';
export { KEYWORDS, quoteIdentifier } from './text/keywords';

// A run that only queries is spared setting up the larger grammar.
let queries: QueryGrammar | undefined;
let statements: StatementGrammar | undefined;

function queryGrammar(): QueryGrammar {
  queries ??= statements ?? new QueryGrammar().deciding(DECISIONS);
  return queries;
}

function statementGrammar(): StatementGrammar {
  statements ??= new StatementGrammar().deciding(DECISIONS);
  return statements;
}

function parse<T extends object>(text: string, read: (tokens: Token[]) => T, memory?: number): T {
  try {
    const tokens = matchBrackets(memory === undefined ? tokenize(text) : withinMemory(tokenize(text), memory));
    while (tokens.at(-1)?.image === ';') tokens.pop();
    const tree = read(tokens);
    checkTreeDepth(tree, tokens.length);
    return tree;
  } catch (error) {
    // Brackets within the limit can still exhaust the stack, if each level also piles up operators.
    throw error instanceof RangeError ? tooDeep() : error;
  }
}

function parsePart<T extends object>(text: string, rule: (grammar: QueryGrammar) => () => T): T {
  checkSize(text);
  return parse(text, (tokens) => queryGrammar().parse(rule(queryGrammar()), text, tokens));
}

export interface ParsedStatement {
  readonly statement: Statement;
  /** Where it uses what some dialect lacks, in the order of the text. */
  readonly uses: readonly ConstructUse[];
}

/** Reads one statement, with or without its semicolon. Spans are offsets into `text`. `memory` bounds its size. */
export function parseStatement(text: string, memory?: number): Statement {
  return parseWithUses(text, memory).statement;
}

/** As `parseStatement`, for whoever asks which dialects could run the statement. */
export function parseWithUses(text: string, memory?: number): ParsedStatement {
  checkSize(text);
  const command = parseShellCommand(text);
  if (command) return { statement: command, uses: [] };
  let uses: ConstructUse[] = [];
  const read = (tokens: Token[]): Statement => {
    if (!isQuery(tokens)) {
      const statement = statementGrammar().parse(statementGrammar().statement, text, tokens);
      uses = statementGrammar().uses;
      return statement;
    }
    const query = queryGrammar().parse(queryGrammar().query, text, tokens);
    uses = queryGrammar().uses;
    return { kind: 'query', query, span: query.span };
  };
  const statement = parse(text, read, memory);
  return { statement, uses: uses.sort((a, b) => a.span.start - b.span.start) };
}

export function parseQuery(text: string): Query {
  return parsePart(text, (grammar) => grammar.query);
}

export function parseExpression(text: string): Expression {
  return parsePart(text, (grammar) => grammar.expression);
}

/** Spark's way to give the type of a document: a type, or columns such as `id int, name string`. */
export function parseSchema(text: string): DataType {
  return parsePart(text, (grammar) => grammar.schema);
}

export function parseType(text: string): DataType {
  return parsePart(text, (grammar) => grammar.type);
}
