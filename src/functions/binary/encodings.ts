import { HiveletError } from '../../errors';
import { BIGINT, BINARY, STRING } from '../../types';
import type { Exact } from '../../types/values';
import { rememberLast } from '../remember';
import { scalar, sig, sigWith } from '../signature';
import { TEXT } from '../text/parameters';

/** Each direction gives `undefined` for input that the character set cannot express. */
interface Charset {
  encode(text: string): Uint8Array | undefined;
  decode(bytes: Uint8Array): string | undefined;
}

function decoder(label: string, ignoreBOM = true): Charset['decode'] {
  const options = { fatal: true, ignoreBOM };
  let decoding = new TextDecoder(label, options);
  return (bytes) => {
    try {
      // Unless it streams, Node 20 reads windows-1252 as Latin-1.
      return decoding.decode(bytes, { stream: true }) + decoding.decode();
    } catch {
      decoding = new TextDecoder(label, options);
      return undefined;
    }
  };
}

function latin(outside: RegExp): Charset {
  const checked = (text: string): string | undefined => (outside.test(text) ? undefined : text);
  return {
    encode: (text) => (outside.test(text) ? undefined : Buffer.from(text, 'latin1')),
    decode: (bytes) => checked(Buffer.from(bytes).toString('latin1')),
  };
}

const bigEndian = (text: string): Uint8Array => Buffer.from(text, 'utf16le').swap16();

function markedUtf16(): Charset {
  const [little, big] = ['utf-16le', 'utf-16be'].map((label) => decoder(label, false));
  return {
    encode: (text) => bigEndian(text && `\ufeff${text}`),
    decode: (bytes) => (bytes[0] === 0xff && bytes[1] === 0xfe ? little : big)(bytes),
  };
}

/** Node can only decode these, so encoding looks characters up among all sequences of one or two bytes. */
function legacy(label: string): Charset {
  const decode = decoder(label);
  let codes: Map<string | undefined, number[]> | undefined;
  const tabulate = (): Map<string | undefined, number[]> => {
    const bytes = Array.from({ length: 256 }, (_, byte) => byte);
    const leads = bytes.filter((byte) => decode(Uint8Array.of(byte)) === undefined);
    const sequences = [...leads.flatMap((lead) => bytes.map((byte) => [lead, byte])), ...bytes.map((byte) => [byte])];
    return new Map(sequences.map((sequence) => [decode(Uint8Array.from(sequence)), sequence]));
  };
  const encode = (text: string): Uint8Array | undefined => {
    codes ??= tabulate();
    const sequences = Array.from(text, (character) => codes?.get(character));
    return sequences.every((sequence) => sequence !== undefined) ? Uint8Array.from(sequences.flat()) : undefined;
  };
  return { encode, decode };
}

function charsetNamed(name: string): Charset {
  switch (name.toLowerCase().replace(/[-_]/g, '')) {
    case 'utf8':
      return { encode: (text) => Buffer.from(text), decode: decoder('utf-8') };
    case 'usascii':
    case 'ascii':
      return latin(/[\x80-\uffff]/);
    case 'iso88591':
    case 'latin1':
      return latin(/[\u0100-\uffff]/);
    case 'utf16le':
      return { encode: (text) => Buffer.from(text, 'utf16le'), decode: decoder('utf-16le') };
    case 'utf16be':
      return { encode: bigEndian, decode: decoder('utf-16be') };
    case 'utf16':
      return markedUtf16();
  }
  try {
    return legacy(name);
  } catch {
    throw new HiveletError('semantic', `no character set is named '${name}'`, {
      hint: 'try UTF-8, UTF-16, UTF-16BE, UTF-16LE, ISO-8859-1 or US-ASCII',
    });
  }
}

function inexpressible(message: string): never {
  throw new HiveletError('data', message);
}

const hexOf = (data: string | Uint8Array): string => Buffer.from(data).toString('hex').toUpperCase();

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
        const charset = rememberLast(charsetNamed);
        const call = (text: string, name: string): Uint8Array =>
          charset(name).encode(text) ?? inexpressible(`encode cannot write '${text.slice(0, 40)}' in ${name}`);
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
        const charset = rememberLast(charsetNamed);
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
