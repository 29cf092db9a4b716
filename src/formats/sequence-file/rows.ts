// Turns the values of records into batches, by the table's SerDe.

import { LIMITS } from '../../errors/limits';
import { ByteBuilder } from '../../memory/bytes';
import { BIGINT } from '../../types';
import { Batch, rowRange, Selected } from '../../vectors/batch';
import { vectorOf } from '../../vectors/builder';
import { damaged, readingFile } from '../columnar/errors';
import { canonicalEncoding, knownCharset } from '../decode';
import type { ReadRequest } from '../format';
import { namingColumn, unsupportedSerde, withOffsets } from '../hadoop/tables';
import { Cursor } from '../hadoop/writables';
import { type BinaryCells, binaryColumn } from '../lazy-binary/columns';
import { itemSkipper } from '../lazy-binary/values';
import { rowReaderFor } from '../scan';
import { LF, type TextWindow } from '../scan/window';
import type { FieldColumn, LazyBinarySpec, SequenceFileSpec, TextSpec } from '../spec';
import type { Records } from './records';

export const FORMAT = 'SequenceFile';

export interface RowDecoder {
  batches(records: Records): Iterable<Batch>;
  release(): void;
}

export function rowDecoderFor(request: ReadRequest<SequenceFileSpec>): RowDecoder {
  const { rows: spec, serde } = request.file.format;
  if (!spec) throw unsupportedSerde(serde, FORMAT);
  const fields = request.columns.filter((column) => column.kind === 'field');
  const decoder =
    spec.kind === 'lazybinary' ? binaryDecoder(request, spec, fields) : textDecoder(request, spec, fields);
  return {
    *batches(records) {
      let row = 0;
      for (const batch of decoder.batches(records)) {
        yield withOffsets(request, batch, () =>
          vectorOf(BIGINT, records.offsets.slice(row, row + batch.length), request.arena),
        );
        row += batch.length;
      }
    },
    release: () => decoder.release(),
  };
}

/** The records become the scanner's window, so their cells are read exactly as those of a text file are. */
function textDecoder(
  request: ReadRequest<SequenceFileSpec>,
  spec: TextSpec,
  columns: readonly FieldColumn[],
): RowDecoder {
  const { file, rowLimit = LIMITS.rowBytes } = request;
  const reader = rowReaderFor({ ...request, file: { ...file, format: spec }, columns });
  const { scanner } = reader;
  const encoding = canonicalEncoding(file.format.encoding);
  return {
    batches(stored) {
      const { values, ends, offsets } = encoding
        ? readingFile(file.name, FORMAT, () => asUtf8(stored, encoding))
        : stored;
      scanner.loadRecords(values.contents(), Int32Array.from(ends));
      const window: TextWindow = {
        shift: 0,
        fileEnd: undefined,
        rowLimit,
        positionOf(place) {
          const offset = offsets[ends.findIndex((end) => scanner.text + end >= place)];
          return { file: `${file.name}, a record at byte ${offset}`, line: 1 };
        },
      };
      return reader.batches(reader.select(ends.length, window), window);
    },
    release: () => reader.release(),
  };
}

function asUtf8({ values, ends, offsets }: Records, encoding: string): Records {
  const decode = knownCharset(encoding).newDecoder();
  const utf8 = new ByteBuilder();
  const newEnds = ends.map((end, row) => {
    try {
      utf8.text(decode(values.bytes.subarray(row > 0 ? ends[row - 1] + 1 : 0, end)) + decode());
    } catch {
      throw damaged(`a record at byte ${offsets[row]} is not ${encoding} text`);
    }
    utf8.byte(LF);
    return utf8.length - 1;
  });
  return { values: utf8, ends: newEnds, offsets };
}

function binaryDecoder(
  { file, arena }: ReadRequest,
  spec: LazyBinarySpec,
  columns: readonly FieldColumn[],
): RowDecoder {
  const width = columns.reduce((most, { index }) => Math.max(most, index + 1), 0);
  const skippers = spec.fields.slice(0, width).map(({ type }) => itemSkipper(type));
  /** By a field's place in the row, if it is read. */
  const cells: (BinaryCells | undefined)[] = [];
  const sources = columns.map((column) =>
    namingColumn(
      file.name,
      FORMAT,
      binaryColumn(spec, column, () => cells[column.index] as BinaryCells),
    ),
  );

  function findCells({ values: { bytes }, ends: rowEnds }: Records): void {
    const count = rowEnds.length;
    for (const { index } of columns) cells[index] = { bytes, starts: arena.int32s(count), ends: arena.int32s(count) };
    const cursor = new Cursor(bytes, 0, -1);
    for (let row = 0; row < count; row++) {
      cursor.at = cursor.end + 1;
      cursor.end = rowEnds[row];
      for (let index = 0, flags = 0; index < skippers.length; index++) {
        if (index % 8 === 0) flags = cursor.remaining > 0 ? cursor.byte() : 0;
        const isPresent = (flags & (1 << (index % 8))) !== 0;
        const start = isPresent ? skippers[index](cursor) : 0;
        const found = cells[index];
        if (!found) continue;
        found.starts[row] = start;
        found.ends[row] = isPresent ? cursor.at : -1;
      }
    }
  }

  return {
    batches(records) {
      const rows = rowRange(0, records.ends.length, arena.reset());
      readingFile(file.name, FORMAT, () => findCells(records));
      return [
        new Batch(
          rows.length,
          sources.map((source) => new Selected(source, rows, arena)),
        ),
      ];
    },
    release: () => undefined,
  };
}
