import { createHash, randomUUID } from 'node:crypto';
import { encodeText } from '../../memory/raw-bytes';
import { BIGINT, BINARY, BOOLEAN, type DataType, DOUBLE, FLOAT, INT, STRING } from '../../types';
import { absExact, doubleToInt, doubleToLong, wrapperFor } from '../../types/exact';
import type { Exact, Value } from '../../types/values';
import { optional, type Signature, sig } from '../signature';
import { decodeUrl, encodeUrl } from './urls';

type Methods = Readonly<Record<string, readonly Signature[]>>;

const same = (value: Value): Value => value;
/** `Math.min` and `Math.max` take no `bigint`. */
const isLess = (a: Exact, b: Exact): boolean => a < b;
const ofDouble = (call: (x: number) => number): Signature[] => [sig([DOUBLE], DOUBLE, call)];
const ofDoubles = (call: (x: number, y: number) => number): Signature[] => [sig([DOUBLE, DOUBLE], DOUBLE, call)];

function extreme(ofReals: (a: number, b: number) => number, ofIntegers: (a: Exact, b: Exact) => Exact): Signature[] {
  const pair = (type: DataType, call: typeof ofReals | typeof ofIntegers): Signature => sig([type, type], type, call);
  return [pair(BIGINT, ofIntegers), pair(FLOAT, ofReals), pair(DOUBLE, ofReals)];
}

const UNCHANGED = [
  'sqrt',
  'cbrt',
  'exp',
  'log',
  'log10',
  'floor',
  'ceil',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
] as const;

const math: Methods = {
  ...Object.fromEntries(UNCHANGED.map((name) => [name, ofDouble(Math[name])])),
  signum: ofDouble(Math.sign),
  toRadians: ofDouble((degrees) => (degrees / 180) * Math.PI),
  toDegrees: ofDouble((radians) => (radians * 180) / Math.PI),
  pow: ofDoubles(Math.pow),
  atan2: ofDoubles(Math.atan2),
  hypot: ofDoubles(Math.hypot),
  random: [sig([], DOUBLE, Math.random)],
  max: extreme(Math.max, (a, b) => (isLess(a, b) ? b : a)),
  min: extreme(Math.min, (a, b) => (isLess(a, b) ? a : b)),
  abs: [
    ...[INT, BIGINT].map((type) => sig([type], type, (value: Exact) => wrapperFor(type)(absExact(value)))),
    ...[FLOAT, DOUBLE].map((type) => sig([type], type, Math.abs)),
  ],
  round: [
    sig([DOUBLE], BIGINT, (value: number) => doubleToLong(Math.round(value))),
    sig([FLOAT], INT, (value: number) => doubleToInt(Math.round(value))),
  ],
};

function hexDigest(algorithm: string): Signature[] {
  const digest = (bytes: Uint8Array): string => createHash(algorithm).update(bytes).digest('hex');
  return [sig([STRING], STRING, (text: string) => digest(encodeText(text))), sig([BINARY], STRING, digest)];
}

/** Version 3 of RFC 4122: an MD5 digest, with the bits of its version and variant set. */
function nameUuid(name: Uint8Array): string {
  const bytes = createHash('md5').update(name).digest();
  bytes[6] = (bytes[6] & 0x0f) | 0x30;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const CLASSES: Readonly<Record<string, Methods>> = {
  'java.net.URLDecoder': { decode: [sig([STRING, optional(STRING)], STRING, decodeUrl)] },
  'java.net.URLEncoder': { encode: [sig([STRING, optional(STRING)], STRING, encodeUrl)] },
  'java.util.UUID': {
    randomUUID: [sig([], STRING, () => randomUUID())],
    nameUUIDFromBytes: [sig([BINARY], STRING, nameUuid)],
  },
  'java.lang.Math': math,
  'java.lang.String': { valueOf: [BIGINT, BOOLEAN, FLOAT, DOUBLE, STRING].map((type) => sig([type], type, same)) },
  'org.apache.commons.codec.digest.DigestUtils': {
    md5Hex: hexDigest('md5'),
    shaHex: hexDigest('sha1'),
    sha1Hex: hexDigest('sha1'),
    sha256Hex: hexDigest('sha256'),
    sha384Hex: hexDigest('sha384'),
    sha512Hex: hexDigest('sha512'),
  },
};

/** The overloads of each method, by its full name. */
export const METHODS: ReadonlyMap<string, readonly Signature[]> = new Map(
  Object.entries(CLASSES).flatMap(([className, methods]) =>
    Object.entries(methods).map(([name, signatures]) => [`${className}.${name}`, signatures] as const),
  ),
);
