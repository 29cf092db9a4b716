import { Option } from 'commander';
import { refuseUsage, type SessionFlags, wholeNumber } from './options';

export interface DiffFlags extends SessionFlags {
  readonly key?: readonly string[];
  readonly ignore?: readonly string[];
  readonly where?: string;
  readonly tolerance?: number;
  readonly absoluteTolerance?: number;
  readonly examples?: number;
  readonly format?: 'text' | 'json';
}

/** Examples are held in memory until the end. */
const MOST_EXAMPLES = 10_000;

export const diffOptions = (): Option[] => [
  new Option('-k, --key <columns>', 'what identifies a row, such as a,b (default: rows are bags)').argParser(names),
  new Option('--ignore <columns>', 'leave these columns out').argParser(names),
  new Option('--where <condition>', 'compare only the rows of each side that pass'),
  new Option('--tolerance <fraction>', 'by how much of their size doubles may differ (default: 1e-9)').argParser(
    numberBelow(1, 'a fraction from 0 to below 1, such as 1e-6'),
  ),
  new Option('--absolute-tolerance <amount>', 'by how much they may differ at any size (default: 0)').argParser(
    numberBelow(1e100, 'a number of 0 or more, such as 0.005'),
  ),
  new Option('--examples <n>', 'how many rows of each kind to show (default: 5)').argParser(
    wholeNumber(0, MOST_EXAMPLES),
  ),
  new Option('--format <format>', 'how to give the differences (default: text)').choices(['text', 'json']),
];

/** A name with a comma in it goes in back-quotes. */
const LISTED_NAME = /\s*(?:`((?:[^`]|``)+)`\s*|([^,]*))(?:,|$)/gy;

function names(text: string, earlier: readonly string[] = []): string[] {
  const listed = [...text.matchAll(LISTED_NAME)].map(
    ([, quoted, plain]) => quoted?.replaceAll('``', '`') ?? plain.trim(),
  );
  const filled = listed.filter((name) => name !== '');
  return filled.length > 0 ? [...earlier, ...filled] : refuseUsage('Expected names of columns, between commas.');
}

function numberBelow(bound: number, expected: string): (text: string) => number {
  return (text) => (/^[\d.]/.test(text) && Number(text) < bound ? Number(text) : refuseUsage(`Expected ${expected}.`));
}
