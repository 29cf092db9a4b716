import type { Column, Expr } from '../expr/expr';
import type { ColumnBounds } from '../formats/format';
import type { InputFile, LazyTextSpec } from '../formats/spec';
import type { TopRanks } from '../spill/external-sort';
import type { Value } from '../types/values';
import type { AggregateCall, JoinKind, Sample, ScanColumn, SortKey, WindowCall, WriteTarget } from './plan';

/** Hive's operator DAG. It is plain data, so any thread can receive a part of it and build operators from that. */
export interface PhysicalPlan {
  /** A fetch task streams its rows as it finds them. A staged plan runs to its end first. */
  readonly mode: 'fetch' | 'staged';
  /** Each operator comes after its parents. */
  readonly operators: readonly Operator[];
  /** The names of the rules that changed it, if `hivelet.explain.rules` asks for them. */
  readonly rules?: readonly string[];
}

export type Operator =
  | TableScan
  | ValuesScan
  | FilterOperator
  | SelectOperator
  | ExpandOperator
  | GroupBy
  | ReduceSink
  | CommonJoin
  | MapJoin
  | UnionOperator
  | LimitOperator
  | WindowOperator
  | GenerateOperator
  | ScriptOperator
  | FileSink;

interface Node<Kind> {
  readonly kind: Kind;
  /** Hive's name for the operator, and a number: `TS_0`. */
  readonly id: string;
  /** The operators whose rows it reads. */
  readonly parents: readonly string[];
  /** The columns of the batches that it makes, in order. */
  readonly columns: readonly Column[];
  /** How many rows the planner expects of it. Only a plan that is to be shown has this. */
  readonly estimatedRows?: number;
}

/** What a scan did not have to read. */
export type Skipped = Record<'partitions' | 'files' | 'stripes' | 'rowGroups', number>;

export interface TableScan extends Node<'scan'> {
  readonly table: string;
  readonly alias: string;
  readonly sources: readonly ScanColumn['source'][];
  readonly files: readonly ScanFile[];
  /** How many partitions are read, for a table that has partition columns. */
  readonly partitions?: number;
  /** How many more the query's filter ruled out, where the table can say without listing them. */
  readonly prunedPartitions?: number;
  readonly bounds: readonly ColumnBounds[];
  readonly sample?: Sample;
}

export interface ScanFile {
  readonly file: InputFile;
  readonly partition: readonly Value[];
}

export interface ValuesScan extends Node<'values'> {
  readonly rows: readonly (readonly Expr[])[];
}

export interface FilterOperator extends Node<'filter'> {
  readonly condition: Expr;
}

export interface SelectOperator extends Node<'select'> {
  readonly exprs: readonly Expr[];
}

export interface ExpandOperator extends Node<'expand'> {
  readonly rows: readonly (readonly Expr[])[];
}

/**
 * `hash` aggregates what each thread sees, and an RS deals the partial states out by key to `mergepartial`.
 * `complete` does both at once, on rows that an earlier RS has already brought together by key.
 */
export interface GroupBy extends Node<'groupBy'> {
  readonly mode: 'hash' | 'mergepartial' | 'complete';
  readonly keys: readonly Expr[];
  readonly aggregates: readonly AggregateCall[];
}

/** Brings the rows with equal `partitionBy` values together, in `orderBy` order within each such group. Its columns may be fewer than its parent's. */
export interface ReduceSink extends Node<'reduceSink'> {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly SortKey[];
  /** Whether it is enough that equal values, of `partitionBy`'s plain columns, come in one piece. */
  readonly isUnsorted?: boolean;
  /** Which input of a JOIN this is. */
  readonly tag?: number;
  /** Only this many rows will be read. */
  readonly topRows?: number;
  /** A filter keeps only these rows of each group. */
  readonly topRanks?: TopRanks;
}

/** Which of one side's rows a join gives on their own. `marked` is all of them, with a BOOLEAN for having a match. */
export type UnpairedRows = 'none' | 'unmatched' | 'matched' | 'marked';

