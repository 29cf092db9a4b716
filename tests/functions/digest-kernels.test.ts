import fc from 'fast-check';
import { test } from 'vitest';
import { BINARY, INT, STRING } from '../../src/types';
import { expectFunctionAgrees } from './support';

const bytes = fc.nat(200).chain((length) => fc.uint8Array({ minLength: length, maxLength: length }));

test.each([['md5'], ['sha1'], ['sha2', 256], ['sha2', 0], ['sha2', 1]])('%s %s', (name, bits) => {
  const others = typeof bits === 'number' ? [[INT, bits]] : [];
  for (const count of [1, 2, 7, 800]) expectFunctionAgrees(name, [[BINARY, bytes], ...others], count);
  expectFunctionAgrees(name, [[STRING, fc.string({ unit: 'grapheme' })], ...others], 100);
});
