import type { Column } from '../expr/expr';
import type {
  ExpandOperator,
  FilterOperator,
  GenerateOperator,
  GroupBy,
  JoinSide,
  MapJoin,
  SelectOperator,
  ValuesScan,
  WindowOperator,
} from '../planner/physical';
import type { Block } from '../spill/block-store';
import type { DataType } from '../types';
import { completeGroupByStep, finalGroupBySource, partialGroupBySink } from './aggregate/group-by';
import type { FetchPosition } from './execution';
import { CommonJoinSource, type CommonJoinSpec } from './join/common-join';
import {
  keyFilterStep,
  type PartitionedJoinSpec,
  partitionedJoinSource,
  partitionSink,
  probeStep,
  unpairedHeldRowsSource,
} from './join/map-join';
import { type BuildSpec, buildSource, type SharedTable } from './join/shared-table';
import type { Sink, Source, Step } from './operator';
import { DeliverSink, type DeliverSpec, type ResultChunk } from './operators/deliver';
import { generateStep } from './operators/generate';
import { filterStep, LimitStep, projectionStep } from './operators/row-steps';
import { type ScanProgress, ScanSource } from './operators/scan';
import type { ScanSpec } from './operators/scan-pieces';
import { type ScriptSpec, scriptSource } from './operators/script';
import {
  type DealtSortSpec,
  dealtSortSource,
  type SortedSpec,
  type SortSpec,
  sortedSource,
  sortSink,
} from './operators/sort';
import { blocksSource, collectSink, valuesSource } from './operators/stored-rows';
import { type WriteSpec, writeSink } from './operators/write';
import type { StageControl } from './stage-control';
import { WindowStep } from './window/window-step';
import type { Workspace } from './workspace';

/** Pipelines that run into one sink. It is plain data, from which each thread makes its own operators. */
export interface Stage {
  /** The pieces of all the pipelines are numbered in one sequence. */
  readonly pipelines: readonly Pipeline[];
  readonly sink: SinkSpec;
  readonly control: Int32Array;
  readonly resumeAt?: FetchPosition;
}

export interface Pipeline {
  readonly source: SourceSpec & Counted;
  readonly pieces: number;
  readonly steps: readonly (StepSpec & Counted)[];
  /** Whether the pipeline must wait until every earlier piece of the stage is done. */
  readonly waitsForEarlier?: boolean;
}

interface Counted {
  /** The operator whose rows these are, for `explain --analyze`. */
  readonly countAs?: string;
}

export type SourceSpec =
  | ScanSpec
  | SortedSpec
  | DealtSortSpec
  | CommonJoinSpec
  | PartitionedJoinSpec
  | BuildSpec
  | ScriptSpec
  | { readonly kind: 'values'; readonly op: ValuesScan }
  | {
      readonly kind: 'blocks';
      readonly id: string;
      readonly types: readonly DataType[];
      readonly pieces: readonly Block[][];
      /** Whether each block is freed once it has been read. */
      readonly isLastRead?: boolean;
    }
  | { readonly kind: 'groups'; readonly op: GroupBy; readonly pieces: readonly Block[][] }
  | { readonly kind: 'unpairedHeldRows'; readonly op: MapJoin; readonly table: SharedTable };

export type RowOperator =
  FilterOperator | SelectOperator | ExpandOperator | GenerateOperator | GroupBy | WindowOperator;

export type StepSpec =
  | { readonly kind: 'operator'; readonly op: RowOperator; readonly input: readonly Column[] }
  | { readonly kind: 'probe'; readonly op: MapJoin; readonly table: SharedTable }
  | {
      readonly kind: 'keyFilter';
      readonly table: SharedTable;
      readonly keys: readonly Column[];
      readonly input: readonly Column[];
    }
  // With `endsStage`, no later piece is wanted once this thread has its rows.
  | { readonly kind: 'limit'; readonly offset: number; readonly count: number; readonly endsStage: boolean }
  | { readonly kind: 'pass' };

