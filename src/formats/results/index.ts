// A query's result as one file that holds its own schema. Any format that can be read as a bare file can hold one.
import { HiveletError } from '../../errors';
import { Arena, type Reservation } from '../../memory';
import type { QueryContext } from '../../settings';
import { type DataType, type Field, sameType, typeName } from '../../types';
import { Batch } from '../../vectors/batch';
import { childTypesOf } from '../../vectors/nested';
import { vectorFromReader } from '../../vectors/row-values';
import { withoutVoid } from '../bare/merging';
import { COMPRESSIONS, type StreamCompression } from '../compression';
import type { Packer } from '../compression/pack';
import type { FileFormat, FileWriter } from '../format';
import { codeFor, formats } from '../registry';
import type { FormatSpec } from '../spec';

/** What a writer may gather before it must write a row group or a stripe. */
const MAX_HELD_BYTES = 32 * 2 ** 20;

/** By the names that `--format` gives them. */
export function resultFormats(): Map<string, FileFormat> {
  return new Map(formats.filter(({ bareSpec }) => bareSpec).map((format) => [format.name.toLowerCase(), format]));
}

export type { Packer };

/** Compresses a result that is text. */
export async function resultPacker(compression: StreamCompression): Promise<Packer> {
  if (compression === 'bzip2' || compression === 'lzo') {
    throw new HiveletError('usage', `hivelet cannot write ${COMPRESSIONS[compression].title}`, {
      hint: 'use .gz or .zst',
    });
  }
  return (await (await import('../compression/pack')).loadPacker(compression))();
}

export interface ResultRequest {
  readonly fields: readonly Field[];
  readonly context: QueryContext;
  readonly memory: Reservation;
  readonly memoryBudget: number;
  notice(message: string): void;
}

export async function resultWriter(format: FileFormat, request: ResultRequest): Promise<FileWriter> {
  const { context, memory, memoryBudget } = request;
  const fields = storableFields(request, format);
  const spec = specOf(format, fields, context);
  const writer = (await codeFor(spec)).writer?.(spec, fields, context, memory) as FileWriter;
  const arena = new Arena(memory);
  const heldLimit = Math.min(MAX_HELD_BYTES, memoryBudget / 8);
  return {
    write(batch, out): void {
      arena.reset();
      const columns = fields.map(({ type }, index) => {
        if (sameType(type, request.fields[index].type)) return batch.columns[index];
        const vector = batch.vector(index);
        return vectorFromReader(type, batch.length, (row) => vector.get(row), arena);
      });
      writer.write(new Batch(batch.length, columns), out);
      if (writer.backlog && writer.backlog.bytes() > heldLimit) writer.backlog.write(out);
    },
    finish: (out) => writer.finish(out),
  };
}

/** The settings count as they do for a table of the format. */
function specOf(format: FileFormat, fields: readonly Field[], { settings }: QueryContext): FormatSpec {
  const [{ inputFormat, serde = '' }] = Object.values(format.hive.storedAs);
  const table = { inputFormat, serde, properties: new Map(), fields, settings };
  return format.resultSpecOf?.(table) ?? format.outputSpecOf?.(table) ?? format.specOf(table);
}

const hasInterval = (type: DataType): boolean =>
  type.kind.startsWith('interval') || childTypesOf(type).some(hasInterval);

/** A result may repeat a name, or have a column of no type, as `select null` does. A file may not. */
function storableFields({ fields, notice }: ResultRequest, format: FileFormat): Field[] {
  const given = new Set(fields.map(({ name }) => name.toLowerCase()));
  const taken = new Set<string>();
  return fields.map(({ name, type }) => {
    if (hasInterval(type)) {
      throw new HiveletError('semantic', `${format.name} cannot hold ${typeName(type)}, in ${name}`, {
        hint: 'CAST it',
      });
    }
    let unique = name;
    const isTaken = (): boolean =>
      taken.has(unique.toLowerCase()) || (unique !== name && given.has(unique.toLowerCase()));
    for (let count = 2; isTaken(); count++) unique = `${name}_${count}`;
    if (unique !== name) notice(`there is already a column named ${name}, so another is written as ${unique}`);
    taken.add(unique.toLowerCase());
    return { name: unique, type: withoutVoid(type) };
  });
}
