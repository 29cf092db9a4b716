import type { CheckRule } from '../rule';

export const joinForm: CheckRule = {
  name: 'join-form',
  group: 'refused',
  reason:
    'No cluster can join to a LATERAL VIEW. Hive 2.3 also has no anti join, no join in parentheses on the right of another, and no LATERAL VIEW after a join.',
  examples: {
    wrong: [
      'select id from buyers a join (buyers b join orders o on b.name = o.buyer) on a.city = b.city',
      'select n from buyers join orders on name = buyer lateral view explode(array(age)) a as n',
      'select name from buyers left anti join orders on name = buyer',
      "select w from buyers lateral view explode(split(city, ' ')) c as w join orders on name = buyer",
    ],
    right: ['select name from buyers b where not exists (select 1 from orders o where o.buyer = b.name)'],
  },
  *check({ nodes, dialect, cluster }) {
    for (const { type, left, right } of nodes('join')) {
      const { span } = right;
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
