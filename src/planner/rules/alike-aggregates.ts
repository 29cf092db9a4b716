// Finds the aggregates that `./merge-aggregates` can make one: those with the same tables, joins and keys.
import { conjuncts, type Expr } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { fingerprint, readsOnly, substitute } from '../../expr/walk';
import type { Aggregate, Plan, Reference, Scan } from '../plan';
import { exprsOf, idsOf, mapExprs, outputOf } from '../tree';

/** Every row is tested for each of the merged aggregates, which stops paying at some point. */
const MAX_MERGED = 32;

export type BlockTable = Scan | Reference;

/** An aggregate over filters and inner joins, taken apart so that it can be compared with others. */
export interface AggregateBlock {
  /** The node of the plan, which a reference to the merged aggregate will replace. */
  readonly original: Aggregate;
  /** The same, with its expressions reading the tables' own columns, and no renamed ones. */
  readonly aggregate: Aggregate;
  readonly tables: readonly BlockTable[];
  /** The conditions of all its filters and joins. */
  readonly terms: readonly Expr[];
}

function blockOf(original: Aggregate): AggregateBlock | undefined {
  const tables: BlockTable[] = [];
  const terms: Expr[] = [];
  const renames = new Map<number, Expr>();
  const takeApart = (node: Plan): boolean => {
    if (node.kind === 'reference' || (node.kind === 'scan' && !node.sample)) {
      tables.push(node);
      return true;
    }
    if (node.kind === 'project') {
      if (!node.assignments.every(({ expr }) => expr.kind === 'column') || !takeApart(node.input)) return false;
      for (const { column, expr } of node.assignments) renames.set(column.id, substitute(expr, renames));
      return true;
    }
    if (node.kind !== 'filter' && (node.kind !== 'join' || node.join !== 'inner')) return false;
    if (!(node.kind === 'filter' ? takeApart(node.input) : takeApart(node.left) && takeApart(node.right))) return false;
    terms.push(...conjuncts(substitute(node.condition, renames)));
    return true;
  };
  // DISTINCT calls with different arguments multiply the rows, which would cost more than the scans that are saved.
  if (original.aggregates.some(({ distinct }) => distinct) || !takeApart(original.input)) return undefined;
  if ([...terms, ...exprsOf(original)].some(isVolatile)) return undefined;
  const aggregate = mapExprs(original, (expr) => substitute(expr, renames)) as Aggregate;
  return { original, aggregate, tables, terms };
}

/** The sets of aggregates that can be merged. The blocks of each have all been rewritten to read the tables of its first. */
export function mergeableGroups(aggregates: readonly Aggregate[]): AggregateBlock[][] {
  const groups: AggregateBlock[][] = [];
  for (const block of aggregates.flatMap((aggregate) => blockOf(aggregate) ?? [])) {
    addToGroups(block, groups);
  }
  return groups;
}

function addToGroups(block: AggregateBlock, groups: AggregateBlock[][]): void {
  for (const group of groups.filter(({ length }) => length < MAX_MERGED)) {
    const moved = onTablesOf(group[0], block);
    if (moved && likenessOf(moved) === likenessOf(group[0])) {
      group.push(moved);
      return;
    }
  }
  groups.push([block]);
}

function isSameTable(a: BlockTable, b: BlockTable): boolean {
  if (a.kind === 'reference') return b.kind === 'reference' && a.shared === b.shared && readsOf(a) === readsOf(b);
  return b.kind === 'scan' && a.source === b.source && a.hint === b.hint && readsOf(a) === readsOf(b);
}

const readsOf = (table: BlockTable): string =>
  JSON.stringify(
    table.kind === 'scan'
      ? table.columns.map(({ source }) => source)
      : table.assignments.map(({ expr }) => fingerprint(expr)),
  );

/** The second block, rewritten to read the columns of the first, if both read the same tables. */
function onTablesOf(
  { tables, aggregate: { keys } }: AggregateBlock,
  block: AggregateBlock,
): AggregateBlock | undefined {
  if (tables.length !== block.tables.length || keys.length !== block.aggregate.keys.length) return undefined;
  if (!tables.every((table, index) => isSameTable(table, block.tables[index]))) return undefined;
  const columns = tables.flatMap(outputOf);
  const twins = new Map(block.tables.flatMap(outputOf).map(({ id }, index) => [id, columns[index]]));
  const move = (expr: Expr): Expr => substitute(expr, twins);
  return { ...block, tables, terms: block.terms.map(move), aggregate: mapExprs(block.aggregate, move) as Aggregate };
}

export const readsOneTable = (term: Expr, tables: readonly BlockTable[]): boolean =>
  tables.some((table) => readsOnly(term, idsOf(outputOf(table))));

/** What the blocks of a group must have in common. */
function likenessOf({ aggregate: { keys }, tables, terms }: AggregateBlock): string {
  const fixed = terms.filter((term) => keys.length > 0 || !readsOneTable(term, tables));
  return JSON.stringify([keys.map(({ expr }) => fingerprint(expr)), fixed.map(fingerprint).sort()]);
}
