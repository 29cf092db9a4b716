// GROUP BY runs in two halves. First each thread aggregates the rows that it sees into partial states (`./aggregator`).
// Then the states are partitioned by key, so that each partition can be merged and finished by one thread alone.
import type { Column } from '../../expr/expr';
import type { GroupBy } from '../../planner/physical';
import type { Block } from '../../spill/block-store';
import { piecesOf, unite } from '../hash/partitions';
import { atOnce, type Sink, type Source, type Step } from '../operator';
import type { Workspace } from '../workspace';
import { Aggregator } from './aggregator';

export type PartialStates = ReturnType<Aggregator['takeStates']>;

export function partialGroupBySink(op: GroupBy, input: readonly Column[], workspace: Workspace): Sink<PartialStates> {
  const aggregator = new Aggregator(op, workspace, 0, true);
  const update = aggregator.updater(input);
  return { push: (batch, piece) => void update(batch, piece), finish: () => atOnce(aggregator.takeStates(true)) };
}

/** Arranges the threads' partial states in pieces, such that all those of one group are in one piece. */
export function piecesOfStates(op: GroupBy, byThread: readonly PartialStates[], workspace: Workspace): Block[][] {
  const whole = byThread.flatMap((states) => ('whole' in states ? states.whole : []));
  const partitioned = byThread.flatMap((states) => ('partitions' in states ? [states.partitions] : []));
  if (partitioned.length === 0) return [whole];

  const dealer = new Aggregator(op, workspace, 0);
  for (const states of dealer.store.read(whole, dealer.stateTypes, true)) dealer.merge(states);
  const dealt = dealer.takeStates(false);
  return piecesOf(unite('partitions' in dealt ? [...partitioned, dealt.partitions] : partitioned));
}

export function finalGroupBySource(op: GroupBy, pieces: readonly (readonly Block[])[], workspace: Workspace): Source {
  const aggregator = new Aggregator(op, workspace, 1);
  return { read: (piece) => aggregator.finish(pieces[piece], pieces.length === 1) };
}

/** Aggregates in one step, which is possible when all the rows of a group come in one piece. */
export function completeGroupByStep(op: GroupBy, input: readonly Column[], workspace: Workspace): Step {
  const aggregator = new Aggregator(op, workspace, 0);
  const update = aggregator.updater(input);
  return {
    push(batch) {
      update(batch, 0);
      return [];
    },
    endPiece: () => aggregator.results(true),
  };
}
