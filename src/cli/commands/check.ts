import { resolve } from 'node:path';
import { type CheckReport, checkPaths } from '../../check';
import { newFindings, readBaseline, writeBaseline } from '../../check/baseline';
import { type Finding, READING_RULES, type Severity } from '../../check/finding';
import { FINDING_FORMATS } from '../../check/formats';
import { isFolder } from '../../check/repository';
import { readCheckSettings } from '../../check/settings-file';
import { HiveletError } from '../../errors';
import { counted } from '../../errors/wording';
import type { Dialect } from '../../parser/dialects';
import { localFileSystem } from '../../storage';
import { errorLines } from '../error-text';
import type { SessionFlags } from '../options';
import { printLines, STDERR, tell, terminalAt } from '../output';
import { paletteFor } from '../palette';
import { repositoryOptionsOf } from '../repository-options';

interface CheckFlags extends SessionFlags {
  readonly format?: 'text' | keyof typeof FINDING_FORMATS;
  readonly dialect?: Dialect;
  readonly failOn?: Severity;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly config?: string;
}

export async function check(paths: readonly string[], flags: CheckFlags): Promise<boolean> {
  const { baseline, updateBaseline, format = 'text' } = flags;
  if (updateBaseline && baseline === undefined)
    throw new HiveletError('usage', '--update-baseline needs --baseline FILE');
  const settings = readCheckSettings(flags.config, paths.length === 1 ? paths.find(isFolder) : undefined);
  // A file that is to be replaced is read too, so that nothing but a baseline is ever overwritten.
  const startsEmpty = baseline === undefined || (updateBaseline && !localFileSystem.stat(resolve(baseline))?.size);
  const known = startsEmpty ? [] : readBaseline(baseline);
  const report = await checkPaths(paths, {
    ...(await repositoryOptionsOf(settings, flags)),
    dialect: flags.dialect ?? settings.dialect ?? 'hive2',
    exclude: settings.exclude,
    excludeFrom: settings.excludeFrom,
    rules: settings.rules,
  });
  let { findings } = report;
  if (baseline !== undefined) {
    if (updateBaseline) writeBaseline(baseline, findings);
    findings = updateBaseline ? [] : newFindings(findings, baseline, known);
  }
  if (format === 'text') await tellFindings(findings);
  else await printLines(FINDING_FORMATS[format](findings));
  const wantsSummary = terminalAt(STDERR) || (format === 'text' && paths.some(isFolder));
  if (wantsSummary && !flags.silent) tell(`${summarise(findings, report)}\n`);
  return !findings.some(({ severity }) => severity === 'error' || flags.failOn === 'warning');
}

async function tellFindings(findings: readonly Finding[]): Promise<void> {
  const palette = await paletteFor(STDERR);
  for (const finding of findings) {
    const { severity, rule, message, hint } = finding;
    const place = rule === 'unreadable' ? undefined : finding;
    // An error of reading looks as it would in a run. Any other finding names the rule that can be turned off.
    const text = severity === 'error' && rule in READING_RULES ? message : `${message} [${rule}]`;
    tell(
      `${errorLines(new HiveletError('semantic', text, { position: place, hint }), palette, severity).join('\n')}\n`,
    );
  }
}

function summarise(shown: readonly Finding[], { findings, files, statements, unchecked }: CheckReport): string {
  const errors = shown.filter(({ severity }) => severity === 'error').length;
  const excused = findings.length - shown.length;
  return [
    `${counted(errors, 'error')} and ${counted(shown.length - errors, 'warning')} in ${counted(files.length, 'file')}`,
    ...(excused > 0 ? [`${excused} in the baseline`] : []),
    ...(unchecked > 0 ? [`${unchecked} of ${counted(statements, 'statement')} checked only in part`] : []),
  ].join('; ');
}
