export { Catalog, locationOf, type TemporaryTables } from './catalog';
export { ownedName } from './commit/owner';
export type { Staging } from './commit/staging';
export { type DataFile, dataFiles, glimpsedBytes, visibleEntries } from './listing';
export * from './model';
export * from './names';
export { PartitionSet } from './partitions';
export type { Transaction } from './transaction';
export { Warehouse, type WarehouseOptions } from './warehouse';
