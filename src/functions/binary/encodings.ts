import { HiveletError } from '../../errors';
import { encodeText, withoutRawBytes } from '../../memory/raw-bytes';
import { type Charset, characterCodes, charsetNamed, decodeWhole } from '../../text/charsets';
import { BIGINT, BINARY, STRING } from '../../types';
import type { Exact } from '../../types/values';
import { rememberLast } from '../remember';
import { scalar, sig, sigWith } from '../signature';
import { TEXT } from '../text/parameters';

/** Each direction gives `undefined` for input that the character set cannot express. */
interface Coding {
  encode(text: string): Uint8Array | undefined;
  decode(bytes: Uint8Array): string | undefined;
}

function decoder(label: string, ignoreBOM = true): Coding['decode'] {
  const decoding = new TextDecoder(label, { fatal: true, ignoreBOM });
  return (bytes) => {
    try {
      return decoding.decode(bytes);
    } catch {
      return undefined;
    }
  };
}

function latin(outside: RegExp): Coding {
  const checked = (text: string): string | undefined => (outside.test(text) ? undefined : text);
  return {
    encode: (text) => (outside.test(text) ? undefined : Buffer.from(text, 'latin1')),
    decode: (bytes) => checked(Buffer.from(bytes).toString('latin1')),
  };
}

const bigEndian = (text: string): Uint8Array => Buffer.from(text, 'utf16le').swap16();

function markedUtf16(): Coding {
  const [little, big] = ['utf-16le', 'utf-16be'].map((label) => decoder(label, false));
  return {
    encode: (text) => bigEndian(text && `\ufeff${text}`),
    decode: (bytes) => (bytes[0] === 0xff && bytes[1] === 0xfe ? little : big)(bytes),
  };
}

function legacy(charset: Charset): Coding {
  let codes: ReadonlyMap<string, Uint8Array> | undefined;
  const encode = (text: string): Uint8Array | undefined => {
    codes ??= characterCodes(charset);
    const sequences = Array.from(text, (character) => codes?.get(character));
    return sequences.every((sequence) => sequence !== undefined) ? Buffer.concat(sequences) : undefined;
  };
  return { encode, decode: (bytes) => decodeWhole(charset, bytes) };
}

function codingNamed(name: string): Coding {
  const charset = charsetNamed(name);
  switch (charset?.name) {
    case undefined:
      throw new HiveletError('semantic', `no character set is named '${name}'`, {
        hint: 'try UTF-8, UTF-16, UTF-16BE, UTF-16LE, ISO-8859-1 or US-ASCII',
      });
    case 'utf-8':
      return { encode: (text) => Buffer.from(text), decode: decoder('utf-8') };
    case 'us-ascii':
      return latin(/[\x80-\uffff]/);
    case 'iso-8859-1':
      return latin(/[\u0100-\uffff]/);
    case 'utf-16le':
      return { encode: (text) => Buffer.from(text, 'utf16le'), decode: decoder('utf-16le') };
    case 'utf-16be':
      return { encode: bigEndian, decode: decoder('utf-16be') };
    case 'utf-16':
      return markedUtf16();
    default:
      return legacy(charset as Charset);
  }
}

function inexpressible(message: string): never {
  throw new HiveletError('data', message);
}

const hexOf = (data: string | Uint8Array): string =>
  (typeof data === 'string' ? encodeText(data) : Buffer.from(data)).toString('hex').toUpperCase();

function unhex(digits: string): Uint8Array | null {
  return /^[\da-f]*$/i.test(digits) ? Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex') : null;
}

export const encodingFunctions = [
  scalar('encode', {
    usage: 'encode(str, charset)',
    doc: 'The bytes of str in a character set, such as UTF-8, UTF-16 or ISO-8859-1. A character that the set lacks is an error.',
    examples: [["hex(encode('é', 'UTF-16LE'))", 'E900']],
    signatures: [
      sigWith([TEXT, TEXT], () => {
        const charset = rememberLast(codingNamed);
        const call = (text: string, name: string): Uint8Array =>
          charset(name).encode(withoutRawBytes(text)) ??
          inexpressible(`encode cannot write '${text.slice(0, 40)}' in ${name}`);
        return { result: BINARY, call };
      }),
    ],
  }),
  scalar('decode', {
    usage: 'decode(binary, charset)',
    doc: 'The text that bytes stand for in a character set. Bytes that are not valid in it are an error.',
    examples: [["decode(unhex('E9'), 'ISO-8859-1')", 'é']],
    signatures: [
      sigWith([BINARY, TEXT], () => {
        const charset = rememberLast(codingNamed);
        const call = (bytes: Uint8Array, name: string): string =>
          charset(name).decode(bytes) ??
          inexpressible(`decode cannot read the bytes ${hexOf(bytes.subarray(0, 20))} as ${name}`);
        return { result: STRING, call };
      }),
    ],
  }),
  scalar('base64', {
    usage: 'base64(binary)',
    doc: 'The bytes as Base64 text, on one line.',
    examples: [["base64(cast('bee' as binary))", 'YmVl']],
    signatures: [sig([BINARY], STRING, (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64'))],
  }),
  scalar('unbase64', {
    usage: 'unbase64(str)',
    doc: 'The bytes that Base64 text stands for. Characters outside its alphabet are skipped.',
    examples: [["unbase64('YmVl')", 'bee']],
    signatures: [sig([STRING], BINARY, (text: string): Uint8Array => Buffer.from(text.split('=', 1)[0], 'base64'))],
  }),
  scalar('hex', {
    usage: 'hex(n | str | binary)',
    doc: "An integer in hexadecimal, as 64-bit two's complement, or two hexadecimal digits for each byte.",
    examples: [
      ['hex(255)', 'FF'],
      ["hex('Hi')", '4869'],
    ],
    signatures: [
      sig([BIGINT], STRING, (n: Exact): string => BigInt.asUintN(64, BigInt(n)).toString(16).toUpperCase()),
      sig([STRING], STRING, hexOf),
      sig([BINARY], STRING, hexOf),
    ],
  }),
  scalar('unhex', {
    usage: 'unhex(str)',
    doc: 'The bytes that hexadecimal digits stand for, or NULL if str holds anything else.',
    examples: [["unhex('4869')", 'Hi']],
    signatures: [sig([STRING], BINARY, unhex)],
  }),
];
