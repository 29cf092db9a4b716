import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, encodeText, hasRawBytes } from '../../src/memory/raw-bytes';

test('any bytes come back from their string, and only those that are not UTF-8 have stand-ins', () => {
  const character = fc.constantFrom('a', 'é', '€', '😀', '\ufffd', '\u{70000}').map((text) => [...Buffer.from(text)]);
  const pieces = fc.array(fc.oneof(character, fc.array(fc.integer({ min: 0x7f, max: 0xff }), { maxLength: 2 })));
  const comesBack = fc.property(pieces, (sequences) => {
    const bytes = Buffer.from(sequences.flat());
    const text = decodeText(bytes);
    expect([encodeText(text), hasRawBytes(text)]).toEqual([bytes, !isUtf8(bytes)]);
  });
  fc.assert(comesBack, { seed: 1, numRuns: 1000 });
});
