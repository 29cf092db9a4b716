import {
  EmbeddedActionsParser,
  type ILookaheadStrategy,
  type IParserErrorMessageProvider,
  LLkLookaheadStrategy,
  type TokenType,
  tokenMatcher,
} from 'chevrotain';
import { type ErrorKind, HiveletError, type Span } from '../../core/errors';
import type { Node } from '../ast';
import { phraseTypes, spanOf, type Token, vocabulary } from '../text/tokens';
import { Expectations } from './syntax-errors';

export type Rule<T, Args extends unknown[] = []> = (...args: Args) => T;

/** A node before it is given its span. */
export type Bare<T> = T extends unknown ? Omit<T, 'span'> : never;

/** Values by the phrase that selects them. The first match wins, so a phrase goes before any that it starts with. */
export type Phrases<T> = Readonly<Record<string, T>>;

/** Chevrotain's LL(1), with each decision worked out when first met: doing them all takes longer than Node's start. */
function lazyLookahead(): ILookaheadStrategy {
  const strategy = new LLkLookaheadStrategy({ maxLookahead: 1 });
  function lazily<Args extends unknown[], T>(build: () => (...args: Args) => T): (...args: Args) => T {
    let decide: ((...args: Args) => T) | undefined;
    return function (this: unknown, ...args: Args): T {
      decide ??= build();
      return decide.apply(this, args);
    };
  }
  return {
    validate: (options) => strategy.validate(options),
    buildLookaheadForAlternation: (options) => lazily(() => strategy.buildLookaheadForAlternation(options)),
    buildLookaheadForOptional: (options) => lazily(() => strategy.buildLookaheadForOptional(options)),
  };
}

/** Each message is only the list of what was expected, from which `Expectations` words the error. */
const expectedOnly: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.name,
  buildNotAllInputParsedMessage: () => 'EOF',
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? '',
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? '',
};

/**
 * Chevrotain's notation, extended with phrases. Most choices in SQL turn on a few keywords, such as `IF NOT EXISTS`,
 * whose first word could also be a name: `after` and `choice` look at the whole phrase, so the grammar stays LL(1).
 *
 * Chevrotain learns the grammar by running each rule once on dummy tokens. So a rule must not branch with `if`, and
 * whatever looks inside a parsed value goes in `ACTION`.
 */
export abstract class Grammar extends EmbeddedActionsParser {
  /** Chevrotain's index of the last token consumed. */
  declare private readonly currIdx: number;
  protected text = '';
  private expectations = new Expectations();
  private occurrences = 0;
  private readonly root = this.RULE('root', (rule: Rule<unknown>) => this.ACTION(rule));

  constructor(private readonly validate: boolean) {
    super(vocabulary(), {
      maxLookahead: 1,
      skipValidations: !validate,
      lookaheadStrategy: lazyLookahead(),
      errorMessageProvider: expectedOnly,
    });
  }

  /** Call once, when every subclass has defined its rules. */
  analysed(): this {
    this.performSelfAnalysis();
    return this;
  }

  parse<T>(rule: Rule<T>, text: string, tokens: Token[]): T {
    this.text = text;
    this.input = tokens;
    this.expectations = new Expectations();
    const result = this.root(rule) as T;
    const [error] = this.errors;
    if (error === undefined) return result;
    const index = tokens.indexOf(error.token);
    if (error.message) this.expectations.add(index < 0 ? tokens.length : index, error.message);
    throw this.expectations.toError(tokens);
  }

  /** Chevrotain wants the uses of a construct within a rule numbered apart. 0 to 9 are left for `OR1` and its kin. */
  private occurrence(): number {
    return this.RECORDING_PHASE ? 10 + (this.occurrences++ % 246) : 0;
  }

  /** Defines a rule that other rules use by calling it. Chevrotain keeps its own form in a property of another name. */
  protected rule<T, Args extends unknown[] = []>(name: string, body: Rule<T, Args>): Rule<T, Args> {
    const rule = this.RULE(`${name}Rule`, body);
    return (...args) => this.subrule(this.occurrence(), rule, { ARGS: args }) as T;
  }

  /** Defines a rule that builds a node, and gives the node the span of what the rule read. */
  protected node<T extends Node, Args extends unknown[] = []>(name: string, body: Rule<Bare<T>, Args>): Rule<T, Args> {
    const rule = this.RULE(`${name}Rule`, body);
    return (...args) => {
      const start = this.start();
      const node = this.subrule(this.occurrence(), rule, { ARGS: args }) as { span?: Span };
      if (!this.RECORDING_PHASE) node.span = this.spanFrom(start);
      return node as T;
    };
  }

  protected start(): number {
    return this.LA(1).startOffset;
  }

  protected spanFrom(start: number): Span {
    return { start, end: spanOf(this.LA(0)).end };
  }

  protected token(type: TokenType): Token {
    return this.consume(this.occurrence(), type);
  }

  private matchedWords(types: readonly TokenType[], distance: number): number {
    let count = 0;
    while (count < types.length && tokenMatcher(this.LA(distance + count), types[count])) count++;
    return count;
  }

  /** Whether the phrase comes next, or starts `distance` tokens ahead. For gates. */
  protected at(phrase: string, distance = 1): boolean {
    const types = phraseTypes(phrase);
    return this.matchedWords(types, distance) === types.length;
  }

  /** As `at`, for a phrase that an error message should offer. */
  protected offers(phrase: string): boolean {
    if (this.RECORDING_PHASE) return false;
    const types = phraseTypes(phrase);
    const count = this.matchedWords(types, 1);
    if (count < types.length) this.expectations.add(this.currIdx + 1 + count, types[count].name);
    return count === types.length;
  }

