// The file that `--rejects` names. Readers note bad rows in a journal. After each statement the rows that are new go
// to the file, once each and in the order of their input.
import { closeSync, fstatSync, mkdtempSync, openSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainSystemError, HiveletError } from '../errors';
import { counted } from '../errors/wording';
import { type JournalEntry, journalEntries, readJournal } from '../formats/bare/reject-journal';

/** Each bad row costs a little memory. So many of them mean a wrong option, and not a few damaged rows. */
const MOST_BAD_ROWS = 5_000_000;
const LINE_FEED = Buffer.from('\n');
const ROWS_PER_WRITE = 1024;

export class Rejects {
  readonly journal: string;
  private readonly folder = mkdtempSync(join(tmpdir(), 'hivelet-rejects-'));
  private readonly journalDescriptor: number;
  private journalOffset = 0;
  private descriptor: number | undefined;
  private isInput = false;
  /** By file, the length of each row that has been written, by its offset. */
  private readonly written = new Map<string, Map<number, number>>();
  private count = 0;

  constructor(
    private readonly name: string,
    private readonly path: string,
  ) {
    this.journal = join(this.folder, 'journal');
    this.journalDescriptor = openSync(this.journal, 'a+');
  }

  /** Refuses to go on if the file is one of these inputs, under any name. A number is a file descriptor. */
  protect(inputs: Iterable<string | number>): void {
    const own = statsOf(this.path);
    if (!own?.isFile()) return;
    for (const input of inputs) {
      const stats = statsOf(input);
      if (stats?.ino !== own.ino || stats.dev !== own.dev) continue;
      this.isInput = true;
      throw new HiveletError('usage', `--rejects names ${this.name}, which is also an input`, {
        hint: 'name a file that no table reads',
      });
    }
  }

  /** Writes the new bad rows, and gives a notice if there are any. The first call replaces what the file held. */
  flush(): string | undefined {
    if (this.isInput) return undefined;
    try {
      const entries = this.newEntries();
      this.descriptor ??= openSync(this.path, 'w');
      for (let start = 0; start < entries.length; start += ROWS_PER_WRITE) {
        const lines = entries
          .slice(start, start + ROWS_PER_WRITE)
          .flatMap(({ position, length }) => [readJournal(this.journalDescriptor, position, length), LINE_FEED]);
        writeFileSync(this.descriptor, Buffer.concat(lines));
      }
      return entries.length > 0 ? `set ${counted(entries.length, 'bad row')} aside in ${this.name}` : undefined;
    } catch (error) {
      throw explainSystemError(error, `write ${this.name}`);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    closeSync(this.journalDescriptor);
    rmSync(this.folder, { recursive: true, force: true });
  }

  private newEntries(): JournalEntry[] {
    const entries: JournalEntry[] = [];
    const { size } = fstatSync(this.journalDescriptor);
    for (const entry of journalEntries(this.journalDescriptor, this.journalOffset, size)) {
      this.journalOffset = entry.position + entry.length;
      const lengths = this.written.get(entry.file) ?? new Map<number, number>();
      if (lengths.get(entry.offset) === entry.length) continue;
      this.written.set(entry.file, lengths.set(entry.offset, entry.length));
      entries.push(entry);
      if (++this.count > MOST_BAD_ROWS) {
        throw new HiveletError('limit', `--rejects is limited to ${counted(MOST_BAD_ROWS, 'bad row')}`, {
          hint: 'check --delimiter, --quote, --encoding and --types',
        });
      }
    }
    return entries.sort((a, b) => (a.file === b.file ? a.offset - b.offset : a.file < b.file ? -1 : 1));
  }
}

/** A file that cannot be looked at is reported by whatever reads or writes it. */
function statsOf(file: string | number): Stats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file) : statSync(file);
  } catch {
    return undefined;
  }
}
