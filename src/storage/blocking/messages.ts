import type { MessagePort } from 'node:worker_threads';
import type { ErrorDetails, ErrorKind } from '../../errors';

/** The words of the memory that a caller shares with the I/O thread. */
export const REPLIES = 0;
export const HEARTBEATS = 1;
export const HAS_ENDED = 2;
export const SIGNAL_WORDS = 3;

/** A call without an id wants no reply. */
export interface ServiceCall {
  readonly id?: number;
  readonly name: string;
  readonly args: readonly unknown[];
}

/** An error travels as plain data, since a class does not survive the passage between threads. */
export type ServiceReply = { readonly id: number } & (
  | { readonly value: unknown }
  | { readonly failure: { readonly kind: ErrorKind; readonly message: string; readonly details: ErrorDetails } }
  | { readonly bug: Error }
);

/** What an I/O thread is started with. */
export interface ServiceStart {
  readonly module: string;
  /** The name of the broadcast channel on which other threads may ask to join. */
  readonly address: string;
  readonly port: MessagePort;
  readonly signals: Int32Array;
}

/** Asks the I/O thread to listen on one more channel. It counts a reply once it does. */
export interface JoinRequest {
  readonly channel: string;
  readonly signals: Int32Array;
}
