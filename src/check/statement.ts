// Turns what came of one statement into findings: its errors first, and if it has none, the complaints of the rules.
import { HiveletError, type Span } from '../errors';
import type { ParsedStatement } from '../parser';
import type { Dialect } from '../parser/dialects';
import type { Finding, Severity } from './finding';
import type { StatementOutcome } from './repository';
import { type NodeOf, type SyntaxNode, syntaxParts, touches } from './repository/syntax-tree';
import type { Complaint, RuleSubject } from './rule';
import { CHECK_RULES } from './rules';

export interface RuleChoices {
  readonly dialect: Dialect;
  /** The rules whose severity is not their usual one. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}

const CLUSTERS: Record<Dialect, string> = { hive2: 'Hive 2.3', hive3: 'Hive 3', spark: 'Spark' };
const SILENCER = /(?:--|\/\*)\s*hivelet:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/g;
const NONE: never[] = [];

export function findingsOf(outcome: StatementOutcome, { dialect, rules }: RuleChoices): Finding[] {
  const { surveyed, errors, doubt } = outcome;
  const found: Finding[] = [];
  const report = (rule: string, usual: Severity | 'off', { message, span, hint }: Complaint): void => {
    const severity = rules?.[rule] ?? usual;
    if (severity === 'off' || silencedIn(surveyed.surroundings).includes(rule)) return;
    const { column = 1, ...position } = surveyed.positionOf(span);
    found.push({ ...position, column, severity, rule, message, hint, statement: surveyed.written.text });
  };
  for (const error of errors) report(ruleOfError(error), 'error', { message: error.message, ...error.details });
  if (doubt !== undefined) report('unchecked', 'off', { message: `not fully checked: ${doubt}` });
  if (errors.length > 0 || surveyed.parsed instanceof HiveletError) return found;
  const subject = subjectOf(outcome, surveyed.parsed, dialect);
  for (const rule of CHECK_RULES) {
    const usual = rule.isOptional ? 'off' : 'warning';
    if ((rules?.[rule.name] ?? usual) === 'off' || rule.dialects?.includes(dialect) === false) continue;
    for (const complaint of rule.check(subject)) report(rule.name, usual, complaint);
  }
  return found;
}

function silencedIn(comments: string): string[] {
  return [...comments.matchAll(SILENCER)].flatMap(([, names]) => names.split(/\s*,\s*/));
}

function ruleOfError({ kind, details }: HiveletError): string {
  if (details.missingTable) return 'unknown-table';
  if (details.missingFunction) return 'unknown-function';
  return kind === 'syntax' ? 'syntax' : 'invalid';
}

function subjectOf(outcome: StatementOutcome, { statement, uses }: ParsedStatement, dialect: Dialect): RuleSubject {
  const { surveyed, mentions, session, observed, isVague = false } = outcome;
  const parts = syntaxParts(statement);
  const byKind = new Map<unknown, object[]>();
  for (const part of parts) {
    const { kind } = part as Partial<SyntaxNode>;
    const alike = byKind.get(kind);
    if (alike) alike.push(part);
    else byKind.set(kind, [part]);
  }
  const hasPlaceholder = (span: Span): boolean => surveyed.standIns.some((standIn) => touches(standIn, span));
  return {
    statement,
    uses,
    surveyed,
    mentions,
    session,
    plan: observed?.plan,
    isVague,
    dialect,
    cluster: CLUSTERS[dialect],
    parts,
    nodes: <Kind extends SyntaxNode['kind']>(kind: Kind): NodeOf<Kind>[] =>
      (byKind.get(kind) ?? NONE) as NodeOf<Kind>[],
    textOf: ({ start, end }) => surveyed.text.slice(start, end),
    typeOf: (node) => {
      const type = node && !isVague && !hasPlaceholder(node.span) ? observed?.types?.get(node.span) : undefined;
      // The result of a Java function has the type of NULL too.
      return type?.kind === 'void' && node?.kind !== 'null' ? undefined : type;
    },
    hasPlaceholder,
  };
}
