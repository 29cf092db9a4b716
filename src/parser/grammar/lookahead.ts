import {
  getLookaheadPaths,
  type ILookaheadStrategy,
  type IOrAlt,
  type IToken,
  LLkLookaheadStrategy,
  type TokenType,
  tokenMatcher,
} from 'chevrotain';
import { tokenType } from '../text/tokens';

/** For each alternative of an OR, or the one body of an OPTION or a repetition, the token types that can start it. */
export type Starts = readonly (readonly string[])[];

/** Chevrotain's LL(1) analysis of a grammar, as plain data, under its own keys for the decisions. */
export type Decisions = Readonly<Record<number, Starts>>;

/** An alternative that can be empty starts with anything. */
const ANYTHING = '';

/** Gives the number of the alternative to take; or, when there are none to choose from, whether to take the body. */
export type Decider = (
  this: { LA(distance: number): IToken },
  alternatives?: IOrAlt<unknown>[],
) => number | boolean | undefined;

export function deciderOf(starts: Starts): Decider {
  const types = starts.map((names) => names.map((name) => tokenType(name)));
  return function (alternatives) {
    const next = this.LA(1);
    const fits = (type: TokenType | undefined): boolean => type === undefined || tokenMatcher(next, type);
    if (!alternatives) return types[0].some(fits);
    const index = types.findIndex((own, at) => own.some(fits) && (alternatives[at].GATE?.() ?? true));
    return index < 0 ? undefined : index;
  };
}

/** Where Chevrotain asks for a decision's code, this gives it the decision's `Starts` to keep. */
export const recordingStarts: ILookaheadStrategy = {
  validate: (options) => new LLkLookaheadStrategy({ maxLookahead: 1 }).validate(options),
  buildLookaheadForAlternation: (options) => startsOf({ ...options, prodType: 'Alternation' }) as never,
  buildLookaheadForOptional: (options) => startsOf(options).slice(0, 1) as never,
};

type Decision = Omit<Parameters<typeof getLookaheadPaths>[0], 'occurrence'> & { prodOccurrence: number };

function startsOf(decision: Decision): Starts {
  const paths = getLookaheadPaths({ ...decision, occurrence: decision.prodOccurrence });
  return paths.map((alternative) => alternative.map(([first]) => first?.name ?? ANYTHING));
}
