// The scratch file through which readers hand over bad rows. Any thread appends to it, in any order, and a row is
// appended again each time that it is read: by a self-join, or by a plan that starts again with wider types.
import { appendFileSync, readSync } from 'node:fs';
import { explainSystemError } from '../../errors';

export interface BadRow {
  /** Where the row starts in its file. */
  readonly offset: number;
  /** Without its line end. */
  readonly text: Buffer;
}

/** Where a bad row's text lies in the journal. */
export interface JournalEntry {
  readonly file: string;
  readonly offset: number;
  readonly position: number;
  readonly length: number;
}

/** An entry is the row's offset, the lengths of the file's name and of the text, and then those two. */
const HEAD_BYTES = 16;

export class RejectJournal {
  private readonly file: Buffer;

  constructor(
    private readonly path: string,
    file: string,
  ) {
    this.file = Buffer.from(file);
  }

  /** The rows go in one write, so that those of two threads cannot mix. */
  append(rows: readonly BadRow[]): void {
    const parts = rows.flatMap(({ offset, text }) => {
      const head = Buffer.allocUnsafe(HEAD_BYTES);
      head.writeDoubleLE(offset, 0);
      head.writeUInt32LE(this.file.length, 8);
      head.writeUInt32LE(text.length, 12);
      return [head, this.file, text];
    });
    try {
      appendFileSync(this.path, Buffer.concat(parts));
    } catch (error) {
      throw explainSystemError(error, `set bad rows aside in ${this.path}`);
    }
  }
}

export function readJournal(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

/** The whole entries between two places. Another statement may be in the middle of writing one more. */
export function* journalEntries(descriptor: number, start: number, end: number): Generator<JournalEntry> {
  for (let at = start; at + HEAD_BYTES <= end; ) {
    const head = readJournal(descriptor, at, HEAD_BYTES);
    const [nameLength, length] = [head.readUInt32LE(8), head.readUInt32LE(12)];
    const position = at + HEAD_BYTES + nameLength;
    if (position + length > end) return;
    const file = readJournal(descriptor, at + HEAD_BYTES, nameLength).toString();
    yield { file, offset: head.readDoubleLE(0), position, length };
    at = position + length;
  }
}
