import type { Expression, Relation } from '../../parser/ast';
import { belongsTo, joinedRelations, nullRejected } from '../reading';
import type { CheckRule } from '../rule';

export const outerJoinUndone: CheckRule = {
  name: 'outer-join-undone',
  group: 'trap',
  reason:
    'An outer join gives NULLs where it finds no match. A WHERE that compares one of those columns drops such rows again.',
  examples: {
    wrong: [
      'select name from buyers b left join orders o on b.name = o.buyer where o.total > 100',
      "select id from buyers right join orders on name = buyer where items > 1 and city like 'B%'",
      'select name from buyers left join orders on name = buyer where abs(total) > 100 or items = 0',
    ],
    right: [
      'select name from buyers b left join orders o on b.name = o.buyer and o.total > 100 where b.age > 17',
      'select name from buyers b left join orders o on b.name = o.buyer where o.total > 100 or o.id is null',
    ],
  },
  *check(subject) {
    for (const { from, where } of subject.nodes('select')) {
      for (const side of from && where ? optionalSides(from) : []) {
        const column = rejectingColumn(where, (operand) => belongsTo(operand, side, subject));
        if (!column) continue;
        const message = `this condition on ${subject.textOf(column.span)} drops the unmatched rows that the outer join kept`;
        yield { span: column.span, message, hint: 'move it to the ON, or write an inner join' };
      }
    }
  },
};

/** A column of the optional side that the condition needs to be other than NULL. Each branch of an OR must have one. */
function rejectingColumn(
  condition: Expression | undefined,
  isOptional: (operand: Expression) => boolean,
): Expression | undefined {
  if (condition?.kind !== 'and' && condition?.kind !== 'or') return nullRejected(condition).find(isOptional);
  const columns = condition.operands.map((operand) => rejectingColumn(operand, isOptional));
  return condition.kind === 'and' || columns.every(Boolean) ? columns.find(Boolean) : undefined;
}

/** The tables whose columns an outer join may fill with NULLs. */
function optionalSides(relation: Relation): Relation[] {
  if (relation.kind === 'lateral') return optionalSides(relation.input);
  if (relation.kind !== 'join') return [];
  const { type, left, right } = relation;
  return [
    ...(type === 'right' || type === 'full' ? joinedRelations(left) : optionalSides(left)),
    ...(type === 'left' || type === 'full' ? joinedRelations(right) : optionalSides(right)),
  ];
}
