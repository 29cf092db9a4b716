import type { Column } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import type { Plan } from '../plan';
import { idsOf, mapInputs, neededFromInputs } from '../tree';
import { mapSharedLastFirst, type Rule } from './rule';

/** Stops reading and computing the columns that nothing uses. */
export const pruneColumns: Rule = (plan) => {
  const wantedOfShared = plan.shared.map(() => new Set<number>());

  function prune(node: Plan, wanted: ReadonlySet<number>): Plan {
    const trimmed = trim(node, wanted);
    if (trimmed.kind === 'window' && trimmed.calls.length === 0) return prune(trimmed.input, wanted);
    if (trimmed.kind === 'union') {
      const branches = trimmed.branches.map(({ input, columns }) => ({ columns, input: prune(input, idsOf(columns)) }));
      return { ...trimmed, branches };
    }
    if (trimmed.kind === 'reference') {
      for (const { id } of columnsIn(trimmed.assignments.map(({ expr }) => expr)))
        wantedOfShared[trimmed.shared].add(id);
    }
    const needed = neededFromInputs(trimmed, wanted);
    return mapInputs(trimmed, (input) => prune(input, needed));
  }

  const outputs = plan.outputs.map((output) => ({ ...output, input: prune(output.input, idsOf(output.columns)) }));
  return {
    ...plan,
    outputs,
    shared: mapSharedLastFirst(plan.shared, (tree, index) => prune(tree, wantedOfShared[index])),
  };
};

/** The node without those of its own columns that are not wanted. */
function trim(node: Plan, wanted: ReadonlySet<number>): Plan {
  const isWanted = ({ column }: { readonly column: Column }): boolean => wanted.has(column.id);
  const alongside = <T>(columns: readonly Column[], items: readonly T[]): T[] =>
    items.filter((_, index) => wanted.has(columns[index].id));
  switch (node.kind) {
    case 'scan':
      return { ...node, columns: node.columns.filter(isWanted) };
    case 'project':
    case 'reference':
      return { ...node, assignments: node.assignments.filter(isWanted) };
    case 'aggregate':
      return { ...node, aggregates: node.aggregates.filter(isWanted) };
    case 'window':
      return { ...node, calls: node.calls.filter(isWanted) };
    case 'values':
    case 'expand':
      return {
        ...node,
        columns: alongside(node.columns, node.columns),
        rows: node.rows.map((row) => alongside(node.columns, row)),
      };
    case 'union': {
      const branches = node.branches.map((branch) => ({ ...branch, columns: alongside(node.columns, branch.columns) }));
      return { ...node, columns: alongside(node.columns, node.columns), branches };
    }
    default:
      return node;
  }
}
