// What the server and an engine process say to each other. All of it is plain data. The server makes one call at a time.
import type { ErrorDetails, ErrorKind } from '../../errors';
import type { StatementRecord } from '../../session/hooks';
import type { HostOptions } from '../../session/host';
import type { Restrictions, SessionOptions } from '../../session/session';
import type { Page } from '../../wire/pages';
import type { ColumnDescription, Configuration, MetadataCall, Search } from '../../wire/tcli';

/** A user of the operating system. */
export interface Account {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
}

export interface EngineSettings {
  readonly host: Omit<HostOptions, 'hooks'>;
  /** The server has hooks of its own, and wants the record of each statement that writes. */
  readonly sendsRecords: boolean;
  /** What every session starts from. */
  readonly session: Omit<SessionOptions, 'stdin' | 'restrictions'>;
  /** The warehouse is added to its paths. */
  readonly restrictions: Restrictions;
}

/** All that a session remembers. The server keeps it between statements, and never looks inside. */
export type Snapshot = Buffer;

export interface NewSession {
  readonly user: string;
  readonly configuration: Configuration;
  /** The name of the folder for its temporary tables. It tells other processes that the server owns the folder. */
  readonly temporaryFolderName: string;
}

/** Something that a client runs. `overlay` holds settings for that statement alone. */
export type Work =
  | { readonly kind: 'statement'; readonly text: string; readonly overlay: Configuration }
  | { readonly kind: 'metadata'; readonly call: MetadataCall; readonly search: Search };

/** The session as a statement left it. */
export interface SessionUpdate {
  readonly snapshot: Snapshot;
  readonly hasTemporaryTables: boolean;
}

export interface Started {
  /** If there are any, the engine holds the result open until it is read to its end or closed. */
  readonly columns: readonly ColumnDescription[];
  /** A page of those columns with no rows. */
  readonly emptyPage: Page;
  /** How many rows the statement wrote, if it writes. */
  readonly written?: number;
}

/** Each call's request and reply. */
interface Calls {
  /** The first call, made once. With an account, the process takes on that user's rights for good. */
  boot: [EngineSettings & { readonly account?: Account }, undefined];
  openSession: [NewSession, Snapshot];
  dropTemporaryTables: [Snapshot, undefined];
  /** Parses a statement, and tells whether it would give rows. */
  inspect: [{ readonly snapshot: Snapshot; readonly text: string }, boolean];
  /** Runs up to the first rows. */
  start: [{ readonly snapshot: Snapshot; readonly work: Work }, Started];
  /** Gives at least one row. After the last it gives nothing, and closes the result. */
  read: [{ readonly maxRows: number }, Page | undefined];
  closeResult: [undefined, undefined];
  /** Removes the scratch files of engines that were killed. */
  sweep: [undefined, undefined];
}

export type EngineCall = keyof Calls;
export type EngineRequest<Name extends EngineCall> = Calls[Name][0];
export type EngineReply<Name extends EngineCall> = Calls[Name][1];

export type ToEngine =
  { readonly kind: 'call'; readonly name: EngineCall; readonly request: unknown } | { readonly kind: 'cancel' };

export type FromEngine =
  | { readonly kind: 'notice'; readonly text: string }
  | { readonly kind: 'record'; readonly record: StatementRecord }
  | ({ readonly kind: 'session' } & SessionUpdate)
  | { readonly kind: 'reply'; readonly reply: unknown; readonly hasGrown: boolean }
  | { readonly kind: 'failure'; readonly error: SentError; readonly hasGrown: boolean };

/** A `HiveletError`, or the trace of a bug. */
export type SentError =
  { readonly kind: ErrorKind; readonly message: string; readonly details: ErrorDetails } | { readonly stack: string };
