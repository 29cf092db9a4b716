import type { Expression, Join, Relation } from '../../parser/ast';
import { belongsTo, joinedRelations } from '../reading';
import { syntaxParts } from '../repository/syntax-tree';
import type { CheckRule, RuleSubject } from '../rule';

export const joinForm: CheckRule = {
  name: 'join-form',
  group: 'refused',
  reason:
    'No cluster can join to a LATERAL VIEW. Hive 2.3 also has no anti join, no semi join that compares its sides by anything but `=`, no join in parentheses on the right of another, and no LATERAL VIEW after a join.',
  examples: {
    wrong: [
      'select id from buyers a join (buyers b join orders o on b.name = o.buyer) on a.city = b.city',
      'select n from buyers join orders on name = buyer lateral view explode(array(age)) a as n',
      'select name from buyers left semi join orders on age > items',
      'select name from buyers left anti join orders on name = buyer',
      "select w from buyers lateral view explode(split(city, ' ')) c as w join orders on name = buyer",
    ],
    right: ['select name from buyers b where not exists (select 1 from orders o where o.buyer = b.name)'],
  },
  *check(subject) {
    const { nodes, dialect, cluster } = subject;
    for (const join of nodes('join')) {
      const { type, left, right } = join;
      const { span } = right;
      const inequality = type === 'semi' && dialect === 'hive2' && inequalityIn(join, subject);
      if (inequality)
        yield { span: inequality.span, message: `${cluster} compares the sides of a semi join only by =` };
      if (type === 'anti' && dialect === 'hive2')
        yield { span, message: `${cluster} has no ANTI JOIN`, hint: 'use NOT EXISTS' };
      if (right.kind === 'join' && dialect === 'hive2')
        yield { span, message: `${cluster} refuses a join in parentheses here`, hint: 'write a subquery' };
      if (left.kind === 'lateral' || right.kind === 'lateral')
        yield { span, message: `${cluster} refuses a join to a LATERAL VIEW`, hint: 'put the view in a subquery' };
    }
    for (const { from, items, lateralViews } of dialect === 'hive2' ? nodes('select') : []) {
      const [view] = lateralViews;
      // A query that starts with FROM may have its views after the select list.
      if (view && from?.kind === 'join' && from.span.start > items[0].span.start)
        yield {
          span: view.span,
          message: `${cluster} refuses a LATERAL VIEW after a join`,
          hint: 'put the join in a subquery',
        };
    }
  },
};

/** A term of the join's condition that reads both sides, and is no equality. */
function inequalityIn({ on, left, right }: Join, subject: RuleSubject): Expression | undefined {
  const reads = (term: Expression, side: Relation): boolean =>
    (syntaxParts(term) as Expression[]).some((node) =>
      joinedRelations(side).some((relation) => belongsTo(node, relation, subject)),
    );
  const isEquality = (term: Expression): boolean => term.kind === 'binary' && /^(=|<=>)$/.test(term.operator);
  const termsOf = (node: Expression): Expression[] => (node.kind === 'and' ? node.operands.flatMap(termsOf) : [node]);
  return (on ? termsOf(on) : []).find((term) => !isEquality(term) && reads(term, left) && reads(term, right));
}