  protected expect(phrase: string): void {
    for (const type of phraseTypes(phrase)) this.token(type);
  }

  /** If the phrase comes next, reads it and then `body`. */
  protected after<T>(phrase: string, body: () => T): T | undefined {
    if (this.RECORDING_PHASE) return this.option(this.occurrence(), () => this.recordBranch(phrase, body));
    if (!this.offers(phrase)) return undefined;
    this.expect(phrase);
    return body();
  }

  /**
   * Look-ahead needs only the first token of a branch, and recording the rest is most of the start-up cost.
   * So a branch must leave Chevrotain's own `OR`, `OPTION` and `MANY` to the rules that it calls.
   */
  private recordBranch<T>(phrase: string, body?: () => T): T | undefined {
    this.token(phraseTypes(phrase)[0]);
    return this.validate ? body?.() : undefined;
  }

  protected accept(phrase: string): boolean {
    return this.after(phrase, () => true) ?? false;
  }

  /** An option that its gate alone decides. */
  protected provided<T>(gate: boolean, body: () => T): T | undefined {
    if (this.RECORDING_PHASE) return this.option(this.occurrence(), body);
    return gate ? body() : undefined;
  }

  /** Two alternatives that their gate alone decides. */
  protected either<T>(gate: boolean, yes: () => T, no: () => T): T {
    if (this.RECORDING_PHASE) return this.or(this.occurrence(), [{ GATE: () => gate, ALT: yes }, { ALT: no }]);
    return gate ? yes() : no();
  }

  /** Reads `body`, which starts with the phrase, if that comes next. */
  protected when<T>(phrase: string, body: () => T): T | undefined {
    return this.provided(this.offers(phrase), body);
  }

  /** Reads one of the phrases and what follows it, or else `otherwise`. */
  protected choice<T>(branches: Phrases<() => T>, otherwise?: () => T): T {
    if (this.RECORDING_PHASE) return this.recordChoice(Object.entries(branches), otherwise);
    return (this.maybeOneOf(branches) ?? otherwise ?? this.fail())();
  }

  private recordChoice<T>(branches: [phrase: string, body?: () => T][], otherwise?: () => T): T {
    const DEF = branches.map(([phrase, body]) => ({ ALT: () => this.recordBranch(phrase, body) }));
    if (otherwise) DEF.push({ ALT: otherwise });
    return this.or(this.occurrence(), { DEF, IGNORE_AMBIGUITIES: true });
  }

  /** Reads one of the phrases, and gives its value. */
  protected oneOf<const T>(values: Phrases<T>): T {
    if (this.RECORDING_PHASE) return this.recordChoice(Object.keys(values).map((phrase) => [phrase]));
    return this.maybeOneOf(values) ?? this.fail();
  }

  protected maybeOneOf<const T>(values: Phrases<T>): T | undefined {
    if (this.RECORDING_PHASE) return this.option(this.occurrence(), () => this.oneOf(values));
    for (const phrase in values) {
      if (!this.offers(phrase)) continue;
      this.expect(phrase);
      return values[phrase];
    }
    return undefined;
  }

  /** Fails unless the phrase comes next, and says `what` was expected rather than list every way to start it. */
  protected demand(phrase: string, what: string): void {
    if (this.RECORDING_PHASE || this.at(phrase)) return;
    this.expectations.add(this.currIdx + 1, what);
    this.fail();
  }

  private fail(): never {
    // Chevrotain pads its input with end markers, which have no text.
    throw this.expectations.toError(this.input.filter((token) => token.image !== ''));
  }

  /** A repetition that its gate alone decides. */
  protected repeatWhile<T>(gate: () => boolean, body: () => T): T[] {
    const items: T[] = [];
    if (this.RECORDING_PHASE) this.many(this.occurrence(), body);
    else while (gate()) items.push(body());
    return items;
  }

  /** Reads `body`, which starts with the phrase, for as long as that comes next. */
  protected repeat<T>(phrase: string, body: () => T): T[] {
    return this.repeatWhile(() => this.offers(phrase), body);
  }

  /** One or more, with commas between. */
  protected list<T>(item: () => T): T[] {
    const items = [item()];
    // No decision depends on what follows a comma, so there is no need to record the item twice.
    while (this.accept(',') && !this.RECORDING_PHASE) items.push(item());
    return items;
  }

  protected parenthesised<T>(body: () => T): T {
    this.expect('(');
    const result = body();
    this.expect(')');
    return result;
  }

  protected tuple<T>(item: () => T): T[] {
    return this.parenthesised(() => this.list(item));
  }

  /** Refuses the statement unless `holds`, which is not asked while the grammar is being recorded. */
  protected check(holds: () => boolean, message: string, span?: Span, kind: ErrorKind = 'syntax'): void {
    if (this.RECORDING_PHASE || holds()) return;
    throw new HiveletError(kind, message, { span: span ?? spanOf(this.LA(0)) });
  }

  /** Refuses a feature by name if its words, which need not be keywords, come next. */
  protected refuse(words: string, feature: string = words, hint?: string): void {
    const parts = words.split(' ');
    if (!parts.every((word, i) => this.LA(i + 1).image.toUpperCase() === word)) return;
    const span = { start: this.start(), end: spanOf(this.LA(parts.length)).end };
    throw new HiveletError('unsupported', `${feature} is not supported`, { span, hint });
  }
}
