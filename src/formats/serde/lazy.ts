// Hive's LazySimpleSerDe, the format of `ROW FORMAT DELIMITED`.
export { lazyCellParser } from './lazy-cells';
export { lazyTextWriter } from './lazy-writer';
