import type { Identifier } from './ast';

/** Hive ignores the letter case of names, and keeps them in lower case. */
export const lower = ({ text }: Identifier): string => text.toLowerCase();
