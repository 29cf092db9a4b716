import type { HostOptions } from '../session/host';
import type { Restrictions, SessionOptions } from '../session/session';

/** Who sent a call. */
export interface Caller {
  /** The name that the transport logged in with. A client without SASL has none. */
  readonly user?: string;
  /** The connection, if sessions end with it. Over HTTP they do not. */
  readonly link?: number;
}

/** Answers TCLIService's calls, in this process or in another. */
export interface Service {
  /** Refuses a user who has logged in, but for whom statements cannot be run. */
  admit(user: string): Promise<void>;
  call(message: Buffer, caller: Caller): Promise<Buffer>;
  /** Closes the sessions that a connection opened. */
  drop(caller: Caller): void;
}

/** Plain data, so that it can be sent to a child process. */
export interface ServiceOptions {
  readonly host: Omit<HostOptions, 'hooks'>;
  /** What every session starts from. */
  readonly session: Omit<SessionOptions, 'stdin' | 'restrictions'>;
  /** The warehouse is added to its paths. */
  readonly restrictions: Restrictions;
  readonly maxSessions: number;
  /** For each session. */
  readonly maxStatements: number;
  readonly idleSessionMs: number;
  readonly idleStatementMs: number;
}
