import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textCode } from '../../src/formats/scan';
import { lazyCellParser } from '../../src/formats/serde/lazy';
import { Arena } from '../../src/memory';
import { threadMemory } from '../../src/memory/addresses';
import { fileOfStream, openFile } from '../../src/storage';
import { ByteStream } from '../../src/storage/byte-stream';
import { DATE, DOUBLE, decimal, INT, STRING, TIMESTAMP } from '../../src/types';
import { folderOf } from './files';

const arena = new Arena(threadMemory);

async function scan(text, format, types, { pieceBytes = 2 ** 20, chunkBytes = 0 } = {}) {
  const bytes = Buffer.from(text);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const path = chunkBytes ? 'stdin' : join(folderOf({ data: bytes }), 'data');
  const file = { path, name: 'data', size: bytes.length, format };
  const source = chunkBytes ? fileOfStream('data', new ByteStream(chunks())) : openFile(file);
  const request = { file, source, splitBytes: pieceBytes, bounds: [] };
  const { count, shared } = textCode.splits(request);
  const reader = textCode.open({
    ...request,
    shared,
    columns: types.map((type, index) => ({ kind: 'field', index, name: `c${index}`, type })),
    batchRows: 5,
    arena,
    awaitSlot: (slots, index) => slots[index],
    notice: () => undefined,
  });
  const rows = [];
  try {
    for (let piece = 0; piece < count; piece++) {
      for (const batch of reader.read(piece)) {
        if (batch instanceof Promise) await batch;
        else for (let row = 0; row < batch.length; row++) rows.push(batch.row(row));
      }
    }
  } finally {
    reader.close();
    source.close();
  }
  return rows;
}

const WIDTH = 3;
const strings = Array(WIDTH).fill(STRING);
const csvSpec = {
  kind: 'csv',
  delimiter: ',',
  dataOffset: 0,
  width: WIDTH,
  strict: false,
  columns: strings.map((_, position) => ({ name: `c${position}`, position, decimalMark: '.' })),
};
const lazySpec = (type) => ({
  kind: 'text',
  separators: [124, 2, 3],
  nullText: '\\N',
  headerLines: 0,
  footerLines: 0,
  properties: new Map(),
  fields: [{ name: 'c0', type }],
});

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });
const division = fc.oneof(
  fc.record({ pieceBytes: fc.integer({ min: 1, max: 200 }) }),
  fc.record({ pieceBytes: fc.integer({ min: 1, max: 200 }), chunkBytes: fc.integer({ min: 1, max: 90 }) }),
);

