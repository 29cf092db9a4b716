// The library: what `import … from 'hivelet'` gives. Everything exported here is a promise to users, so the list is
// short. `docs/architecture.md` follows a statement through the folders beneath.

export type { Cell, Row } from './casts/cells';
export { type ErrorKind, HiveletError, type Position } from './errors';
export type { PluginAggregate, PluginFunctions, PluginScalar, PluginTable } from './functions/plugin/api';
export type { Hook, StatementRecord } from './session/hooks';
export { type Hivelet, type OpenOptions, open, type QueryOptions } from './session/library';
export type { Column, Rows } from './session/typed-rows';
