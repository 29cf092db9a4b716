// The catalog is what Hive's metastore would be: the record of databases, tables and partitions (`./model`). It is kept
// as JSON files inside the warehouse, which several processes may share (`./warehouse`). A statement reads through its
// session's `Catalog`, and collects its changes in a `Transaction`, which is committed whole or not at all
// (`./commit`). With a metastore (`./remote`), production's tables show beneath the warehouse's own (`./shadow`).
export { type Analysis, type ColumnAnalysis, digestOf, ifCurrent } from './analysis';
export { Catalog, locationOf, type TemporaryTables } from './catalog';
export { ownedName } from './commit/owner';
export type { Staging } from './commit/staging';
export { type DataFile, dataFiles, glimpsedBytes, visibleEntries } from './listing';
export * from './model';
export * from './names';
export { PartitionSet } from './partitions';
export type * from './remote';
export { discardShadows } from './shadow/discard';
export {
  changesOf,
  listShadows,
  type Shadow,
  shadowNamed,
} from './shadow/inventory';
export type { MergedFiles } from './shadow/merged';
export type { Transaction } from './transaction';
export { Warehouse, type WarehouseOptions } from './warehouse';
