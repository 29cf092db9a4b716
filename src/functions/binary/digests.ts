import { crc32 as checksumOf } from 'node:zlib';
import { encodeText, hasRawBytes } from '../../memory/raw-bytes';
import { BIGINT, BINARY, type DataType, STRING } from '../../types';
import type { ScalarBinding } from '../definition';
import { type Signature, scalar, sig, sigWith } from '../signature';
import { COUNT, TEXT } from '../text/parameters';
import { digestKernel } from './digest-kernels';

type Data = string | Uint8Array;

const bytesOf = (data: Data): Uint8Array => (typeof data === 'string' ? encodeText(data) : data);

let loadedCrypto: typeof import('node:crypto') | undefined;

/** Loading it takes milliseconds, which most runs need not spend. */
function crypto(): typeof import('node:crypto') {
  loadedCrypto ??= require('node:crypto') as typeof import('node:crypto');
  return loadedCrypto;
}

export function digest(algorithm: string, data: Data): string {
  return crypto().hash(algorithm, typeof data === 'string' && hasRawBytes(data) ? encodeText(data) : data);
}

const crc32 = (data: Data): number => checksumOf(bytesOf(data));

/** Hive asks Java for `SHA-` and the number, so 1 gives SHA-1. */
const sha2Name = (bits: number): string => `sha${bits || 256}`;

function sha2(data: Data, bits: number): string | null {
  return [0, 1, 224, 256, 384, 512].includes(bits) ? digest(sha2Name(bits), data) : null;
}

function aes(create: 'createCipheriv' | 'createDecipheriv', data: Data, secret: Data): Uint8Array | null {
  const key = bytesOf(secret);
  if (![16, 24, 32].includes(key.length)) return null;
  if (create === 'createDecipheriv' && data.length === 0) return new Uint8Array();
  const cipher = crypto()[create](`aes-${8 * key.length}-ecb`, key, null);
  try {
    return Buffer.concat([cipher.update(bytesOf(data)), cipher.final()]);
  } catch {
    // The data was not made with this key.
    return null;
  }
}

function ofTextOrBinary(
  result: DataType,
  call: ScalarBinding['call'],
  vectorized?: ScalarBinding['vectorized'],
): Signature[] {
  return [STRING, BINARY].map((data) => sig([data], result, call, { vectorized }));
}

export const digestFunctions = [
  scalar('md5', {
    usage: 'md5(str | binary)',
    doc: 'The MD5 digest, in hexadecimal.',
    examples: [["md5('a')", '0cc175b9c0f1b6a831c399e269772661']],
    signatures: ofTextOrBinary(STRING, (data: Data): string => digest('md5', data), digestKernel('md5')),
  }),
  scalar('sha1', {
    aliases: ['sha'],
    usage: 'sha1(str | binary)',
    doc: 'The SHA-1 digest, in hexadecimal.',
    examples: [["sha1('')", 'da39a3ee5e6b4b0d3255bfef95601890afd80709']],
    signatures: ofTextOrBinary(STRING, (data: Data): string => digest('sha1', data), digestKernel('sha1')),
  }),
  scalar('sha2', {
    usage: 'sha2(str | binary, bits)',
    doc: 'The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. 0 means 256, 1 gives SHA-1, and any other size gives NULL.',
    examples: [["sha2('a', 224)", 'abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5']],
    signatures: [STRING, BINARY].map((data) =>
      sigWith([data, COUNT], ({ args: [, { constant }] }) => ({
        result: STRING,
        call: sha2,
        vectorized: typeof constant === 'number' ? digestKernel(sha2Name(constant)) : undefined,
      })),
    ),
  }),
  scalar('crc32', {
    usage: 'crc32(str | binary)',
    doc: 'The CRC-32 checksum, as a BIGINT.',
    examples: [["crc32('a')", '3904355907']],
    signatures: ofTextOrBinary(BIGINT, crc32),
  }),
  scalar('aes_encrypt', {
    usage: 'aes_encrypt(str | binary, key)',
    doc: 'Encrypts with AES in ECB mode, which shows where blocks are equal. A key of other than 16, 24 or 32 bytes gives NULL.',
    examples: [["base64(aes_encrypt('a', '1234567890123456'))", 'CJ6rkVJytJaZuebsBFN4SA==']],
    signatures: [TEXT, BINARY].flatMap((data) =>
      [TEXT, BINARY].map((key) => sig([data, key], BINARY, aes.bind(null, 'createCipheriv'))),
    ),
  }),
  scalar('aes_decrypt', {
    usage: 'aes_decrypt(binary, key)',
    doc: 'Undoes `aes_encrypt`. It is NULL if the key does not fit.',
    examples: [["aes_decrypt(unbase64('CJ6rkVJytJaZuebsBFN4SA=='), '1234567890123456')", 'a']],
    signatures: [TEXT, BINARY].map((key) => sig([BINARY, key], BINARY, aes.bind(null, 'createDecipheriv'))),
  }),
  scalar('uuid', {
    usage: 'uuid()',
    doc: 'A new random UUID for each row.',
    examples: [['length(uuid())', '36']],
    volatile: true,
    signatures: [sig([], STRING, (): string => crypto().randomUUID())],
  }),
];
