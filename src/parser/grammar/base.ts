// HiveQL's grammar, in Chevrotain. It is a chain of classes, each adding the rules of one area to the one before: names,
// expressions, queries, statements. A rule is a method that reads tokens and returns its node of the syntax tree.
import {
  defaultParserErrorProvider,
  EmbeddedActionsParser,
  type IParserErrorMessageProvider,
  type TokenType,
  tokenMatcher,
} from 'chevrotain';
import { type ErrorKind, HiveletError, type Span } from '../../errors';
import type { Node } from '../ast';
import type { Construct, ConstructUse } from '../dialects';
import { phraseTypes, spanOf, type Token, vocabulary } from '../text/tokens';
import { type Decider, type Decisions, deciderOf, recordingStarts, type Starts } from './lookahead';
import { Expectations } from './syntax-errors';

export type GrammarRule<T, Args extends unknown[] = []> = (...args: Args) => T;

/** A node before it is given its span. */
export type Bare<T> = T extends unknown ? Omit<T, 'span'> : never;

/** Values by the phrase that selects them. The first match wins, so a phrase goes before any that it starts with. */
export type Phrases<T> = Readonly<Record<string, T>>;

/** The low byte of a decision's key numbers it within its rule. 0 to 9 are for `OR`, `OR1` and their kin. */
const OCCURRENCE_MASK = 255;
const FIRST_GATED_OCCURRENCE = 10;

/** Each message is only the list of what was expected, from which `Expectations` words the error. */
const expectedOnly: IParserErrorMessageProvider = {
  ...defaultParserErrorProvider,
  buildMismatchTokenMessage: ({ expected }) => expected.name,
  buildNotAllInputParsedMessage: () => 'EOF',
};

/**
 * Chevrotain's notation, extended with phrases. Most choices in SQL turn on a few keywords, such as `IF NOT EXISTS`,
 * whose first word could also be a name: `after` and `choice` look at the whole phrase, so the grammar stays LL(1).
 *
 * Chevrotain learns the grammar by running each rule once on dummy tokens. So a rule must not branch with `if`, and
 * whatever looks inside a parsed value goes in `ACTION`.
 */
export abstract class Grammar extends EmbeddedActionsParser {
  // Chevrotain's own: the index of the last token consumed, what it keeps for each decision, and whether it may parse.
  declare private readonly currIdx: number;
  declare private readonly lookAheadFuncsCache: Map<number, Starts | Decider>;
  declare private selfAnalysisDone: boolean;
  /** The uses of dialects' constructs in the text that was parsed last. */
  uses: ConstructUse[] = [];
  protected text = '';
  private expectations = new Expectations();
  private occurrences = 0;
  private readonly root = this.RULE('root', (rule: GrammarRule<unknown>) => this.ACTION(rule));

  constructor(options: { readonly validates?: boolean } = {}) {
    super(vocabulary(), {
      maxLookahead: 1,
      skipValidations: !options.validates,
      lookaheadStrategy: recordingStarts,
      errorMessageProvider: expectedOnly,
    });
  }

  /** Has Chevrotain record the grammar, and work out the decisions that no gate makes. */
  analyse(): Decisions {
    this.performSelfAnalysis();
    const recorded = [...this.lookAheadFuncsCache] as [number, Starts][];
    return Object.fromEntries(recorded.filter(([key]) => (key & OCCURRENCE_MASK) < FIRST_GATED_OCCURRENCE));
  }

  /** Makes it ready to parse, by the decisions of this grammar or of one that extends it. */
  deciding(decisions: Decisions): this {
    for (const [key, starts] of Object.entries(decisions)) this.lookAheadFuncsCache.set(+key, deciderOf(starts));
    this.selfAnalysisDone = true;
    return this;
  }

  parse<T>(rule: GrammarRule<T>, text: string, tokens: Token[]): T {
    this.text = text;
    this.input = tokens;
    this.uses = [];
    this.expectations = new Expectations();
    const result = this.root(rule) as T;
    const [error] = this.errors;
    // The grammar outlives the statement, whose tokens are larger than its tree.
    this.input = [];
    if (error === undefined) return result;
    const index = tokens.indexOf(error.token);
    if (error.message) this.expectations.add(index < 0 ? tokens.length : index, error.message);
    throw this.expectations.toError(tokens);
  }

  /** Chevrotain wants the uses of a construct within a rule numbered apart. */
  private occurrence(): number {
    return this.RECORDING_PHASE
      ? FIRST_GATED_OCCURRENCE + (this.occurrences++ % (OCCURRENCE_MASK + 1 - FIRST_GATED_OCCURRENCE))
      : 0;
  }

  /** Defines a rule that other rules use by calling it. Chevrotain keeps its own form in a property of another name. */
  protected rule<T, Args extends unknown[] = []>(name: string, body: GrammarRule<T, Args>): GrammarRule<T, Args> {
    const rule = this.RULE(`${name}Rule`, body);
    return (...args) => this.subrule(this.occurrence(), rule, { ARGS: args }) as T;
  }

  /** Defines a rule that builds a node, and gives the node the span of what the rule read. */
  protected node<T extends Node, Args extends unknown[] = []>(
    name: string,
    body: GrammarRule<Bare<T>, Args>,
  ): GrammarRule<T, Args> {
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

  /** Notes that the text from `start` to here is a construct that some dialect lacks. By default it is the last token. */
  protected note(construct: Construct, start: number = this.LA(0).startOffset): void {
    if (!this.RECORDING_PHASE) this.uses.push({ construct, span: this.spanFrom(start) });
  }

  /** Reads `body`, and notes whatever it read as a use of the construct. An option that was not taken is no use. */
  protected noting<T>(construct: Construct, body: () => T): T {
    const [start, before] = [this.start(), this.currIdx];
    const result = body();
    if (this.currIdx > before) this.note(construct, start);
    return result;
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

  /** Look-ahead needs only the first token of the phrase. */
  private recordBranch<T>(phrase: string, body?: () => T): T | undefined {
    this.token(phraseTypes(phrase)[0]);
    return body?.();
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

  // Chevrotain calls these when nothing fits an OR or an AT_LEAST_ONE. Its own would need the recorded grammar.
  protected raiseNoAltException(_occurrence: number, expected?: string): never {
    if (expected) this.expectations.add(this.currIdx + 1, expected);
    return this.fail();
  }

  protected raiseEarlyExitException(): never {
    return this.fail();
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
    if (!words.startsWith(this.LA(1).image.toUpperCase())) return;
    const parts = words.split(' ');
    if (!parts.every((word, i) => this.LA(i + 1).image.toUpperCase() === word)) return;
    const span = { start: this.start(), end: spanOf(this.LA(parts.length)).end };
    throw new HiveletError('unsupported', `${feature} is not supported`, { span, hint });
  }
}
