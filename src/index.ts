export type { Cell, Row } from './core/cells';
export { type ErrorKind, HiveletError, type Position } from './core/errors';
export type { PluginAggregate, PluginFunctions, PluginScalar, PluginTable } from './functions/plugin/api';
export type { Hook, StatementRecord } from './session/hooks';
export { type Column, type Hivelet, type OpenOptions, open, type QueryOptions, type Rows } from './session/library';
