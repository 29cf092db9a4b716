import type { Dialect } from '../../parser/dialects';
import { type DataType, isText, typeName } from '../../types';
import type { CheckRule } from '../rule';

type Refusal = readonly [names: RegExp, index: number, isRefused: (type: DataType) => boolean];

const isBigint = ({ kind }: DataType): boolean => kind === 'bigint';
const isNull = ({ kind }: DataType): boolean => kind === 'void';
const isNotText = (type: DataType): boolean => !isText(type) && type.kind !== 'binary';
const isTypedAndNotText = (type: DataType): boolean => isNotText(type) && !isNull(type);

/** The arguments that the cluster does not convert, and from which types. */
const REFUSALS: Readonly<Partial<Record<Dialect, readonly Refusal[]>>> = {
  hive2: [
    [/^space$/, 0, isBigint],
    [/^(substr|substring|repeat|lpad|rpad|date_add|date_sub)$/, 1, isBigint],
    [/^(substr|substring|regexp_extract|substring_index)$/, 2, isBigint],
    [/^((char_|character_|octet_)?length|[lr]?trim)$/, 0, isNotText],
    [/^(sha2|str_to_map)$/, 0, isTypedAndNotText],
    [/^(abs|sum|avg|variance|date_add|date_sub|datediff)$/, 0, isNull],
  ],
  spark: [
    [/^(md5|sha|sha1|sha2|crc32|str_to_map)$/, 0, isTypedAndNotText],
    [/^(format_number|date_add|date_sub)$/, 1, isBigint],
  ],
};

export const argumentType: CheckRule = {
  name: 'argument-type',
  group: 'refused',
  dialects: ['hive2', 'spark'],
  reason:
    'hivelet converts some arguments that the cluster does not: a BIGINT as a position or a count, a number or a date as text, and a bare NULL.',
  examples: {
    wrong: [
      'select substr(buyer, id) from orders',
      'select length(items) from orders',
      "select split(buyer, ' ')[id] from orders",
      'select sum(null) from orders',
    ],
    right: ['select substr(buyer, cast(id as int)), length(cast(items as string)) from orders'],
  },
  *check({ nodes, typeOf, dialect, cluster }) {
    const hint = 'add a CAST';
    for (const { name, args } of nodes('call')) {
      const word = name.name.text.toLowerCase();
      for (const [names, index, isRefused] of REFUSALS[dialect] ?? []) {
        const type = names.test(word) && typeOf(args[index]);
        if (type && isRefused(type))
          yield { span: args[index].span, message: `${cluster} does not take ${typeName(type)} here in ${word}`, hint };
      }
    }
    for (const { object, index } of dialect === 'hive2' ? nodes('subscript') : []) {
      if (typeOf(object)?.kind === 'array' && typeOf(index)?.kind === 'bigint')
        yield { span: index.span, message: `${cluster} does not take bigint as an array's index`, hint };
    }
  },
};
