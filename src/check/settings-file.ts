import { join, resolve } from 'node:path';
import { didYouMean, HiveletError } from '../errors';
import { DIALECTS, type Dialect } from '../parser/dialects';
import { localFileSystem } from '../storage';
import { READING_RULES, type Severity } from './finding';
import { CHECK_RULES } from './rules';

const DEFAULT_PATH = 'hivelet-check.json';

export interface CheckSettings {
  readonly dialect?: Dialect;
  readonly variables?: Readonly<Record<string, string | number | boolean>>;
  readonly hiveconf?: Readonly<Record<string, string | number | boolean>>;
  readonly exclude?: readonly string[];
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isRecordOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  isRecord(value) && Object.values(value).every(test);

const NAMED_VALUES = [
  'an object of names and values',
  (value: unknown) => isRecordOf(value, (item) => typeof item !== 'object'),
] as const;

const EXPECTED: Record<keyof CheckSettings, readonly [description: string, test: (value: unknown) => boolean]> = {
  dialect: [`one of ${DIALECTS.join(', ')}`, (value) => DIALECTS.includes(value as Dialect)],
  variables: NAMED_VALUES,
  hiveconf: NAMED_VALUES,
  exclude: ['a list of patterns', (value) => Array.isArray(value) && value.every((item) => typeof item === 'string')],
  rules: [
    'an object that gives rules "off", "warning" or "error"',
    (value) => isRecordOf(value, (item) => ['off', 'warning', 'error'].includes(item as string)),
  ],
};

export function readJsonFile(path: string): Record<string, unknown> {
  const text = new TextDecoder().decode(localFileSystem.readAll(resolve(path), path));
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch (error) {
    throw new HiveletError('usage', `${path} is not JSON: ${(error as Error).message}`);
  }
  throw new HiveletError('usage', `${path} must hold a JSON object`);
}

/** Without a path, it reads the file of the working directory, or else of the one folder that is being read. */
export function readCheckSettings(given?: string, folder = '.'): CheckSettings & { readonly excludeFrom?: string } {
  const home = given ? '.' : ['.', folder].find((place) => localFileSystem.stat(resolve(place, DEFAULT_PATH)));
  if (home === undefined) return {};
  const path = given ?? join(home, DEFAULT_PATH);
  const settings = readJsonFile(path);
  const checkName = (name: string, noun: string, known: readonly string[]): void => {
    if (known.includes(name)) return;
    throw new HiveletError('usage', `${path}: there is no ${noun} named ${name}`, { hint: didYouMean(name, known) });
  };
  for (const [key, value] of Object.entries(settings)) {
    checkName(key, 'setting', Object.keys(EXPECTED));
    const [description, test] = EXPECTED[key as keyof CheckSettings];
    if (!test(value)) throw new HiveletError('usage', `${path}: ${key} must be ${description}`);
  }
  const ruleNames = [...Object.keys(READING_RULES), ...CHECK_RULES.map(({ name }) => name)];
  for (const name of Object.keys(settings.rules ?? {})) checkName(name, 'rule', ruleNames);
  return { ...settings, excludeFrom: home };
}
