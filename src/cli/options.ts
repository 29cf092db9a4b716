import { InvalidArgumentError, Option } from 'commander';
import { HiveletError } from '../errors';
import { canonicalEncoding } from '../formats/decode';
import { OUTPUT_FORMATS } from '../formats/output';
import { resultFormats } from '../formats/results';
import { parseType } from '../parser';
import type { ClusterOptions } from '../session/cluster';
import type { DataType } from '../types';

type Pairs = readonly (readonly [string, string])[];

export interface ScriptFlags {
  readonly execute?: string;
  readonly file?: string;
}

export interface SessionFlags extends ClusterOptions {
  readonly init?: readonly string[];
  readonly silent?: boolean;
  readonly define?: Pairs;
  readonly hivevar?: Pairs;
  readonly hiveconf?: Pairs;
  readonly database?: string;
  readonly table?: Pairs;
  readonly dir?: readonly string[];
  readonly mount?: Pairs;
  readonly delimiter?: string;
  readonly header?: boolean;
  readonly skipRows?: number;
  readonly types?: ReadonlyMap<string, DataType>;
  readonly null?: readonly string[];
  readonly quote?: string;
  readonly escape?: string;
  readonly comment?: string;
  readonly rejects?: string;
  readonly dateFormat?: string;
  readonly encoding?: string;
  readonly strict?: boolean;
  readonly warehouse?: string;
  readonly temp?: boolean;
  readonly memory?: number;
  readonly threads?: number;
  readonly spillDir?: string;
  readonly plugin?: readonly string[];
  readonly lineage?: string;
}

export interface RemoteFlags {
  readonly connect?: string;
  readonly user?: string;
  readonly passwordFile?: string;
}

export interface OutputFlags {
  /** An `OutputFormat`, or one of the `resultFormats`. */
  readonly format?: string;
  readonly output?: string;
  readonly outDelimiter?: string;
  readonly outHeader?: boolean;
}

const MIN_MEMORY = 16 * 2 ** 20;
const MAX_THREADS = 256;

export const scriptOptions = (): Option[] =>
  group('Statements:', [
    new Option('-e, --execute <sql>', 'run these statements').argParser(once).conflicts('file'),
    new Option('-f, --file <file>', 'run this script').argParser(once),
  ]);

export const manyScriptOptions = (): Option[] =>
  group('Statements:', [
    new Option('-e, --execute <sql>', 'these statements, after the scripts').argParser(once),
    new Option('-f, --file <file...>', 'these scripts, in the order that they would run; repeats'),
  ]);

export const forceOptions = (): Option[] =>
  group('Statements:', [new Option('--force', 'report a statement that fails, and go on to the next')]);

export const lineageOptions = (): Option[] =>
  group('Output:', [new Option('--lineage <file>', 'append a line of JSON for each statement that writes')]);

export const sessionOptions = (): Option[] => [
  ...group('Statements:', [
    new Option('-i, --init <file>', 'run this script first; repeats').argParser(each(String)),
    new Option('-d, --define <name=value>', 'the same as --hivevar').argParser(each(pair)),
    new Option('--hivevar <name=value>', 'set a variable; repeats').argParser(each(pair)),
    new Option('--hiveconf <key=value>', 'as SET does; repeats').argParser(each(pair)),
    new Option('--database <name>', 'start in this database'),
    new Option('-S, --silent', 'show no progress and no timings'),
    new Option('--plugin <file>', 'load a JavaScript module of functions and hooks; repeats').argParser(each(String)),
  ]),
  ...group('Files as tables:', [
    new Option('-t, --table <name=path>', 'name a file, glob or folder as a table; repeats').argParser(each(pair)),
    new Option('--dir <dir>', 'name each file in the folder by its stem; repeats').argParser(each(String)),
    new Option('--delimiter <text>', 'what is between cells (default: found from a sample)').argParser(delimiter),
    new Option('--no-header', 'the first row is data, and the columns are _c0, _c1, ...'),
    new Option('--skip-rows <n>', 'how many rows lie above the header').argParser(wholeNumber(0)),
    new Option('--types <list>', "such as 'zip=string,price=decimal(9,2)'; * is every other column").argParser(types),
    new Option('--null <text>', 'a cell with this text is NULL; repeats').argParser(each(String)),
    new Option('--quote <char>', 'what encloses a cell, or none (default: ")'),
    new Option('--escape <char>', 'what makes the next character text, such as \\'),
    new Option('--comment <text>', 'skip the lines that start with this'),
    new Option('--rejects <file>', 'set bad rows aside in this file, and go on'),
    new Option('--date-format <pattern>', 'how dates are spelt, such as dd/MM/yyyy'),
    new Option('--encoding <name>', 'such as windows-1252 (default: utf-8)').argParser(encoding),
    new Option('--strict', 'guess nothing, keep empty rows and refuse short ones'),
  ]),
  ...metastoreFlags(),
  ...group('Storage and resources:', [
    new Option('--mount <uri=dir>', 'a local folder for hdfs:// or s3a:// paths; repeats').argParser(each(mount)),
    new Option('--memory <size>', "such as 512m (default: a quarter of the machine's)").argParser(size(MIN_MEMORY)),
    new Option('--threads <n>', '(default: every core)').argParser(wholeNumber(1, MAX_THREADS)),
    new Option('--spill-dir <dir>', "where scratch files go (default: the system's temp folder)"),
  ]),
];

