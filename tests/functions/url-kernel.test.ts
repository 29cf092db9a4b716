import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STRING } from '../../src/types';
import { vectorOf } from '../../src/vectors/builder';
import { bind, dirtyMemory, expectFunctionAgrees, valuesOf } from './support';

const oneOf = fc.constantFrom;
const piece = oneOf(...'/ / ? ? # & & k= k= kk= k = :80 : @ [ ] a é 手 a-name-of-some-length.example'.split(' '));
const urls = fc
  .tuple(
    oneOf(...Array(9).fill(['http://', 'https://']).flat(), 'HTTP://', ' http://', 'http:/', 'ftp://', ''),
    oneOf('', 'a.org/', 'a.org:1/', 'a.org?'),
    fc.string({ unit: piece }),
    oneOf(...Array(30).fill(''), ' ', '\n', '\u00a0', '\u3000', '\ufeff', '\u2003', '\u1680'),
  )
  .map((parts) => parts.join(''));

test.each(['PROTOCOL', 'AUTHORITY', 'HOST', 'PATH', 'FILE', 'QUERY', 'REF', 'QUERY k'])('parse_url of %s', (part) => {
  expectFunctionAgrees('parse_url', [[STRING, urls], ...part.split(' ').map((word) => [STRING, word])], 2000);
});

const documents = fc.oneof(
  fc.dictionary(oneOf('a', 'b', 'A'), fc.jsonValue({ maxDepth: 1 })).map((object) => JSON.stringify(object)),
  oneOf('', '[{"a":1}]', '{"a":1', ' {"a":1.50}', '{"a":1,"a":2} x'),
);

test.each([
  ['parse_url_tuple', urls, ['HOST', 'QUERY:k', 'PATH']],
  ['json_tuple', documents, ['b', 'a']],
])('%s gives the same columns as rows', (name, texts, names) => {
  const { rows, vectorized } = bind(name, [{ type: STRING }, ...names.map((constant) => ({ type: STRING, constant }))]);
  const samples = fc.sample(fc.option(texts), { seed: 1, numRuns: 1000 });
  const columns = vectorized([vectorOf(STRING, samples, dirtyMemory)], dirtyMemory).map(valuesOf);
  expect(samples.map((_, row) => [columns.map((column) => column[row])])).toEqual(
    samples.map((text) => rows(text, ...names)),
  );
});
