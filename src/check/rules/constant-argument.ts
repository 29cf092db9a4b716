import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const constantArgument: CheckRule = {
  name: 'constant-argument',
  group: 'refused',
  dialects: ['hive2', 'spark'],
  reason:
    'The places of `round` must be a constant. In Hive 2.3, so must the pattern of `date_format` and the length of `sha2`.',
  examples: {
    wrong: ['select round(total, items + 1) from orders', 'select date_format(current_date, buyer) from orders'],
    right: ['select round(total, 1 + 1) from orders'],
  },
  *check({ nodes, dialect, cluster, hasPlaceholder }) {
    const names = dialect === 'spark' ? /^b?round$/i : /^(b?round|date_format|sha2)$/i;
    for (const { name, args } of nodes('call')) {
      const [, option] = args;
      if (!option || !names.test(name.name.text) || hasPlaceholder(option.span)) continue;
      if (ofKind(syntaxParts(option), 'column').length > 0)
        yield { span: option.span, message: `${cluster} takes only a constant here in ${name.name.text}` };
    }
  },
};
