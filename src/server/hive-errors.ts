// Tools written for Hive tell one failure from another by Hive's error code, its SQLSTATE, and even its words:
// SQLAlchemy learns that a table does not exist by finding "SemanticException … Table not found NAME" in the message.
// This table gives the common failures the marks that Hive 2.3 gives them.
import type { HiveletError } from '../errors';

export interface HiveError {
  readonly errorCode: number;
  readonly sqlState: string;
  /** What Hive's message would hold. */
  readonly words: string;
}

function semantic(errorCode: number, words: string, sqlState = '42000'): HiveError {
  return { errorCode, sqlState, words: `SemanticException [Error ${errorCode}]: ${words}` };
}

/** Hive finds these out only when its DDL task calls the metastore. */
const failedTask = (words: string): HiveError => ({ errorCode: 1, sqlState: '08S01', words });

/** Each row is a pattern of hivelet's message, whose group is the name of the thing at fault. */
const EQUIVALENTS: readonly (readonly [RegExp, (name: string) => HiveError])[] = [
  [/^no table named (\S+) can be used here/, (name) => invalidName(name)],
  [/^no table named (\S+)/, (name) => semantic(10001, `Table not found ${name}`, '42S02')],
  [/^no column named (\S+) in /, (name) => semantic(10002, `Invalid column reference '${name}'`)],
  [/^no column named (\S+)/, (name) => invalidName(name)],
  [/ has no partition \((.*)\)/, (spec) => semantic(10006, `Partition not found {${spec}}`)],
  [/^no function named (\S+)/, (name) => semantic(10011, `Invalid function ${name}`)],
  [/^\S+ takes .* arguments?, not \d/, () => semantic(10015, 'Arguments length mismatch', '21000')],
  [/^(\S+) is neither in the GROUP BY/, (name) => semantic(10025, `Expression not in GROUP BY key '${name}'`)],
  [/^there are two columns named (\S+)/, (name) => semantic(10036, `Duplicate column name: ${name}`)],
  [/^the insert into \S+ needs \d/, () => semantic(10044, 'Cannot insert into target table')],
  [/^no database named (\S+)/, (name) => semantic(10072, `Database does not exist: ${name}`)],
  [/^the aggregate (\S+) cannot be used/, (name) => semantic(10128, `Not yet supported place for UDAF '${name}'`)],
  [/^the (?:table|view) [^.]+\.(\S+) already exists/, (name) => alreadyExists(`Table ${name} already exists`)],
  [/ already has the partition /, () => alreadyExists('Partition already exists')],
  [/^the database (\S+) already exists/, (name) => failedTask(`Database ${name} already exists`)],
  [
    /^the database (\S+) is not empty/,
    (name) => failedTask(`InvalidOperationException(message:Database ${name} is not empty)`),
  ],
];

const invalidName = (name: string): HiveError => semantic(10004, `Invalid table alias or column reference '${name}'`);
const alreadyExists = (message: string): HiveError => failedTask(`AlreadyExistsException(message:${message})`);

export function hiveEquivalent(error: HiveletError): HiveError | undefined {
  if (error.kind !== 'semantic') return undefined;
  for (const [pattern, describe] of EQUIVALENTS) {
    const match = pattern.exec(error.message);
    if (match) return describe(missingTableAsWritten(error) ?? match[1]);
  }
  return undefined;
}

/** Hive repeats a table's name as the statement spells it, with or without `default.`, and clients look for just that. */
function missingTableAsWritten({ details: { missingTable, position } }: HiveletError): string | undefined {
  if (missingTable === undefined || !position?.excerpt) return undefined;
  const { excerpt, column = 1, width = 0 } = position;
  const underlined = [...excerpt].slice(column - 1, column - 1 + width);
  const written = underlined.join('').replaceAll('`', '');
  // What is underlined may instead be a variable, or a view that reads the table.
  return written.toLowerCase().split('.').at(-1) === missingTable.toLowerCase() ? written : undefined;
}
