import type { MemberAccess, Query, Select } from '../../parser/ast';
import { aliasOfRelation, joinedRelations, referencedName, subqueriesIn } from '../reading';
import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const correlation: CheckRule = {
  name: 'correlation',
  group: 'refused',
  dialects: ['hive2', 'spark'],
  reason: 'A subquery can read only the query right around it, and not in its select list.',
  examples: {
    wrong: [
      'select id from orders o where items in (select age + o.items from buyers)',
      'select id from orders o where exists (select 1 from buyers b where b.name = o.buyer and exists (select 1 from orders p where p.id = o.id))',
    ],
    right: ['select id from orders o where exists (select 1 from buyers b where b.name = o.buyer)'],
  },
  *check({ nodes, cluster, textOf }) {
    for (const outer of nodes('select')) {
      for (const { query } of subqueriesIn([outer.where, outer.having])) {
        if (query.kind !== 'select') continue;
        const deeper = subqueriesIn([query.where, query.having]).map((inner) => inner.query);
        const places = [
          ['in the select list of a subquery', query.items],
          ['two subqueries deep', deeper],
        ] as const;
        for (const [place, part] of places) {
          const [column] = columnsOf(outer, query, part);
          if (!column) continue;
          yield {
            span: column.span,
            message: `${cluster} cannot read ${textOf(column.span)} ${place}`,
            hint: 'use a join',
          };
        }
      }
    }
  },
};

const aliasesOf = ({ from }: Select): (string | undefined)[] =>
  from ? joinedRelations(from).map(aliasOfRelation) : [];

/** The columns in a part of the subquery that name a table of the outer query. */
function columnsOf(outer: Select, subquery: Query, part: object): MemberAccess[] {
  const hidden = ofKind(syntaxParts(subquery), 'select').flatMap(aliasesOf);
  const visible = aliasesOf(outer).filter((alias) => alias !== undefined && !hidden.includes(alias));
  return ofKind(syntaxParts(part), 'member').filter(
    ({ object }) => object.kind === 'column' && visible.includes(referencedName(object)),
  );
}
