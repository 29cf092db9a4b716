// What the formats of bare files share: the rules for names, and for the types that the user gives.
import { didYouMean, HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import type { DataType } from '../../types';
import type { Misfit } from '../misfit';
import type { ReadOptions } from './table';

const EVERY_OTHER_COLUMN = '*';

/** A blank name is `_c0`, by position, and a repeat is `name_2`. */
export function columnNames(header: readonly string[]): string[] {
  const spelt = header.map((cell, position) => cell.trim().normalize() || `_c${position}`);
  const inHeader = new Set(spelt.map((name) => name.toLowerCase()));
  const lastSuffix = new Map<string, number>();
  return spelt.map((name) => {
    const key = name.toLowerCase();
    let suffix = (lastSuffix.get(key) ?? 0) + 1;
    while (suffix > 1 && inHeader.has(`${key}_${suffix}`)) suffix++;
    lastSuffix.set(key, suffix);
    return suffix === 1 ? name : `${name}_${suffix}`;
  });
}

/** The names of all lists, in lower case where the lists spell one differently. */
export function unionOfNames(table: string, lists: Iterable<readonly string[]>): string[] {
  const names = new Map<string, string>();
  for (const list of lists) {
    for (const name of list) {
      const key = name.toLowerCase();
      names.set(key, (names.get(key) ?? name) === name ? name : key);
    }
  }
  if (names.size > LIMITS.columns) {
    throw new HiveletError('limit', `${table} has ${names.size} columns, and the limit is ${LIMITS.columns}`);
  }
  return [...names.values()];
}

export function declaredTypes({ types }: ReadOptions): (column: string) => DataType | undefined {
  const byName = new Map(Array.from(types ?? [], ([name, type]) => [name.toLowerCase(), type]));
  return (column) => byName.get(column.toLowerCase()) ?? byName.get(EVERY_OTHER_COLUMN);
}

/** The names in `--types` that the table lacks. */
export function unknownTypedColumns({ types }: ReadOptions, names: readonly string[]): string[] {
  const known = new Set([EVERY_OTHER_COLUMN, ...names.map((name) => name.toLowerCase())]);
  return [...(types?.keys() ?? [])].filter((name) => !known.has(name.toLowerCase()));
}

/** Such a name may be meant for another table, so only a near miss is worth a word. */
export function misspeltTypeNotices(table: string, options: ReadOptions, names: readonly string[]): string[] {
  return unknownTypedColumns(options, names).flatMap((name) => {
    const hint = didYouMean(name, names);
    return hint ? [`--types names ${name}, which is no column of ${table}; ${hint}`] : [];
  });
}

export function misfitsOf(column: string, misfits: readonly Misfit[]): string[] {
  return misfits.filter((misfit) => misfit.column.toLowerCase() === column.toLowerCase()).map(({ text }) => text);
}

/** The same value has failed twice, so only STRING is left. This is what ends every series of widenings. */
export function isStubborn(misfits: readonly string[]): boolean {
  return new Set(misfits).size < misfits.length;
}
