import type { Expression } from '../../parser/ast';
import type { CheckRule } from '../rule';

const isConstant = (node: Expression): boolean =>
  node.kind === 'unary'
    ? isConstant(node.operand)
    : ['null', 'boolean', 'number', 'string', 'column'].includes(node.kind);

export const valuesForm: CheckRule = {
  name: 'values-form',
  group: 'refused',
  dialects: ['hive2'],
  reason: 'In Hive 2.3, VALUES belongs to an INSERT, and holds only plain constants.',
  examples: {
    wrong: ["insert into buyers values (upper('ann'), 'Bern', 30)", 'select n from (values (1), (2)) v (n)'],
    right: ["insert into buyers values ('Ann', null, -1)", "insert into buyers select upper('ann'), 'Bern', 30"],
  },
  *check({ nodes, cluster }) {
    const inserted = nodes('insert').flatMap(({ branches = [] }) => branches.map(({ query }) => query));
    for (const values of nodes('values')) {
      const computed = values.rows.flat().find((cell) => !isConstant(cell));
      const hint = 'use SELECT, with UNION ALL for more rows';
      if (!inserted.includes(values))
        yield { span: values.span, message: `${cluster} refuses VALUES as a table`, hint };
      else if (computed) yield { span: computed.span, message: `${cluster} refuses an expression in VALUES`, hint };
    }
  },
};
