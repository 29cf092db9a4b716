import { readdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import type { Paths } from '../catalog';
import { explainSystemError, HiveletError } from '../errors';
import { type BareTable, openBareTable, type ReadOptions, type SizeListener } from '../formats/bare';
import { canonicalEncoding, decodedBytes } from '../formats/decode';
import type { Misfit } from '../formats/misfit';
import { STDIN } from '../formats/spec';
import type { Source } from '../planner/bind';
import { ByteStream } from '../storage/byte-stream';
import { typeName } from '../types';
import type { Rejects } from './rejects';

export interface BareOptions {
  /** Names for files, globs or folders, as from `-t`. */
  readonly tables?: Iterable<readonly [name: string, path: string]>;
  /** Folders whose files are named by their stems, as from `--dir`. */
  readonly directories?: readonly string[];
  readonly read?: ReadOptions;
  /** Opens what `FROM stdin` reads. */
  readonly stdin?: () => AsyncIterable<Uint8Array>;
}

/** The tables that a session can read without DDL. */
export class BareTables {
  /** Where bad rows go, once a table has been opened with `--rejects`. */
  rejects: Rejects | undefined;
  /** A stem may be shared by several files, which is only an error once it is used. */
  private readonly pathsByName = new Map<string, string[]>();
  private piped: { readonly stream: ByteStream; readonly table: BareTable; spent: boolean } | undefined;

  constructor(
    private readonly options: BareOptions,
    private readonly paths: Paths,
  ) {
    for (const path of (options.directories ?? []).flatMap((directory) => this.entriesOf(directory))) {
      const stem = parse(path.replace(/\.gz$/i, '')).name.toLowerCase();
      this.pathsByName.set(stem, [...(this.pathsByName.get(stem) ?? []), path]);
    }
    for (const [name, path] of options.tables ?? []) this.pathsByName.set(name.toLowerCase(), [path]);
  }

  get names(): string[] {
    return [...this.pathsByName.keys()];
  }

  get stdin(): ByteStream | undefined {
    return this.piped?.stream;
  }

  /** Takes a new sample each time, since an earlier statement may have written the files. */
  async open(source: Source, onSize?: SizeListener): Promise<BareTable | undefined> {
    if (source.kind === 'path') return this.openPath(source.path, onSize);
    const paths = this.pathsByName.get(source.name);
    if (!paths) return source.name === STDIN ? this.openStdin() : undefined;
    if (paths.length === 1) return this.openPath(paths[0], onSize);
    throw new HiveletError('semantic', `${source.name} could be ${paths.join(' or ')}`, {
      hint: `choose one with -t ${source.name}=PATH`,
    });
  }

  /** Notes that standard input is being read with no copy kept. */
  spendStdin(): void {
    if (this.piped) this.piped.spent = true;
  }

  close(): void {
    this.piped?.stream.close();
    this.rejects?.close();
    this.rejects = undefined;
  }

  private async readOptions(): Promise<ReadOptions> {
    const { read = {}, stdin } = this.options;
    if (read.rejects === undefined) return read;
    const { Rejects } = await import('./rejects');
    this.rejects ??= new Rejects(read.rejects, this.paths.resolve(read.rejects));
    const named = [...this.pathsByName.values()].flat().map((path) => resolve(this.paths.cwd, path));
    this.rejects.protect(stdin ? [0, ...named] : named);
    return { ...read, rejectJournal: this.rejects.journal };
  }

  private async openPath(written: string, onSize?: SizeListener): Promise<BareTable> {
    if (written === '-') return this.openStdin();
    const { paths } = this;
    const resolved = paths.resolve(written);
    // Messages spell a plain path as the user did.
    const path = resolved === resolve(paths.cwd, written) ? written : resolved;
    return openBareTable(path, await this.readOptions(), paths.cwd, (file) => paths.check(file), onSize);
  }

  private async openStdin(): Promise<BareTable> {
    const { stdin, read = {} } = this.options;
    if (!stdin) throw new HiveletError('semantic', 'this session has no standard input to read rows from');
    if (this.piped?.spent) {
      throw new HiveletError('semantic', 'an earlier statement has used up standard input', {
        hint: 'keep its rows first: create temporary table t as select * from stdin',
      });
    }
    if (!this.piped) {
      const stream = new ByteStream(decodedBytes(stdin(), { name: STDIN, encoding: canonicalEncoding(read.encoding) }));
      this.piped = { stream, table: await openBareTable(stream, await this.readOptions()), spent: false };
    }
    return this.piped.table;
  }

  private entriesOf(directory: string): string[] {
    try {
      const names = readdirSync(this.paths.resolve(directory)).filter((name) => !/^[._]/.test(name));
      return names.sort().map((name) => join(directory, name));
    } catch (error) {
      throw explainSystemError(error, `list ${directory}`);
    }
  }
}

/** The bare tables of one statement, whose types hold from one attempt at it to the next. */
export class SniffedTables {
  private readonly tables = new Map<string, BareTable>();

  constructor(
    private readonly all: BareTables,
    private readonly notice: (message: string) => void,
  ) {}

  get(source: Source): BareTable | undefined {
    return this.tables.get(keyOf(source));
  }

  async open(source: Source, onSize?: SizeListener): Promise<BareTable | undefined> {
    const table = this.get(source) ?? (await this.all.open(source, onSize));
    if (!table) return undefined;
    this.all.rejects?.protect(table.partitions.flatMap(({ files }) => files.map(({ path }) => path)));
    this.tables.set(keyOf(source), table);
    for (const message of table.notices) this.notice(message);
    return table;
  }

  get readsCsv(): boolean {
    return [...this.tables.values()].some(({ partitions }) => partitions[0]?.files[0]?.format.kind === 'csv');
  }

  get readsStdin(): boolean {
    return [...this.tables.values()].some((table) => holds(table, STDIN));
  }

  /** Makes room for a value that did not fit, and names the new type. It gives nothing if the type is fixed. */
  widen(misfit: Misfit): string | undefined {
    const name = misfit.column.toLowerCase();
    let wider: string | undefined;
    for (const [key, table] of this.tables) {
      const index = table.fields.findIndex((field) => field.name.toLowerCase() === name);
      if (index < 0 || table.fixedTypes.has(name) || !holds(table, misfit.path)) continue;
      const widened = table.widened(misfit);
      this.tables.set(key, widened);
      for (const message of widened.notices) if (!table.notices.includes(message)) this.notice(message);
      wider = typeName(widened.fields[index].type);
    }
    return wider;
  }
}

function keyOf(source: Source): string {
  return source.kind === 'path' ? `'${source.path}'` : source.name;
}

function holds(table: BareTable, path: string): boolean {
  return table.partitions.some(({ files }) => files.some((file) => file.path === path));
}
