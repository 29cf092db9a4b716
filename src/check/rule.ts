import type { Span } from '../errors';
import type { Expression, Statement } from '../parser/ast';
import type { ConstructUse, Dialect } from '../parser/dialects';
import type { LogicalPlan } from '../planner/plan';
import type { DataType } from '../types';
import type { StatementOutcome } from './repository';
import type { NodeOf, SyntaxNode } from './repository/syntax-tree';

/** One thing to warn of. Its examples are its tests, and its entry in `docs/check-rules.md` is made from it. */
export interface CheckRule {
  readonly name: string;
  /** The cluster would refuse the statement, or would run it and give rows that were probably not meant. */
  readonly group: 'refused' | 'trap';
  /** The dialects that it holds for. By default, all. The examples are for the first. */
  readonly dialects?: readonly Dialect[];
  /** It is right too seldom to be on unless a team asks for it. */
  readonly isOptional?: boolean;
  readonly reason: string;
  /** Scripts over the tables in `EXAMPLE_TABLES`. Each `wrong` one gets this warning alone, and a `right` one gets none. */
  readonly examples: { readonly wrong: readonly string[]; readonly right: readonly string[] };
  check(subject: RuleSubject): Iterable<Complaint>;
}

export const EXAMPLE_TABLES = `create table orders (id bigint, buyer string, items int, total double);
create table buyers (name string, city string, age int);
create table visits (page string) partitioned by (site string, dt string);`;

/** A statement that parses. */
export interface RuleSubject extends Pick<StatementOutcome, 'surveyed' | 'mentions' | 'session' | 'isVague'> {
  /** Absent if the statement could not be bound. */
  readonly plan?: LogicalPlan;
  readonly statement: Statement;
  readonly uses: readonly ConstructUse[];
  readonly dialect: Dialect;
  /** What messages call the dialect. */
  readonly cluster: string;
  /** Every part of the statement's syntax. */
  readonly parts: readonly object[];
  nodes<Kind extends SyntaxNode['kind']>(kind: Kind): NodeOf<Kind>[];
  textOf(span: Span): string;
  /** An expression's type, unless that is not known or rests on a guess. */
  typeOf(node?: Expression): DataType | undefined;
  /** Whether a placeholder lies in the span, or beside it. */
  hasPlaceholder(span: Span): boolean;
}

export interface Complaint {
  /** By default, the statement's line. */
  readonly span?: Span;
  readonly message: string;
  readonly hint?: string;
}
