// A baseline lists the findings that a team has chosen to live with. It holds no line numbers: an entry matches by its
// file, its rule and the words of its statement, so it lasts until that statement is edited.
import { createHash } from 'node:crypto';
import { dirname, relative, resolve } from 'node:path';
import { HiveletError } from '../errors';
import { localFileSystem } from '../storage';
import type { Finding } from './finding';
import { readJsonFile } from './settings-file';

interface BaselineEntry {
  /** From the baseline's folder, so that the check may start anywhere. */
  readonly file: string;
  readonly rule: string;
  /** For people. It is not compared, since its wording may change. */
  readonly message: string;
  readonly statement: string;
}

/** What is missing is reported at its first use, which may come to be in another statement or file. */
const isKnownByName = (rule: string): boolean => rule === 'unknown-table' || rule === 'unknown-function';

function entryOf({ file, rule, message, statement }: Finding, baseline: string): BaselineEntry {
  const digest = createHash('sha256').update(statement.replace(/\s+/g, ' ')).digest('hex').slice(0, 16);
  const identity = isKnownByName(rule) ? message.replace(/.* /, '') : digest;
  return { file: relative(dirname(resolve(baseline)), resolve(file)), rule, message, statement: identity };
}

const keyOf = ({ file, rule, statement }: BaselineEntry): string =>
  JSON.stringify([isKnownByName(rule) ? '' : file, rule, statement]);

export function writeBaseline(path: string, findings: readonly Finding[]): void {
  const entries = findings.map((finding) => entryOf(finding, path));
  localFileSystem.write(resolve(path), `${JSON.stringify({ findings: entries }, undefined, 2)}\n`, path);
}

export function readBaseline(path: string): BaselineEntry[] {
  const { findings } = readJsonFile(path);
  if (Array.isArray(findings) && findings.every((entry) => typeof entry?.statement === 'string')) return findings;
  throw new HiveletError('usage', `${path} is not a baseline`, { hint: 'name a new file, with --update-baseline' });
}

/** Each entry excuses one finding, so a second copy of a known mistake is new. */
export function newFindings(findings: readonly Finding[], path: string, known: readonly BaselineEntry[]): Finding[] {
  const counts = new Map<string, number>();
  for (const key of known.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const key = keyOf(entryOf(finding, path));
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}
