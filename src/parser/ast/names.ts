import type { Span } from '../../errors';

export interface Node {
  readonly span: Span;
}

/** A name in the letter case that it was written in, without its back-quotes. */
export interface Identifier extends Node {
  readonly text: string;
  readonly quoted: boolean;
}

/** `name` or `database.name`, of a table, view or function. */
export interface QualifiedName extends Node {
  readonly database?: Identifier;
  readonly name: Identifier;
}

/** One `column = value` of a PARTITION clause. */
export interface PartitionValue extends Node {
  readonly column: Identifier;
  /** The constant as text: a string's content, a number's digits, a date's text. Absent for a dynamic column. */
  readonly value?: string;
}

export type PartitionSpec = readonly PartitionValue[];

/** Keys and values in written order, ready for `new Map(...)`. */
export type Properties = readonly (readonly [key: string, value: string])[];

/** Each delimiter has had its string escapes undone, and no more: `'\001'` is one character and `'1'` is `1`. */
export interface DelimitedFormat extends Node {
  readonly kind: 'delimited';
  readonly fields?: string;
  readonly escape?: string;
  readonly collectionItems?: string;
  readonly mapKeys?: string;
  readonly lines?: string;
  readonly nullText?: string;
}

export interface SerdeFormat extends Node {
  readonly kind: 'serde';
  readonly className: string;
  readonly properties: Properties;
}

export type RowFormat = DelimitedFormat | SerdeFormat;

/** What follows STORED AS. A format's `name` is in lower case, such as `textfile`. */
export type StoredAs =
  | (Node & { readonly kind: 'named'; readonly name: string })
  | (Node & {
      readonly kind: 'classes';
      readonly inputFormat: string;
      readonly outputFormat: string;
      readonly serde?: string;
    });
