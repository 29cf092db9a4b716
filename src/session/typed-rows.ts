import { type Row, rowConverter } from '../casts/cells';
import { HiveletError } from '../errors';
import { type Field, typeName } from '../types';
import type { ResultRows } from './connection';

export interface Column {
  readonly name: string;
  /** The column's type, as HiveQL spells it. */
  readonly type: string;
}

/** A statement's rows, to be read once. Reading to the end, or leaving the loop, frees what they hold. */
export interface Rows<T = Row> extends AsyncIterable<T> {
  readonly columns: readonly Column[];
  /** How many rows the statement wrote, updated or deleted. A query has no such count. */
  readonly written?: number;
  toArray(): Promise<T[]>;
  /** Frees rows that will not be read. */
  close(): Promise<void>;
}

export class TypedRows implements Rows {
  readonly columns: readonly Column[];
  private readonly fields: readonly Field[];
  private state: 'unread' | 'reading' | 'closed' = 'unread';

  constructor(
    private readonly batches: ResultRows,
    private readonly onClose: () => void,
    readonly written?: number,
  ) {
    this.fields = distinctlyNamed(batches.fields);
    this.columns = this.fields.map(({ name, type }) => ({ name, type: typeName(type) }));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Row> {
    if (this.state !== 'unread') throw new HiveletError('usage', 'these rows have been read or closed already');
    this.state = 'reading';
    const convert = rowConverter(this.fields);
    try {
      for await (const batch of this.batches.cursor) {
        for (let row = 0; row < batch.length && this.state === 'reading'; row++) yield convert(batch.row(row));
      }
      // This must be an error: if the loop just ended, the caller would take some of the rows for all of them.
      if (this.state !== 'reading') throw new HiveletError('cancelled', 'the rows were closed before their end');
    } finally {
      await this.close();
    }
  }

  async toArray(): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const row of this) rows.push(row);
    return rows;
  }

  async close(): Promise<void> {
    this.state = 'closed';
    await this.batches.cursor.return();
    this.onClose();
  }
}

/** An object has room for one `id`, so a second becomes `id_2`. */
function distinctlyNamed(fields: readonly Field[]): Field[] {
  const written = new Set(fields.map((field) => field.name));
  const taken = new Set<string>();
  return fields.map((field) => {
    let { name } = field;
    for (let n = 2; taken.has(name) || (name !== field.name && written.has(name)); n++) name = `${field.name}_${n}`;
    taken.add(name);
    return { ...field, name };
  });
}
