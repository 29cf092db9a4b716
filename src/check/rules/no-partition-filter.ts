import { unconditioned } from '../../planner/bind/strict';
import { touches } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const noPartitionFilter: CheckRule = {
  name: 'no-partition-filter',
  group: 'trap',
  reason: 'The statement reads every partition there has ever been. A cluster in strict mode refuses that.',
  examples: {
    wrong: ["select count(*) from visits where page = '/'"],
    right: ["select count(*) from (select * from visits) v where dt = '2024-03-05'", 'select * from visits limit 10'],
  },
  *check({ plan, mentions, statement, surveyed, nodes }) {
    const { shared = [], outputs = [] } = plan ?? {};
    const isGlance = statement.kind === 'query' && outputs[0]?.input.kind === 'limit';
    // The scheduler may supply the filter.
    const mayBeFiltered = nodes('select').some(({ where, span }) =>
      surveyed.standIns.some(
        (standIn) =>
          /^(null)?$/.test(surveyed.text.slice(standIn.start, standIn.end)) && touches(standIn, where?.span ?? span),
      ),
    );
    if (isGlance || mayBeFiltered) return;
    for (const node of outputs.flatMap(({ input }) => unconditioned(input, shared))) {
      if (node.kind !== 'scan') continue;
      const named = mentions.find(({ table, role }) => role === 'read' && table === node.table)?.node;
      if (named)
        yield {
          span: named.span,
          message: `every partition of ${node.table} is read`,
          hint: 'filter on a partition column',
        };
    }
  },
};