export interface JoinSide {
  readonly columns: readonly Column[];
  readonly keys: readonly Column[];
  readonly unpairedRows: UnpairedRows;
}

/** A join of two sides, of which one is held and the other streams past it. Either may be the query's left side. */
export interface Pairing {
  /** The kind of join as the query wrote it, whichever side is held. */
  readonly join: JoinKind;
  readonly held: JoinSide;
  readonly streamed: JoinSide;
  /** For each key, whether NULL matches NULL. */
  readonly nullSafe: readonly boolean[];
  /** What a pair with equal keys must also satisfy. */
  readonly residual: Expr;
  /** Whether matching pairs are rows of the result. If so, unmatched rows are padded with NULLs. */
  readonly pairs: boolean;
  /** The columns that the join gives, chosen from those of its two sides and its mark. */
  readonly output: readonly Column[];
  readonly mark?: Column;
}

/** A hash join. Its parents are the streamed side, and then the held one. */
export interface MapJoin extends Node<'mapJoin'> {
  readonly pairing: Pairing;
  readonly heldName: string;
  /** About how many different keys the streamed side has, which tells whether the held keys are worth filtering it by. */
  readonly streamedKeyCount: number;
}

/**
 * The reduce-side join of two or more inputs on one key. Each pairing holds the result so far and streams the next
 * input; its keys are the `groupKey`s of two inputs.
 */
export interface CommonJoin extends Node<'commonJoin'> {
  readonly inputs: readonly JoinInput[];
  readonly pairings: readonly Pairing[];
  readonly nullSafe: readonly boolean[];
}

export interface JoinInput {
  readonly name: string;
  readonly keys: readonly Column[];
  /** Stands for all of `keys`, as the bytes that they are sorted by. */
  readonly groupKey: Column;
  /** The columns that the join or its result needs. */
  readonly payload: readonly Column[];
}

/** Each parent gives columns of the same types in the same order. */
export type UnionOperator = Node<'union'>;

export interface LimitOperator extends Node<'limit'> {
  readonly offset: number;
  readonly count: number;
}

/** Computes window functions. Its parent is the reduce sink that sorts the rows into partitions. */
export interface WindowOperator extends Node<'window'> {
  readonly orderBy: readonly SortKey[];
  readonly calls: readonly WindowCall[];
}

/** Whether a RANGE measures the ORDER BY value. For all else, the sort key tells partitions and ties apart. */
export function needsDistances({ orderBy, calls }: Pick<WindowOperator, 'orderBy' | 'calls'>): boolean {
  if (orderBy.length !== 1) return false;
  const isMeasured = (bound: number): boolean =>
    Number.isFinite(bound) && (bound !== 0 || orderBy[0].expr.type.kind.startsWith('timestamp'));
  return calls.some(({ frame: { unit, start, end } }) => unit === 'range' && [start, end].some(isMeasured));
}

export interface GenerateOperator extends Node<'generate'> {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly outer: boolean;
}

export interface ScriptOperator extends Node<'script'> {
  readonly command: string;
  readonly args: readonly Expr[];
  readonly inputFormat: LazyTextSpec;
  readonly outputFormat: LazyTextSpec;
}

export interface FileSink extends Node<'fileSink'> {
  /** Absent when the rows go to the client. */
  readonly target?: WriteTarget;
}

export const OPERATOR_NAMES: Record<Operator['kind'], string> = {
  scan: 'TS',
  values: 'TS',
  filter: 'FIL',
  select: 'SEL',
  expand: 'UDTF',
  groupBy: 'GBY',
  reduceSink: 'RS',
  commonJoin: 'JOIN',
  mapJoin: 'MAPJOIN',
  union: 'UNION',
  limit: 'LIM',
  window: 'PTF',
  generate: 'UDTF',
  script: 'SCR',
  fileSink: 'FS',
};
