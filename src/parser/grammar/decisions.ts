import type { Decisions } from './lookahead';
import { StatementGrammar } from './statements';

/** The build puts this value in place of the code, since working it out takes half as long as Node takes to start. */
export const DECISIONS: Decisions = new StatementGrammar().analyse();