export type SinkSpec =
  | SortSpec
  | WriteSpec
  | DeliverSpec
  | { readonly kind: 'collect'; readonly id: string; readonly types: readonly DataType[] }
  | { readonly kind: 'groupBy'; readonly id: string; readonly op: GroupBy; readonly input: readonly Column[] }
  | { readonly kind: 'partition'; readonly id: string; readonly side: JoinSide; readonly bits: number };

/** One thread's part in one stage. */
export interface Turn {
  readonly workspace: Workspace;
  readonly control: StageControl;
  readonly progress: ScanProgress & { rowsLimited: number };
  /** Fulfilled once the client has taken the chunk. */
  send(chunk: ResultChunk): Promise<void>;
}

export function createSource(spec: SourceSpec, { workspace, control, progress }: Turn): Source {
  switch (spec.kind) {
    case 'scan':
      return new ScanSource(spec, workspace, control, progress);
    case 'values':
      return valuesSource(spec.op, workspace);
    case 'blocks':
      return blocksSource(spec.pieces, spec.types, workspace.store(spec.id), spec.isLastRead);
    case 'groups':
      return finalGroupBySource(spec.op, spec.pieces, workspace);
    case 'sorted':
      return sortedSource(spec, workspace.store(spec.id));
    case 'dealtSort':
      return dealtSortSource(spec, workspace);
    case 'commonJoin':
      return new CommonJoinSource(spec, workspace);
    case 'partitionedJoin':
      return partitionedJoinSource(spec, workspace);
    case 'buildTable':
      return buildSource(spec, workspace);
    case 'unpairedHeldRows':
      return unpairedHeldRowsSource(spec.op, spec.table, workspace);
    case 'script':
      return scriptSource(spec, workspace);
  }
}

export function createStep(spec: StepSpec, { workspace, progress }: Turn): Step {
  switch (spec.kind) {
    case 'operator':
      return createOperatorStep(spec.op, spec.input, workspace);
    case 'probe':
      return probeStep(spec.op, spec.table, workspace);
    case 'keyFilter':
      return keyFilterStep(spec.table, spec.keys, spec.input, workspace);
    case 'limit':
      return new LimitStep(spec.offset, spec.count, spec.endsStage ? progress : { rowsLimited: 0 });
    case 'pass':
      return { push: (batch) => [batch] };
  }
}

function createOperatorStep(op: RowOperator, input: readonly Column[], workspace: Workspace): Step {
  switch (op.kind) {
    case 'filter':
      return filterStep(op.condition, input, workspace);
    case 'select':
      return projectionStep([op.exprs], input, workspace);
    case 'expand':
      return projectionStep(op.rows, input, workspace);
    case 'generate':
      return generateStep(op, input, workspace);
    case 'groupBy':
      return completeGroupByStep(op, input, workspace);
    case 'window':
      return new WindowStep(op, input, workspace);
  }
}

const sinks = {
  collect: (spec, { workspace }) => collectSink(spec.types, workspace.store(spec.id)),
  groupBy: (spec, { workspace }) => partialGroupBySink(spec.op, spec.input, workspace),
  partition: (spec, { workspace }) => partitionSink(spec.id, spec.side, spec.bits, workspace),
  sort: (spec, { workspace }) => sortSink(spec, workspace),
  write: (spec, { workspace }) => writeSink(spec, workspace),
  deliver: (spec, { workspace, progress, send }) => new DeliverSink(spec, workspace, progress, send),
} satisfies { [Kind in SinkSpec['kind']]: (spec: Extract<SinkSpec, { kind: Kind }>, turn: Turn) => unknown };

/** What one thread's sink gives at the end of a stage. */
export type ResultOf<Spec extends SinkSpec> =
  Awaited<ReturnType<(typeof sinks)[Spec['kind']]>> extends Sink<infer Result> ? Result : never;

export async function createSink(spec: SinkSpec, turn: Turn): Promise<Sink<unknown>> {
  return sinks[spec.kind](spec as never, turn);
}
