import { conjuncts, type Expr } from '../../expr/expr';
import type { ColumnBounds } from '../../formats/format';
import { isNumeric } from '../../types';
import type { Operator } from '../physical';
import type { Scan } from '../plan';
import { columnOf } from '../tree';
import type { Dag } from './dag';

/** `condition` is the filter that will follow the scan. */
export function lowerScan(scan: Scan, condition: Expr, dag: Dag): Operator {
  const { table, alias, columns, sample } = scan;
  const partitions = scan.source.partitions();
  const files = scan.source
    .files(partitions)
    .flatMap((listed, index) => listed.map((file) => ({ file, partition: partitions[index].values })));
  const isPartitioned = partitions.length !== 1 || partitions[0].values.length > 0;
  return dag.add([], {
    kind: 'scan',
    table,
    alias,
    sample,
    files,
    columns: columns.map(columnOf),
    sources: columns.map(({ source }) => source),
    partitions: isPartitioned ? partitions.length : undefined,
    prunedPartitions: (scan.source.partitionCount ?? partitions.length) - partitions.length,
    bounds: sample ? [] : conjuncts(condition).flatMap((term) => boundsOf(term, scan)),
  });
}

function boundsOf(term: Expr, { columns }: Scan): ColumnBounds[] {
  if (term.kind !== 'comparison' || term.operator === '<>') return [];
  const isReversed = term.args[0].kind === 'literal';
  const [column, limit] = isReversed ? term.args.toReversed() : term.args;
  if (column.kind !== 'column' || limit.kind !== 'literal' || typeof limit.value !== 'number') return [];
  const source = columns.find((candidate) => candidate.column.id === column.id)?.source;
  const isOrdered = isNumeric(column.type) || column.type.kind === 'date' || column.type.kind === 'timestamp';
  if (source?.kind !== 'field' || !isOrdered || Number.isNaN(limit.value)) return [];
  const isEqual = term.operator === '=' || term.operator === '<=>';
  const isUpper = term.operator.startsWith('<') !== isReversed;
  const min = isEqual || !isUpper ? limit.value : Number.NEGATIVE_INFINITY;
  return [{ index: source.index, min, max: isEqual || isUpper ? limit.value : Number.POSITIVE_INFINITY }];
}
