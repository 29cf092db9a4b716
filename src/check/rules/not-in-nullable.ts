import type { InList, InSubquery, Select } from '../../parser/ast';
import { declaredAs, joinedRelations, nullRejected, referencedName } from '../reading';
import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule, RuleSubject } from '../rule';

export const notInNullable: CheckRule = {
  name: 'not-in-nullable',
  group: 'trap',
  reason: 'If the subquery or the list gives a single NULL, NOT IN is true of no row at all.',
  examples: {
    wrong: [
      'select name from buyers where name not in (select buyer from orders)',
      'select name from buyers where not name in (select buyer from orders)',
      'select name from buyers where age not in (1, null)',
    ],
    right: ['select name from buyers where name not in (select buyer from orders where buyer is not null)'],
  },
  *check(subject) {
    const underNot = subject.nodes('unary').flatMap(({ operator, operand }) => (operator === 'not' ? [operand] : []));
    const isNegated = (test: InList | InSubquery): boolean => test.negated !== underNot.includes(test);
    for (const { values } of subject.nodes('inList').filter(isNegated)) {
      const { span } = values.find((value) => value.kind === 'null' && !subject.hasPlaceholder(value.span)) ?? {};
      if (span)
        yield { span, message: 'NOT IN keeps no row, since its list has a NULL', hint: 'use IS NOT NULL for it' };
    }
    for (const { query, span } of subject.nodes('inSubquery').filter(isNegated)) {
      if (query.kind !== 'select' || query.items.length !== 1) continue;
      const name = referencedName(query.items[0].expression);
      if (name === undefined || !mayBeNull(name, query, subject)) continue;
      const hint = `use NOT EXISTS, or add WHERE ${name} IS NOT NULL`;
      yield { span, message: `NOT IN keeps no row if any ${name} is NULL`, hint };
    }
  },
};

/** Only a stored column counts: what a subquery gives may have been filtered inside it. */
function mayBeNull(name: string, { from, where }: Select, subject: RuleSubject): boolean {
  const tested = ofKind(syntaxParts(where ?? []), 'is').flatMap(({ negated, operand }) => (negated ? [operand] : []));
  const joinKeys = ofKind(syntaxParts(from ?? []), 'join').flatMap(({ type, on }) =>
    type === 'inner' ? nullRejected(on) : [],
  );
  if ([...tested, ...joinKeys, ...nullRejected(where)].some((operand) => referencedName(operand) === name))
    return false;
  return (from ? joinedRelations(from) : []).some((leaf) => {
    const table = leaf.kind === 'table' ? declaredAs(leaf.name, subject) : undefined;
    return table?.kind === 'table' && table.columns.some((column) => column.name === name && !column.notNull);
  });
}
