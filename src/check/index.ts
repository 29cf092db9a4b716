// `hivelet check`. `repository` binds every statement of some scripts without running any. An error of the binder is a
// finding, and so is each complaint of the `rules`, which look at a statement's syntax and its plan.
import { HiveletError, type Position, type Span } from '../errors';
import type { Dialect } from '../parser/dialects';
import type { Finding, Severity } from './finding';
import {
  findScripts,
  isFolder,
  type RepositoryOptions,
  readInOrder,
  readRepository,
  type StatementOutcome,
} from './repository';
import { type NodeOf, type SyntaxNode, syntaxParts, touches } from './repository/syntax-tree';
import type { RuleSubject } from './rule';
import { CHECK_RULES } from './rules';

export interface CheckOptions extends Omit<RepositoryOptions, 'onStatement' | 'onUnreadable' | 'onOtherDialect'> {
  readonly dialect: Dialect;
  /** Patterns as in `.gitignore`. */
  readonly exclude?: readonly string[];
  /** The rules whose severity is not their usual one. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}

export interface CheckReport {
  /** In the order of their files and lines. */
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  readonly statements: number;
  /** How many statements could be checked only in part. */
  readonly unchecked: number;
}

const CLUSTERS: Record<Dialect, string> = { hive2: 'Hive 2.3', hive3: 'Hive 3', spark: 'Spark' };
const ALLOWED_BY_SPARK = /as argument \d|cannot mix|needs a boolean|has the type void|word EXTERNAL|^a table function/;
const SILENCER = /--\s*hivelet:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/g;

/** With a folder among the paths, all are read as one repository. Files alone are read in order, as they would run. */
export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<CheckReport> {
  const isRepository = paths.some(isFolder);
  const files = isRepository ? findScripts(paths, options.exclude) : paths;
  if (files.length === 0) options.onNotice?.(`there is no script to check in ${paths.join(', ')}`);
  // A script that several others source is read once for each.
  const findings = new Map<string, Finding>();
  const add = (finding: Finding): void => {
    const { file, line, column, rule, message } = finding;
    findings.set(JSON.stringify([file, line, column, rule, message]), finding);
  };
  const addForFile = (file: string, rule: string, usual: Severity, message: string, hint?: string): void => {
    const severity = options.rules?.[rule] ?? usual;
    if (severity !== 'off') add({ file, line: 1, column: 1, severity, rule, message, hint, statement: '' });
  };
  let statements = 0;
  let unchecked = 0;
  await (isRepository ? readRepository : readInOrder)(files, {
    ...options,
    onStatement: (given) => {
      const outcome = options.dialect === 'spark' ? forSpark(given) : given;
      statements++;
      if (outcome.doubt !== undefined) unchecked++;
      for (const finding of findingsOf(outcome, options)) add(finding);
    },
    onUnreadable: (file, { message }) => addForFile(file, 'unreadable', 'error', message),
    onOtherDialect: (file, dialect) => {
      const hint = 'to say that this is right, add it to "exclude" in hivelet-check.json';
      addForFile(file, 'other-dialect', 'warning', `this looks like ${dialect}, and is left out`, hint);
    },
  });
  const ranks = new Map(
    [...new Set([...files, ...[...findings.values()].map(({ file }) => file)])].map((file, i) => [file, i]),
  );
  const rankOf = ({ file }: Finding): number => ranks.get(file) ?? 0;
  const inOrder = [...findings.values()];
  if (isRepository) inOrder.sort((a, b) => rankOf(a) - rankOf(b) || a.line - b.line || a.column - b.column);
  return { findings: inOrder, files, statements, unchecked };
}

/** Spark converts values, and allows forms, that Hive does not. There, an error of that kind is only a doubt. */
function forSpark(outcome: StatementOutcome): StatementOutcome {
  const lenient = outcome.errors.find(({ message }) => ALLOWED_BY_SPARK.test(message));
  if (!lenient) return outcome;
  return { ...outcome, errors: outcome.errors.filter((error) => error !== lenient), doubt: lenient.message };
}

function findingsOf(outcome: StatementOutcome, options: CheckOptions): Finding[] {
  const { surveyed, errors, doubt } = outcome;
  const silenced = [...surveyed.surroundings.matchAll(SILENCER)].flatMap(([, names]) => names.split(/\s*,\s*/));
  const found: Finding[] = [];
  const severityOf = (rule: string, usual: Severity | 'off'): Severity | 'off' =>
    silenced.includes(rule) ? 'off' : (options.rules?.[rule] ?? usual);
  const report = (rule: string, usual: Severity | 'off', message: string, span?: Span, hint?: string): void => {
    const severity = severityOf(rule, usual);
    if (severity === 'off') return;
    const position: Position = surveyed.positionOf(span);
    found.push({
      ...position,
      column: position.column ?? 1,
      severity,
      rule,
      message,
      hint,
      statement: surveyed.written.text,
    });
  };
  for (const error of errors)
    report(ruleOfError(error), 'error', error.message, error.details.span, error.details.hint);
  if (doubt !== undefined) report('unchecked', 'off', `not fully checked: ${doubt}`);
  const subject = errors.length === 0 ? subjectOf(outcome, options.dialect) : undefined;
  if (!subject) return found;
  for (const rule of CHECK_RULES) {
    const usual = rule.isOptional ? 'off' : 'warning';
    if (severityOf(rule.name, usual) === 'off' || rule.dialects?.includes(options.dialect) === false) continue;
    for (const { message, span, hint } of rule.check(subject)) report(rule.name, usual, message, span, hint);
  }
  return found;
}

function ruleOfError({ kind, details }: HiveletError): string {
  if (details.missingTable) return 'unknown-table';
  if (details.missingFunction) return 'unknown-function';
  return kind === 'syntax' ? 'syntax' : 'invalid';
}

function subjectOf(outcome: StatementOutcome, dialect: Dialect): RuleSubject | undefined {
  const { parsed, text, standIns } = outcome.surveyed;
  if (parsed instanceof HiveletError) return undefined;
  const parts = syntaxParts(parsed.statement);
  const byKind = new Map<unknown, object[]>();
  for (const part of parts) {
    if (!('kind' in part)) continue;
    const alike = byKind.get(part.kind);
    if (alike) alike.push(part);
    else byKind.set(part.kind, [part]);
  }
  const hasPlaceholder = (span: Span): boolean => standIns.some((standIn) => touches(standIn, span));
  const types = outcome.isVague ? undefined : outcome.observed?.types;
  return {
    ...outcome,
    ...parsed,
    dialect,
    cluster: CLUSTERS[dialect],
    parts,
    nodes: <Kind extends SyntaxNode['kind']>(kind: Kind): NodeOf<Kind>[] => (byKind.get(kind) ?? []) as NodeOf<Kind>[],
    textOf: ({ start, end }) => text.slice(start, end),
    typeOf: (node) => {
      const type = node && !hasPlaceholder(node.span) ? types?.get(node.span) : undefined;
      // The result of a Java function has the type of NULL too.
      return type?.kind === 'void' && node?.kind !== 'null' ? undefined : type;
    },
    hasPlaceholder,
  };
}
