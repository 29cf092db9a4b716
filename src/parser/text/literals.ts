import { HiveletError } from '../../errors';
import type { Hint, Identifier, NumberLiteral, NumberSuffix } from '../ast';
import { endOfQuoted, isQuote } from './scan';
import { spanOf, type Token } from './tokens';

// `\%` and `\_` keep their backslash, for LIKE. Any other unknown escape loses it, so `'\d'` is `d`.
const ESCAPES: Readonly<Record<string, string>> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};

function unescaped(code: string): string {
  if (code.length === 1) return ESCAPES[code] ?? code;
  return String.fromCharCode(code[0] === 'u' ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8));
}

export function stringValue(token: Token): string {
  const { image } = token;
  if (image[0] === '_') return encodedValue(token);
  let value = '';
  for (let start = 0, end = 0; isQuote(image[start]); start = end) {
    end = endOfQuoted(image, start);
    value += withoutEscapes(image.slice(start + 1, end - 1));
  }
  return value;
}

function withoutEscapes(body: string): string {
  if (!body.includes('\\')) return body;
  return body.replace(/\\(u[\da-fA-F]{4}|[01][0-7]{2}|.)/gs, (_, code: string) => unescaped(code));
}

/** Reads `_UTF-8 0xC3A9`. */
function encodedValue(token: Token): string {
  const [encoding, hex] = token.image.slice(1).split(/\s+0x/i);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(Buffer.from(hex, 'hex'));
  } catch {
    throw new HiveletError('syntax', `cannot read these bytes as ${encoding}`, { span: spanOf(token) });
  }
}

export function numberLiteral(token: Token): NumberLiteral {
  const span = spanOf(token);
  const suffix = /(?:bd|[dlsy])$/i.exec(token.image.slice(-2))?.[0].toUpperCase() as NumberSuffix | undefined;
  if (suffix === undefined) return { kind: 'number', text: token.image, span };
  return { kind: 'number', text: token.image.slice(0, -suffix.length), suffix, span };
}

export function identifierOf(token: Token): Identifier {
  const quoted = token.image[0] === '`';
  return { text: quoted ? token.image.slice(1, -1).replaceAll('``', '`') : token.image, quoted, span: spanOf(token) };
}

/** A hint cannot change a result, so whatever is not a name with its arguments is passed over. */
export function hintsOf(token: Token): Hint[] {
  const span = spanOf(token);
  return [...token.image.matchAll(/(\w+)\s*(?:\(([^()]*)\))?/g)].map(([, name, args = '']) => ({
    name: name.toLowerCase(),
    args: (args.match(/[^\s,`]+/g) ?? []).map((text) => ({ text, quoted: false, span })),
    span,
  }));
}
