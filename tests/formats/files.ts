// Reads and writes files through the formats alone, as the executor would on one thread.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { displayFormatter } from '../../src/casts/text-forms';
import { openBareTable } from '../../src/formats/bare';
import { TypeMisfit } from '../../src/formats/misfit';
import { codeFor } from '../../src/formats/registry';
import { Arena } from '../../src/memory';
import { threadMemory } from '../../src/memory/addresses';
import { ByteBuilder } from '../../src/memory/bytes';
import { parseType } from '../../src/parser';
import { Budget } from '../../src/spill/budget';
import { fileOfStream, openFile } from '../../src/storage';
import { typeName } from '../../src/types';
import { Batch } from '../../src/vectors/batch';

const root = mkdtempSync(join(tmpdir(), 'hivelet-formats-'));
afterAll(() => rmSync(root, { recursive: true }));

export function folderOf(files) {
  const folder = mkdtempSync(join(root, 'f'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** From text such as `a:int,b:array<string>`. */
export const fieldsOf = (text) => parseType(`struct<${text}>`).fields;

export function batchOf(fields, rows) {
  return Batch.fromRows(
    fields.map(({ type }) => type),
    rows,
  );
}

export function newReservation() {
  const terms = { limit: 2 ** 28, usedPages: new Int32Array(1), owner: 1, threads: 1, refuseAll: false };
  return new Budget(terms).reserve('a test');
}

export async function readFile(file, fields, { notices = [], bounds = [], stream, ...limits } = {}) {
  const format = await codeFor(file.format);
  const source = stream ? fileOfStream(file.name, stream) : openFile(file);
  const request = { file, source, bounds, splitBytes: 2 ** 20, ...limits };
  const { count, shared } = source.size === 0 ? { count: 0 } : await format.splits(request);
  if (count === 0) return [];
  const memory = newReservation();
  const reader = await format.open({
    ...request,
    shared,
    columns: fields.map((field, index) => ({ kind: 'field', index, ...field })),
    batchRows: 100,
    arena: new Arena(threadMemory),
    memory,
    awaitSlot: (slots, index) => slots[index],
    notice: (_topic, _rank, message) => notices.push(message()),
  });
  const rows = [];
  try {
    for (let split = 0; split < count; split++) {
      for (const batch of reader.read(split)) {
        if (batch instanceof Promise) await batch;
        else for (let row = 0; row < batch.length; row++) rows.push(batch.row(row));
      }
    }
  } finally {
    reader.close();
    source.close();
    memory.release();
  }
  return rows;
}

export function readAs(format, fields, contents, { encoding, ...options } = {}) {
  const path = join(folderOf({ data: contents }), 'data');
  return readFile({ path, name: 'data', size: Buffer.byteLength(contents), format, encoding }, fields, options);
}

export async function writeAs(spec, fields, rows, settings = {}) {
  const writer = (await codeFor(spec)).writer(
    spec,
    fields,
    { settings: new Map(Object.entries(settings)) },
    newReservation(),
  );
  const out = new ByteBuilder();
  for (let at = 0; at < rows.length; at += 2048) writer.write(batchOf(fields, rows.slice(at, at + 2048)), out);
  writer.finish(out);
  return Buffer.from(out.contents());
}

/** Each row as Hive's shell would show it, with ` | ` between the cells. */
export function shown(fields, rows) {
  const formatters = fields.map(({ type }) => displayFormatter(type));
  return rows.map((row) => row.map((value, index) => formatters[index](value)).join(' | '));
}

/** Reads bare files to their end, starting again whenever a column has to be widened. */
export async function readBare(files, options = {}, source = Object.keys(files)[0]) {
  let table = await openBareTable(source, options, folderOf(files));
  for (;;) {
    try {
      const notices = [...table.notices];
      const rows = [];
      for (const { values, files } of table.partitions) {
        for (const file of files) {
          for (const row of await readFile(file, table.fields, { notices })) rows.push([...row, ...values]);
        }
      }
      const fields = [...table.fields, ...table.partitionFields];
      const columns = fields.map(({ name, type }) => `${name} ${typeName(type)}`).join(', ');
      return { table, columns, values: rows, rows: shown(fields, rows), notices: notices.join('\n') };
    } catch (error) {
      if (!(error instanceof TypeMisfit) || table.fixedTypes.has(error.misfit.column.toLowerCase())) throw error;
      table = table.widened(error.misfit);
    }
  }
}

export const readCsv = (text, options) => readBare({ 'a.csv': text }, options);

/** The message, place and hint of the error that is expected, on one line. */
export function failureOf(promise) {
  return promise.then(
    () => 'no error',
    ({ name, message, details }) =>
      [name, details?.position && `line ${details.position.line}`, message, details?.hint].filter(Boolean).join(': '),
  );
}
