// `hivelet check`. `repository` binds every statement of some scripts without running any. An error of the binder is a
// finding, and so is each complaint of the `rules`, which look at a statement's syntax and its plan.
import type { Finding, Severity } from './finding';
import {
  type ExcludedPaths,
  findScripts,
  isFolder,
  type RepositoryOptions,
  readInOrder,
  readRepository,
} from './repository';
import { excusedForSpark, SPARK_SETTINGS } from './spark';
import { findingsOf, type RuleChoices } from './statement';

export type CheckOptions = RuleChoices &
  Omit<RepositoryOptions, 'onStatement' | 'onUnreadable' | 'onOtherDialect'> &
  ExcludedPaths;

export interface CheckReport {
  /** In the order of their files and lines. */
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  readonly statements: number;
  /** How many statements could be checked only in part. */
  readonly unchecked: number;
}

/** With a folder among the paths, all are read as one repository. Files alone are read in order, as they would run. */
export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<CheckReport> {
  const isRepository = paths.some(isFolder);
  const files = isRepository ? findScripts(paths, options) : paths;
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
  const isSpark = options.dialect === 'spark';
  const settings = [...(isSpark ? SPARK_SETTINGS : []), ...(options.session.settings ?? [])];
  await (isRepository ? readRepository : readInOrder)(files, {
    ...options,
    session: { ...options.session, settings },
    onStatement: (given) => {
      const outcome = isSpark ? excusedForSpark(given) : given;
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