describe('CSV', () => {
  const quotedCell = textOf('a', 'é', '𝄞', ',', '\n', '\r\n', '\r', '"', '1,2,3\n').map(
    (text) => `"${text.replaceAll('"', '""')}"`,
  );
  const bareCell = fc.oneof(
    { arbitrary: textOf('b', 'ü', '7'), weight: 12 },
    textOf('b', '"').map((text) => `x${text}`),
  );
  const row = fc.tuple(
    fc.array(fc.oneof(quotedCell, bareCell), { minLength: 1, maxLength: WIDTH }),
    fc.constantFrom('\n', '\r\n', '\r'),
  );
  const file = fc
    .tuple(fc.array(row, { maxLength: 12 }), fc.boolean())
    .map(([rows, isEnded]) =>
      rows.map(([cells, end], at) => cells.join(',') + (isEnded || at + 1 < rows.length ? end : '')).join(''),
    );

  function reference(text) {
    const cast = (cell, { quoting }) => (cell === '' && !quoting ? null : cell);
    return parse(text, { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true, relax_quotes: true, cast })
      .filter((cells) => cells.some((cell) => cell !== null))
      .map((cells) => strings.map((_, index) => cells[index] ?? null));
  }

  test('agrees with csv-parse, wherever the pieces are cut', async () => {
    await fc.assert(
      fc.asyncProperty(file, division, async (text, options) => {
        expect(await scan(text, csvSpec, strings, options)).toEqual(reference(text));
      }),
      { seed: 1, numRuns: 600 },
    );
  });

  test('any text gives the same rows, or the same error, however it is divided', async () => {
    const outcome = (promise) =>
      promise.catch((error) => {
        expect(error.name, error.stack).toBe('HiveletError');
        return `${error.details.position.line}: ${error.message}`;
      });
    await fc.assert(
      fc.asyncProperty(textOf('a', 'a', ',', '"', '"', '\n', '\r', ' '), division, async (text, options) => {
        const whole = await outcome(scan(text, csvSpec, strings));
        expect(await outcome(scan(text, csvSpec, strings, options))).toEqual(whole);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });

  test.each([
    { strayQuotes: 'text' },
    { strayQuotes: 'reject' },
    { escape: '\\', comment: '#' },
    { escape: '\\', quote: '' },
    { quote: "'", comment: '#a' },
  ])('so does any text with %j', async (syntax) => {
    const spec = { ...csvSpec, ...syntax };
    const outcome = (promise) => promise.catch((error) => `${error.details.position.line}: ${error.message}`);
    const text = textOf('a', 'a', 'a', ',', '"', "'", '\\', '#', '\n', '\n', '\r');
    await fc.assert(
      fc.asyncProperty(text, division, async (text, options) => {
        expect(await outcome(scan(text, spec, strings, options))).toEqual(await outcome(scan(text, spec, strings)));
      }),
      { seed: 5, numRuns: 150 },
    );
  });

  test('a quoted cell may be longer than many pieces', async () => {
    const long = 'x,y\n'.repeat(5000);
    expect(await scan(`1,"${long}",2\n3,4,5\n`, csvSpec, strings, { pieceBytes: 1000 })).toEqual([
      ['1', long, '2'],
      ['3', '4', '5'],
    ]);
  });
});

describe('declared text', () => {
  test('has one row a line, less its header and footer', async () => {
    const lineCount = fc.integer({ min: 0, max: 3 });
    await fc.assert(
      fc.asyncProperty(
        textOf('a', '"', '|', '\n', '\r\n', '\r'),
        lineCount,
        lineCount,
        division,
        async (text, headerLines, footerLines, options) => {
          const lines = text.split(/\r\n|\r|\n/).slice(0, text === '' || /[\r\n]$/.test(text) ? -1 : undefined);
          const expected = lines
            .slice(headerLines, Math.max(0, lines.length - footerLines))
            .map((line) => [line.split('|')[0]]);
          expect(await scan(text, { ...lazySpec(STRING), headerLines, footerLines }, [STRING], options)).toEqual(
            expected,
          );
        },
      ),
      { seed: 3, numRuns: 600 },
    );
  });

  const digits = (maxLength) => fc.string({ unit: fc.constantFrom(...'0123456789'), maxLength, size: 'max' });
  const number = fc
    .tuple(fc.constantFrom('', '', '-', '+'), digits(18), fc.constantFrom('', '.', '.', 'e', 'x'), digits(6))
    .map((parts) => parts.join(''));
  const padded = (max) => fc.integer({ min: 0, max }).map((value) => `${value}`.padStart(2, '0'));
  const date = fc.tuple(fc.integer({ min: 1690, max: 2210 }), padded(13), padded(32)).map((parts) => parts.join('-'));
  const time = fc
    .tuple(date, padded(24), padded(60), padded(60), digits(9))
    .map(([day, h, m, s, f]) => `${day} ${h}:${m}:${s}${f && `.${f}`}`);

  test.each([
    ['int', INT, number],
    ['bigint', { kind: 'bigint' }, number],
    ['double', DOUBLE, number],
    ['float', { kind: 'float' }, number],
    ['decimal', decimal(9, 2), number],
    ['wide decimal', decimal(30, 10), number],
    ['date', DATE, date],
    ['timestamp', TIMESTAMP, time],
  ])('the kernel reads a %s as the general parser does', async (_, type, cell) => {
    const cells = fc.sample(cell, { seed: 4, numRuns: 4000 });
    const general = lazyCellParser(lazySpec(type), type);
    const rows = await scan(cells.map((text) => `${text}|\n`).join(''), lazySpec(type), [type]);
    expect(rows.map(([value], index) => [cells[index], value])).toEqual(
      cells.map((text) => [text, general(Buffer.from(text))]),
    );
  });
});
