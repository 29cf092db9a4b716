import { isText } from '../../types';
import { touches } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const bigintAsDouble: CheckRule = {
  name: 'bigint-as-double',
  group: 'trap',
  reason:
    'A BIGINT and a string are compared as DOUBLEs, which hold 15 digits, so different ids can match. Hive refuses it where `hive.strict.checks.type.safety` is on.',
  examples: {
    wrong: ['select city from orders join buyers on id = name', 'select items from orders where buyer = id'],
    right: [
      'select city from orders join buyers on cast(id as string) = name',
      "select items from orders where id = '7'",
    ],
  },
  *check({ observed, isVague, surveyed, nodes }) {
    for (const { types, span } of (!isVague && observed?.comparisons) || []) {
      if (!types.some(({ kind }) => kind === 'bigint') || !types.some(isText)) continue;
      if (surveyed.standIns.some((standIn) => touches(standIn, span))) continue;
      // IN and CASE compare a number with text as text.
      const isComparison = [...nodes('binary'), ...nodes('between')].some((node) => node.span.start === span.start);
      if (!isComparison) continue;
      const message = 'a BIGINT is compared with a string as a DOUBLE, so long numbers that differ can be equal';
      yield { span, message, hint: "cast one side to the other's type" };
    }
  },
};
