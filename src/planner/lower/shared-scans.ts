// Text has to be parsed whole, whichever columns are wanted. So when a statement reads one text table several times, it
// is often cheaper to scan it once, keep the few columns and rows that any reader wants, and let each read those.
import { type Expr, or, TRUE } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { substitute } from '../../expr/walk';
import type { InputFile } from '../../formats/spec';
import { isFixedWidth } from '../../vectors';
import { selectivity } from '../estimate';
import type { Operator } from '../physical';
import type { LogicalPlan, Plan, Scan, ScanColumn } from '../plan';
import { columnOf, inputsOf } from '../tree';
import type { Dag } from './dag';
import { lowerScan } from './scan';

/** A smaller table is scanned again in less time than a stage takes to start. */
const MIN_PARSED_BYTES = 8 * 2 ** 20;
const MAX_KEPT_BYTES = 96 * 2 ** 20;

/**
 * What keeping one value costs, in bytes parsed. It is set high, since a scan of its own converts only the rows that
 * pass its joins, and a shared one must convert them all.
 */
const BYTES_PER_VALUE = 35;

interface Reader {
  readonly scan: Scan;
  /** The filter that follows the scan. */
  readonly condition: Expr;
}

const sourceKey = ({ source }: ScanColumn): string => JSON.stringify(source);

/** Two partitions may have one location, so the files alone do not tell which rows a scan gives. */
function rowsKey(scan: Scan): string {
  const partitions = scan.source.partitions().map(({ values }) => values.map((value) => value?.toString()));
  return JSON.stringify([scan.table, partitions, filesOf(scan).map(({ path }) => path)]);
}

export class SharedScans {
  private readonly groups = new Map<Scan, readonly Reader[]>();
  private readonly lowered = new Map<readonly Reader[], Operator>();

  constructor(
    { shared, outputs }: LogicalPlan,
    private readonly dag: Dag,
  ) {
    const byFiles = new Map<string, Reader[]>();
    const readers: Reader[] = [];
    for (const tree of [...shared, ...outputs.map(({ input }) => input)]) findReaders(tree, TRUE, false, readers);
    for (const reader of readers.length > 1 ? readers : []) {
      const key = rowsKey(reader.scan);
      byFiles.set(key, [...(byFiles.get(key) ?? []), reader]);
    }
    for (const group of byFiles.values()) {
      if (group.length > 1 && isWorthSharing(group)) for (const { scan } of group) this.groups.set(scan, group);
    }
  }

  /** The scan's columns, taken from the scan that it shares, if it shares one. */
  lower(scan: Scan): Operator | undefined {
    const group = this.groups.get(scan);
    if (!group) return undefined;
    const op = this.lowered.get(group) ?? this.lowerGroup(group);
    this.lowered.set(group, op);
    const keys = columnsOf(group).map(sourceKey);
    return this.dag.select(
      op,
      scan.columns.map((read) => ({ column: read.column, expr: op.columns[keys.indexOf(sourceKey(read))] })),
    );
  }

  private lowerGroup(group: readonly Reader[]): Operator {
    const { dag } = this;
    const columns = columnsOf(group).map(({ column, source }) => ({
      source,
      column: dag.ids.create(column.name, column.type),
    }));
    const scanned = lowerScan({ ...group[0].scan, columns }, TRUE, dag);
    if (keepsAllRows(group)) return scanned;
    const byKey = new Map(columns.map((read) => [sourceKey(read), read.column]));
    const renamed = ({ scan, condition }: Reader): Expr =>
      substitute(condition, new Map(scan.columns.map((read) => [read.column.id, byKey.get(sourceKey(read)) as Expr])));
    return dag.add([scanned], { kind: 'filter', columns: columns.map(columnOf), condition: or(group.map(renamed)) });
  }
}

/** Only a scan that will be read to its end counts: one under an aggregate, with no LIMIT between. */
function findReaders(plan: Plan, condition: Expr, isReadWhole: boolean, readers: Reader[]): void {
  if (plan.kind === 'scan' && isReadWhole && !plan.sample) readers.push({ scan: plan, condition });
  const readsWhole = plan.kind === 'aggregate' || (isReadWhole && plan.kind !== 'limit');
  const below = plan.kind === 'filter' && !isVolatile(plan.condition) ? plan.condition : TRUE;
  for (const input of inputsOf(plan)) findReaders(input, below, readsWhole, readers);
}

const filesOf = ({ source }: Scan): InputFile[] => source.files(source.partitions()).flat();

function columnsOf(group: readonly Reader[]): ScanColumn[] {
  return [...new Map(group.flatMap(({ scan }) => scan.columns.map((read) => [sourceKey(read), read]))).values()];
}

/** Past this share of the rows, testing every reader's condition twice costs more than keeping them all. */
const MOST_ROWS = 0.5;

const wantedShare = (group: readonly Reader[]): number => selectivity(or(group.map(({ condition }) => condition)));
const keepsAllRows = (group: readonly Reader[]): boolean => wantedShare(group) > MOST_ROWS;

function isWorthSharing(group: readonly Reader[]): boolean {
  const [{ scan }] = group;
  const { rows, parsedBytes = 0 } = scan.source.statistics(filesOf(scan));
  const columns = columnsOf(group);
  const keptRows = keepsAllRows(group) ? rows : rows * wantedShare(group);
  const rowBytes = columns.reduce((sum, { column }) => sum + (isFixedWidth(column.type) ? 6 : 24), 0);
  const isCheaper = keptRows * columns.length * BYTES_PER_VALUE < (group.length - 1) * parsedBytes;
  return parsedBytes >= MIN_PARSED_BYTES && keptRows * rowBytes <= MAX_KEPT_BYTES && isCheaper;
}
