import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';

const SURROGATE = /[\ud800-\udfff]/;

export const isAsciiText = (value: unknown): value is string =>
  typeof value === 'string' && /^\p{ASCII}*$/u.test(value);

/** Hive counts code points, which are a string's own units unless it has surrogate pairs. */
export function characterCount(text: string): number {
  return SURROGATE.test(text) ? [...text].length : text.length;
}

export function sliceCharacters(text: string, start: number, end: number): string {
  return SURROGATE.test(text) ? [...text].slice(start, end).join('') : text.slice(start, end);
}

export function reverseCharacters(text: string): string {
  if (text.length > SHORT_RESULT || SURROGATE.test(text)) return [...text].reverse().join('');
  let reversed = '';
  for (let at = text.length - 1; at >= 0; at--) reversed += text[at];
  return reversed;
}

/** A result of up to this many units is so far below the limit for a row that it need not be measured. */
export const SHORT_RESULT = 65_536;

/** Refuses a result, before it is built, that could never fit in a row. */
export function checkResultSize(name: string, bytes: number): void {
  if (bytes <= LIMITS.rowBytes) return;
  const limit = `${LIMITS.rowBytes / 2 ** 20} MiB`;
  throw new HiveletError('limit', `${name} would give ${bytes} bytes, and the limit for a row is ${limit}`);
}
