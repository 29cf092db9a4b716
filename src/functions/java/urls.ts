// The encoding of HTML forms, as Java's URLEncoder and URLDecoder have it: a space is `+`, and other bytes are `%XX`.
import { HiveletError } from '../../errors';
import { type Charset, characterCodes, charsetNamed, decodeWhole } from '../../text/charsets';
import { rememberLast } from '../remember';

const charsetOf = rememberLast((label: string): Charset => {
  const charset = charsetNamed(label);
  if (charset) return charset;
  throw new HiveletError('data', `no character set named ${label}`);
});

const encoderOf = rememberLast((label: string): ((text: string) => Buffer) => {
  const charset = charsetOf(label);
  if (charset.name === 'utf-8') return (text) => Buffer.from(text);
  if (/^(utf-16|gb18030|iso-2022)/.test(charset.name))
    throw new HiveletError('unsupported', `URLEncoder cannot write ${label}`);
  const codes = characterCodes(charset);
  return (text) => Buffer.concat(Array.from(text, (character) => codes.get(character) ?? Buffer.from('?')));
});

export function encodeUrl(text: string, label = 'UTF-8'): string {
  const encode = encoderOf(label);
  return text
    .replace(/[^\w.* -]+/g, (run) => encode(run).toString('hex').toUpperCase().replace(/../g, '%$&'))
    .replaceAll(' ', '+');
}

/** Java throws at a `%` without two digits, which Hive takes as NULL. */
export function decodeUrl(text: string, label = 'UTF-8'): string | null {
  if (/%(?![\da-f]{2})/i.test(text)) return null;
  const charset = charsetOf(label);
  return text.replaceAll('+', ' ').replace(/(?:%..)+/g, (run) => {
    const bytes = Buffer.from(run.replaceAll('%', ''), 'hex');
    if (charset.name === 'utf-8') return bytes.toString();
    return decodeWhole(charset, bytes) ?? new TextDecoder(charset.name).decode(bytes);
  });
}
