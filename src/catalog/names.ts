import { HiveletError, type Span } from '../errors';
import type { Field } from '../types';
import { DEFAULT_DATABASE } from './model';

/** The value of the partition that takes NULLs and empty strings. */
export const DEFAULT_PARTITION = '__HIVE_DEFAULT_PARTITION__';

const MAX_NAME_LENGTH = 128;

// Hive escapes these characters in a partition's name. `/` is among them, so no value can lead out of its folder.
const UNSAFE = /["#%'*/:=?\\{[\]^]|[^ -~\u0080-\uffff]/g;

export function escapePathName(text: string): string {
  if (/^\w*$/.test(text)) return text;
  return text.replace(UNSAFE, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

export function unescapePathName(text: string): string {
  return text.replace(/%([0-9a-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** `k=v/k2=v2`, for as many columns as there are values. It is also the path of the partition's folder. */
export function partitionName(columns: readonly Field[], values: readonly string[]): string {
  return values.map((value, i) => `${escapePathName(columns[i].name)}=${escapePathName(value)}`).join('/');
}

/** Where a database goes that names no location, relative to the warehouse. */
export const databaseFolder = (name: string): string =>
  name === DEFAULT_DATABASE ? '.' : `${escapePathName(name)}.db`;

/** Whether a database or a table can have this name. Hive allows no dot, so `..` is out. */
export function isValidName(name: string): boolean {
  return /^[\w/]+$/.test(name) && escapePathName(name).length <= MAX_NAME_LENGTH;
}

export function checkName(name: string, object: string, span: Span): string {
  if (isValidName(name)) return name.toLowerCase();
  throw new HiveletError('semantic', `'${name}' is not a valid name for a ${object}`, {
    span,
    hint: `use up to ${MAX_NAME_LENGTH} letters, digits and underscores`,
  });
}

/** Hadoop's rule for files that hold no rows, such as `_SUCCESS` and `.part-0.crc`. */
export const isHidden = (name: string): boolean => name.startsWith('.') || name.startsWith('_');

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The slash of a root, such as `hdfs:/`, stays. */
export const withoutEndingSlash = (location: string): string => location.replace(/(?<=[^/:])\/+$/, '');
