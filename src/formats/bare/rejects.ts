// The file that `--rejects` names. Readers note bad rows in a journal. After each statement the rows that are new go
// to the file, once each and in the order of their input.
import {
  closeSync,
  copyFileSync,
  fstatSync,
  mkdtempSync,
  openSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainSystemError, HiveletError } from '../../errors';
import { counted } from '../../errors/wording';
import { type JournalEntry, journalEntries, readJournal } from './reject-journal';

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
  /** Takes the place of a file that holds something, until the session ends: a later statement might read that. */
  private draft: string | undefined;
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
    process.once('exit', this.closeAtExit);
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

  /** Writes the new bad rows, and gives a notice if there are any. */
  flush(): string | undefined {
    if (this.isInput) return undefined;
    try {
      const entries = this.newEntries();
      this.descriptor ??= this.open();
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
    process.off('exit', this.closeAtExit);
    try {
      if (this.draft && !this.isInput) copyFileSync(this.draft, this.path);
    } catch (error) {
      throw explainSystemError(error, `write ${this.name}`);
    } finally {
      if (this.descriptor !== undefined) closeSync(this.descriptor);
      closeSync(this.journalDescriptor);
      rmSync(this.folder, { recursive: true, force: true });
    }
  }

  /** The command line leaves without closing its session, and by then nothing is there to catch an error. */
  private readonly closeAtExit = (): void => {
    try {
      this.close();
    } catch (error) {
      process.stderr.write(`error: ${(error as Error).message}\n`);
      process.exitCode = 1;
    }
  };

  private open(): number {
    const descriptor = openSync(this.path, 'a');
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size === 0) return descriptor;
    closeSync(descriptor);
    this.draft = join(this.folder, 'draft');
    return openSync(this.draft, 'w', stats.mode);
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