export const metastoreFlags = (): Option[] =>
  group('Storage and resources:', [
    new Option('--metastore <uri>', "read production's tables, and keep every write here: thrift://host:9083"),
    new Option('--hive-site <file>', "take the metastore's and the file systems' settings from this hive-site.xml"),
  ]);

export const warehouseOptions = (): Option[] =>
  group('Storage and resources:', [
    new Option('--warehouse <dir>', 'where tables live (default: ./warehouse, made on the first write)'),
    new Option('--temp', 'use a throw-away warehouse').conflicts('warehouse'),
  ]);

export const remoteOptions = (): Option[] =>
  group('On a cluster:', [
    new Option('--connect <url>', 'run on a HiveServer2 or Spark Thrift Server: jdbc:hive2://host:port/db'),
    new Option('--user <name>', 'log in there as this user (default: you)'),
    new Option('--password-file <file>', 'or set HIVELET_PASSWORD, or be asked'),
  ]);

export const outputOptions = (): Option[] =>
  group('Output:', [
    new Option('-o, --output <file>', 'write the result to a file, in the format of its extension'),
    formatOption(),
    new Option('--out-delimiter <text>', 'what to put between the cells of CSV').argParser(delimiter),
    new Option('--no-out-header', 'leave out the header'),
  ]);

/** The file formats are loaded only for the help, or for a name that is no text format's. */
function formatOption(): Option {
  const textNames: readonly string[] = OUTPUT_FORMATS;
  const names = (): string[] => [...textNames, ...resultFormats().keys()];
  const option = new Option('--format <format>', 'table on a terminal and csv elsewhere, unless given').argParser(
    (name) =>
      textNames.includes(name) || names().includes(name)
        ? name
        : refuseUsage(`Allowed choices are ${names().join(', ')}.`),
  );
  return Object.defineProperty(option, 'argChoices', { get: names });
}

export function group(heading: string, options: Option[]): Option[] {
  return options.map((option) => option.helpGroup(heading));
}

export function refuseUsage(reason: string): never {
  throw new InvalidArgumentError(reason);
}

function once(text: string, earlier?: string): string {
  return earlier === undefined ? text : refuseUsage('It may be given only once; -i repeats.');
}

export function each<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function pair(text: string): [string, string] {
  const at = text.indexOf('=');
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : refuseUsage('Expected a name, then = and a value.');
}

function mount(text: string): [string, string] {
  return /^[a-z][\w+.-]*:\/.*=./i.test(text) ? pair(text) : refuseUsage('Expected such as hdfs://prod/data=./data.');
}

function delimiter(text: string): string {
  const meant = text === '\\t' || text === 'tab' ? '\t' : text.replace(/^\\([0-3][0-7]{2})$/, fromOctal);
  if (/^[^"\r\n]+$/.test(meant)) return meant;
  return refuseUsage('Expected text without a quote or a line end, or \\t or \\001.');
}

function fromOctal(_escape: string, digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 8));
}

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
  return (text) =>
    /^\d+$/.test(text) && +text >= min && +text <= max ? +text : refuseUsage(`Expected a whole number ${range}.`);
}

export function size(min: number): (text: string) => number {
  const least = min < 2 ** 20 ? `${min / 2 ** 10}k` : `${min / 2 ** 20}m`;
  return (text) => {
    const [, amount, unit] =
      /^(\d+(?:\.\d+)?) ?([kmgt]?)(?:i?b)?$/i.exec(text) ?? refuseUsage('Expected such as 512m or 2g.');
    const bytes = Math.floor(Number(amount) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(unit.toLowerCase()));
    return bytes >= min ? bytes : refuseUsage(`Expected at least ${least}.`);
  };
}

function encoding(label: string): string {
  orRefuse(() => canonicalEncoding(label));
  return label;
}

/** `name=type` or `name:type`, between commas. A type alone is for every other column. */
function types(text: string, earlier?: ReadonlyMap<string, DataType>): Map<string, DataType> {
  const result = new Map(earlier);
  // A comma inside brackets belongs to a type.
  for (const entry of text.split(/,(?![^(<]*[)>])/)) {
    const [, name = '*', type = entry] = /^(.+)=(.+)$/.exec(entry) ?? /^([^:<]+):(.+)$/.exec(entry) ?? [];
    result.set(
      name.trim(),
      orRefuse(() => parseType(type)),
    );
  }
  return result;
}

function orRefuse<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    return refuseUsage([error.message, error.details.hint].filter(Boolean).join('; '));
  }
}
