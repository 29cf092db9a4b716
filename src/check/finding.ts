import type { Position } from '../errors';

export type Severity = 'error' | 'warning';

export interface Finding extends Position {
  readonly column: number;
  readonly severity: Severity;
  readonly rule: string;
  readonly message: string;
  readonly hint?: string;
  /** The text of the statement, by which a baseline knows the finding when its lines have moved. */
  readonly statement: string;
}

/** The findings that come from reading and binding a script, and not from a rule's file. */
export const READING_RULES: Readonly<Record<string, string>> = {
  syntax: 'The statement does not parse.',
  'unknown-table': 'No script defines the table, and the warehouse does not have it.',
  'unknown-function': 'The function is not built in, and no script declares it.',
  invalid: 'A name, a type or something else in the statement is wrong.',
  unreadable: 'The file cannot be read.',
  'other-dialect': 'The file was written for another database, such as MySQL, and is left out. A warning.',
  unchecked: 'The statement could be checked only in part. Off by default.',
};
