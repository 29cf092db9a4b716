import type { Expression } from '../../parser/ast';
import { isText } from '../../types';
import type { CheckRule } from '../rule';

const DIGITS_OF_DOUBLE = 15;

export const bigintAsDouble: CheckRule = {
  name: 'bigint-as-double',
  group: 'trap',
  reason:
    'A BIGINT and a string are compared as DOUBLEs, which hold 15 digits, so different ids can match. Hive refuses it where `hive.strict.checks.type.safety` is on.',
  examples: {
    wrong: [
      'select city from orders join buyers on id = name',
      'select items from orders where buyer = id',
      "select items from orders where id = '9007199254740993'",
    ],
    right: [
      'select city from orders join buyers on cast(id as string) = name',
      "select items from orders where id = '7'",
    ],
  },
  *check({ nodes, typeOf }) {
    // IN and CASE are left out, since they compare a number with text as text.
    const comparisons = [
      ...nodes('binary').flatMap(({ operator, left, right, span }) =>
        /[<=>]/.test(operator) ? [{ operands: [left, right], span }] : [],
      ),
      ...nodes('between').map(({ operand, low, high, span }) => ({ operands: [operand, low, high], span })),
    ];
    for (const { operands, span } of comparisons) {
      // A short constant is exact as a DOUBLE, and so is every number that it can equal.
      const types = operands.flatMap((operand) => (isShortConstant(operand) ? [] : (typeOf(operand) ?? [])));
      if (!types.some(({ kind }) => kind === 'bigint') || !types.some(isText)) continue;
      const message = 'a BIGINT is compared with a string as a DOUBLE, so long numbers that differ can be equal';
      yield { span, message, hint: "cast one side to the other's type" };
    }
  },
};

function isShortConstant(node: Expression): boolean {
  const text = node.kind === 'string' ? node.value : node.kind === 'number' ? node.text : undefined;
  return text !== undefined && text.length <= DIGITS_OF_DOUBLE;
}
