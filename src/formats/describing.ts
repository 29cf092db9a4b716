// What the descriptions of the formats have in common.
import type { FileClasses } from './format';

export const HIVE = 'org.apache.hadoop.hive';

/** Hive names a format's input and output classes alike. */
export function hiveIoClasses(stem: string, serde: string): FileClasses {
  return { inputFormat: `${HIVE}.ql.io.${stem}InputFormat`, outputFormat: `${HIVE}.ql.io.${stem}OutputFormat`, serde };
}

/** Text may start with the same letters as a binary file, but has no byte so soon after them that cannot be printed. */
export function startsWithMagic(head: Buffer, magic: string, within = 1): boolean {
  const start = head.toString('latin1', 0, magic.length + within);
  return start.startsWith(magic) && /[^ -~\t\n\r]/.test(start.slice(magic.length));
}

export const isTrue = (text: string | undefined): boolean => text?.toLowerCase() === 'true';
