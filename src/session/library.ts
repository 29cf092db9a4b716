import { resolve } from 'node:path';
import type { Row } from '../casts/cells';
import { HiveletError } from '../errors';
import type { ReadOptions } from '../formats/bare';
import { parseType } from '../parser';
import { type ClusterOptions, clusterSettings } from './cluster';
import type { RunOptions } from './connection';
import { Host, type HostOptions } from './host';
import { drain, runScript } from './run-script';
import { readScript, type Script, statementsOf } from './script';
import { Session } from './session';
import { asRows } from './tabular';
import { type Rows, TypedRows } from './typed-rows';

type Names = Readonly<Record<string, string>>;

export interface OpenOptions extends Omit<HostOptions, 'dry' | 'metastoreSettings'>, ClusterOptions {
  readonly database?: string;
  /** Where relative paths in statements start. */
  readonly cwd?: string;
  readonly settings?: Names;
  readonly variables?: Names;
  /** The path of a file, glob or folder, by the name that it gets as a table. */
  readonly tables?: Names;
  /** The local folder that stands for each URI, such as `hdfs://prod/data`. */
  readonly mounts?: Names;
  /** How to read bare files. `types` gives a HiveQL type, such as `decimal(9,2)`, by column name. */
  readonly read?: Omit<ReadOptions, 'memoryBudget' | 'types' | 'rejectJournal'> & { readonly types?: Names };
  /** What `FROM stdin` reads. */
  readonly stdin?: AsyncIterable<Uint8Array>;
  /** Told of rows that were skipped or padded, variables that are not set, and the like. */
  readonly onNotice?: (message: string) => void;
}

export interface QueryOptions {
  /** Cancels the statement, which then fails with a `HiveletError` of the kind `cancelled`. */
  readonly signal?: AbortSignal;
}

/** A session, with an engine of its own. */
export interface Hivelet {
  /** Runs one statement up to its first rows. `T` is what you know a row to be; it is not checked. */
  query<T = Row>(sql: string, options?: QueryOptions): Promise<Rows<T>>;
  /** Runs statements for their effects, and stops at the first that fails. */
  run(sql: string, options?: QueryOptions): Promise<void>;
  runFile(path: string, options?: QueryOptions): Promise<void>;
  /** Cancels what is running, and removes temporary tables and scratch files. */
  close(): Promise<void>;
}

export async function open(options: OpenOptions = {}): Promise<Hivelet> {
  const cluster = clusterSettings(options, Object.entries(options.settings ?? {}));
  const host = await Host.open({ ...options, metastoreSettings: cluster.metastore });
  try {
    return new EmbeddedSession(
      sessionOn(host, { ...options, settings: Object.fromEntries(cluster.session) }),
      options.onNotice,
    );
  } catch (error) {
    await host.close();
    throw error;
  }
}

function sessionOn(host: Host, options: OpenOptions): Session {
  const { database, cwd, settings = {}, variables = {}, tables = {}, mounts = {}, read = {}, stdin } = options;
  const types = new Map(Object.entries(read.types ?? {}).map(([name, type]) => [name, parseType(type)]));
  return new Session(host, {
    database,
    cwd,
    memory: options.memory,
    settings: Object.entries(settings),
    variables: Object.entries(variables),
    tables: Object.entries(tables),
    mounts: new Map(Object.entries(mounts)),
    read: { ...read, types },
    stdin: stdin && (() => stdin),
  });
}

class EmbeddedSession implements Hivelet {
  private readonly closing = new AbortController();
  /** The engine may not close under a statement that has yet to stop, or whose rows are unread. */
  private readonly running = new Set<Promise<unknown>>();
  private readonly unread = new Set<Rows>();

  constructor(
    private readonly session: Session,
    private readonly onNotice?: (message: string) => void,
  ) {}

  async query<T = Row>(sql: string, options?: QueryOptions): Promise<Rows<T>> {
    const statements = statementsOf({ name: '<sql>', text: sql });
    const hint = 'run() takes a script';
    if (statements.length !== 1) {
      throw new HiveletError('usage', `query() takes one statement, not ${statements.length}`, { hint });
    }
    const result = await this.track(this.session.execute(statements[0], this.runOptions(options)));
    if (result.kind === 'source' || result.kind === 'quit') {
      throw new HiveletError('usage', `query() does not take ${result.kind.toUpperCase()}`, { hint });
    }
    const written = result.kind === 'done' ? result.written : undefined;
    const rows: Rows = new TypedRows(await asRows(result), () => this.unread.delete(rows), written);
    this.unread.add(rows);
    return rows as Rows<T>;
  }

  run(sql: string, options?: QueryOptions): Promise<void> {
    return this.runScript({ name: '<sql>', text: sql }, options);
  }

  async runFile(path: string, options?: QueryOptions): Promise<void> {
    await this.runScript(readScript(path, resolve(this.session.catalog.paths.cwd, path)), options);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
    await Promise.allSettled([...this.unread].map((rows) => rows.close()));
    await this.session.close();
    await this.session.host.close();
  }

  private async runScript(script: Script, options?: QueryOptions): Promise<void> {
    await this.track(runScript(this.session, script, { ...this.runOptions(options), widens: true, onResult: drain }));
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }

  private runOptions({ signal }: QueryOptions = {}): RunOptions {
    const closing = this.closing.signal;
    if (closing.aborted) throw new HiveletError('usage', 'the session is closed');
    return { signal: signal ? AbortSignal.any([signal, closing]) : closing, onNotice: this.onNotice };
  }
}
