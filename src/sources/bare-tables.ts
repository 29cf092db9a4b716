import { join, parse, resolve } from 'node:path';
import type { MergedFiles } from '../catalog';
import { HiveletError } from '../errors';
import { type BareTable, openBareTable, type ReadOptions, type SizeListener } from '../formats/bare';
import type { Rejects } from '../formats/bare/rejects';
import { withoutCompressionExtension } from '../formats/compression';
import type { ScratchFile } from '../spill/scratch';
import { localFileSystem } from '../storage';
import type { Chunks } from '../storage/byte-stream';
import { MountedFileSystem } from '../storage/mounted';
import type { Paths } from '../storage/paths';
import { openNamedPipe } from '../storage/pipes';
import { Pipe, STDIN } from './pipe';

export interface BareOptions {
  /** Names for files, globs, folders or pipes, as from `-t`. */
  readonly tables?: Iterable<readonly [name: string, path: string]>;
  /** Folders whose files are named by their stems, as from `--dir`. */
  readonly directories?: readonly string[];
  readonly read?: ReadOptions;
  /** Opens what `FROM stdin` reads. */
  readonly stdin?: () => Chunks;
}

/** What a FROM may read without DDL: `'path'`, or a name in lower case, such as `stdin` or one given by `-t`. */
export type BareName =
  { readonly kind: 'path'; readonly path: string } | { readonly kind: 'name'; readonly name: string };

/** What a name stands for: a pipe, or the path of a file, a glob or a folder. */
export type BareInput = Pipe | string;

const STDIN_PATHS = ['/dev/stdin', '/dev/fd/0', '/proc/self/fd/0'];

/** The tables that a session can read without DDL. */
export class BareTables {
  /** Where bad rows go, once a table has been opened with `--rejects`. */
  rejects: Rejects | undefined;
  /** A stem may be shared by several files, which is only an error once it is used. */
  private readonly pathsByName = new Map<string, string[]>();
  /** By identity, since two readers of one pipe would each get a part of it. */
  private readonly pipes = new Map<string, Pipe>();

  constructor(
    private readonly options: BareOptions,
    private readonly paths: Paths,
    private readonly newScratchFile: () => ScratchFile,
    /** What a shadow run sees at a path where it has written or deleted some of production's files. */
    private readonly shadowedFiles: (written: string) => MergedFiles | undefined,
  ) {
    for (const path of (options.directories ?? []).flatMap((directory) => this.entriesOf(directory))) {
      const stem = parse(withoutCompressionExtension(path)).name.toLowerCase();
      this.pathsByName.set(stem, [...(this.pathsByName.get(stem) ?? []), path]);
    }
    for (const [name, path] of options.tables ?? []) this.pathsByName.set(name.toLowerCase(), [path]);
  }

  get names(): string[] {
    return [...this.pathsByName.keys()];
  }

  /** Nothing is read yet. A name that is not a bare table's gives nothing. */
  find(name: BareName): BareInput | undefined {
    if (name.kind === 'path') return this.inputAt(name.path);
    const paths = this.pathsByName.get(name.name);
    if (!paths) return name.name === STDIN ? this.stdin() : undefined;
    if (paths.length === 1) return this.inputAt(paths[0]);
    throw new HiveletError('semantic', `${name.name} could be ${paths.join(' or ')}`, {
      hint: `choose one with -t ${name.name}=PATH`,
    });
  }

  /** Files are sampled anew each time, since an earlier statement may have written them. */
  async open(input: BareInput, onSize?: SizeListener): Promise<BareTable> {
    const { paths } = this;
    const options = await this.readOptions();
    if (input instanceof Pipe) return input.table(options);
    const shadowed = this.shadowedFiles(input);
    return openBareTable(shadowed?.path ?? input, options, paths.cwd, shadowed ?? new MountedFileSystem(paths), onSize);
  }

  /** For completion, which must not wait for a pipe. A file that cannot be read is reported when a statement names it. */
  async columnNames(): Promise<string[]> {
    const sample = async (name: string): Promise<string[]> => {
      const input = this.find({ kind: 'name', name });
      return typeof input === 'string' ? (await this.open(input)).fields.map((field) => field.name) : [];
    };
    const outcomes = await Promise.allSettled(this.names.map(sample));
    return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
  }

  close(): void {
    for (const pipe of this.pipes.values()) pipe.close();
    this.rejects?.close();
    this.rejects = undefined;
  }

  private async readOptions(): Promise<ReadOptions> {
    const { read = {}, stdin } = this.options;
    if (read.rejects === undefined) return read;
    const { Rejects } = await import('../formats/bare/rejects');
    this.rejects ??= new Rejects(read.rejects, this.paths.resolveReal(read.rejects));
    const named = [...this.pathsByName.values()].flat().map((path) => resolve(this.paths.cwd, path));
    this.rejects.protect(stdin ? [0, ...named] : named);
    return { ...read, rejectJournal: this.rejects.journal };
  }

  private inputAt(written: string): BareInput {
    if (written === '-') return this.stdin();
    if (this.shadowedFiles(written)) return written;
    const path = this.paths.resolveForReading(written);
    // Messages spell a plain path as the user did.
    const name = path === resolve(this.paths.cwd, written) ? written : path;
    const status = localFileSystem.stat(path);
    if (STDIN_PATHS.includes(path) && status?.kind !== 'file') return this.stdin();
    if (status?.kind !== 'pipe') return name;
    return this.pipe(status.identity, { path, name }, () => openNamedPipe(path, name));
  }

  private stdin(): Pipe {
    const { stdin } = this.options;
    if (!stdin) throw new HiveletError('semantic', 'this session has no standard input to read rows from');
    return this.pipe(STDIN, { path: STDIN, name: STDIN }, stdin);
  }

  private pipe(identity: string, file: Pipe['file'], open: () => Chunks): Pipe {
    const pipe = this.pipes.get(identity) ?? new Pipe(file, open(), this.options.read?.encoding, this.newScratchFile);
    this.pipes.set(identity, pipe);
    return pipe;
  }

  private entriesOf(directory: string): string[] {
    const folder = this.paths.resolveOnDisk(directory);
    const kind = localFileSystem.stat(folder)?.kind;
    if (kind !== 'folder') {
      throw new HiveletError(
        'io',
        `cannot list ${directory}: ${kind ? 'not a directory' : 'no such file or directory'}`,
      );
    }
    const names = localFileSystem.list(folder).filter((name) => !/^[._]/.test(name));
    return names.map((name) => join(directory, name));
  }
}
