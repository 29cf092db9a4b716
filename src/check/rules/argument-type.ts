import type { Expr } from '../../expr/expr';
import { argsOf } from '../../expr/walk';
import { exprsOf } from '../../planner/tree';
import { type DataType, isNumeric, typeName } from '../../types';
import { planNodes, referencedName } from '../reading';
import type { CheckRule } from '../rule';

const isBigint = ({ kind }: DataType): boolean => kind === 'bigint';

/** For each function, the argument that Hive does not convert, and from which types. */
const UNCONVERTED: readonly (readonly [names: RegExp, index: number, isRefused: (type: DataType) => boolean])[] = [
  [/^(substr|substring|repeat|lpad|rpad|date_add|date_sub)$/, 1, isBigint],
  [/^(substr|substring)$/, 2, isBigint],
  [/^space$/, 0, isBigint],
  [/^(length|trim|ltrim|rtrim|sha2)$/, 0, isNumeric],
];

const withDescendants = (expr: Expr): Expr[] => [expr, ...argsOf(expr).flatMap(withDescendants)];

export const argumentType: CheckRule = {
  name: 'argument-type',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'hivelet converts some arguments that Hive 2.3 does not: a BIGINT as a position or a count, and a number as text. It also takes a column as the pattern of `date_format` or the places of `round`.',
  examples: {
    wrong: [
      'select substr(buyer, id) from orders',
      'select length(items) from orders',
      'select round(total, items) from orders',
    ],
    right: ['select substr(buyer, cast(id as int)), length(cast(items as string)) from orders'],
  },
  *check(subject) {
    for (const { name, args } of subject.nodes('call')) {
      if (/^(round|date_format|sha2)$/i.test(name.name.text) && args[1] && referencedName(args[1]))
        yield { span: args[1].span, message: `${subject.cluster} takes only a constant here in ${name.name.text}` };
    }
    for (const [names, index, isRefused] of subject.isVague ? [] : UNCONVERTED) {
      const written = subject.nodes('call').filter(({ name }) => names.test(name.name.text.toLowerCase()));
      if (written.length === 0) continue;
      for (const bound of planNodes(subject).flatMap(exprsOf).flatMap(withDescendants)) {
        const arg = bound.kind === 'call' && names.test(bound.name) ? bound.args[index] : undefined;
        const given = arg?.kind === 'cast' && arg.implicit ? arg.args[0] : arg;
        if (!given || !isRefused(given.type)) continue;
        // A plan has no spans, so a call is known by its column, or by being the only one.
        const spells = (text: string): boolean => given.kind === 'column' && text.split('.').at(-1) === given.name;
        const call = written.find(
          ({ args }) => args[index] && (written.length === 1 || spells(subject.textOf(args[index].span))),
        );
        if (!call) continue;
        const message = `${subject.cluster} does not take ${typeName(given.type)} here in ${call.name.name.text}`;
        yield { span: call.args[index].span, message, hint: 'add a CAST' };
      }
    }
  },
};
