export { type ErrorKind, HiveletError, type Position } from './core/errors';
export type { Hook, StatementRecord } from './session/hooks';
export { type Column, type Hivelet, type OpenOptions, open, type QueryOptions, type Rows } from './session/library';
export type { Cell, Row } from './session/library-values';
