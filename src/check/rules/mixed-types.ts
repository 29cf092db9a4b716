import type { Expression } from '../../parser/ast';
import { type DataType, isComplex, isNumeric, isText, typeName } from '../../types';
import type { CheckRule, RuleSubject } from '../rule';

type Clash = (a: DataType, b: DataType) => boolean;

const lacksCommonType: Clash = (a, b) =>
  (a.kind === 'date' && b.kind === 'timestamp') || (isNumeric(a) && isText(b) && b.kind !== 'string');
const isNumberWithText: Clash = (a, b) => isNumeric(a) && isText(b);
const differs: Clash = (a, b) => a.kind !== b.kind;
const differsInside: Clash = (a, b) => isComplex(a) && isComplex(b) && shapeOf(a) !== shapeOf(b);

/** A type without the names of its fields and the sizes of its elements. */
const shapeOf = (type: DataType): string => typeName(type).replace(/\w+:|\(.*?\)/g, '');

/** Values that must have one type. */
interface Mix {
  readonly place: string;
  readonly values: readonly (Expression | undefined)[];
  readonly clash: Clash;
  /** The type that they must also agree with. */
  readonly given?: DataType;
}

export const mixedTypes: CheckRule = {
  name: 'mixed-types',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'Hive 2.3 finds no common type for DATE and TIMESTAMP, for a number and VARCHAR, or for collections in a UNION. `nullif`, `array_contains` and `stack` are stricter still.',
  examples: {
    wrong: [
      'select coalesce(current_date, current_timestamp)',
      'select case when id > 1 then items else cast(buyer as varchar(9)) end from orders',
      'select array(items) as a from orders union all select array(total) as a from orders',
      'select nullif(items, buyer) from orders',
      'select array_contains(array(id), 1) from orders',
      'select stack(2, items, id) from orders',
    ],
    right: ['select coalesce(items, buyer), array_contains(array(id), 1L) from orders'],
  },
  *check(subject) {
    for (const { place, values, clash, given } of mixesIn(subject)) {
      const seen = new Map(given ? [[typeName(given), given]] : []);
      for (const value of values) {
        const type = subject.typeOf(value);
        if (!value || !type || typeName(type).includes('void')) continue;
        const other = [...seen.values()].find((earlier) => clash(earlier, type) || clash(type, earlier));
        if (other) {
          const message = `${subject.cluster} does not mix ${typeName(other)} and ${typeName(type)} in ${place}`;
          yield { span: value.span, message, hint: 'add a CAST' };
          break;
        }
        // Every later value can be converted to a STRING.
        if (type.kind === 'string' && clash === lacksCommonType) break;
        seen.set(typeName(type), type);
      }
    }
  },
};

function* mixesIn({ nodes, typeOf }: RuleSubject): Generator<Mix> {
  for (const { branches, otherwise } of nodes('case')) {
    yield { place: 'CASE', values: [...branches.map(({ result }) => result), otherwise], clash: lacksCommonType };
  }
  for (const { name, args } of nodes('call')) {
    const place = name.name.text.toLowerCase();
    const [first, ...others] = args;
    const collection = place === 'array_contains' ? typeOf(first) : undefined;
    if (/^(coalesce|nvl|array)$/.test(place)) yield { place, values: args, clash: lacksCommonType };
    if (place === 'if') yield { place, values: others, clash: lacksCommonType };
    if (place === 'nullif') yield { place, values: args, clash: isNumberWithText };
    if (collection?.kind === 'array') yield { place, values: others, clash: differs, given: collection.element };
    const width = place === 'stack' && first?.kind === 'number' ? Math.ceil(others.length / Number(first.text)) : 0;
    for (let column = 0; column < Math.min(width, others.length); column++) {
      yield { place, values: others.filter((_, i) => i % width === column), clash: differs };
    }
  }
  for (const { inputs } of nodes('setOperation')) {
    const lists = inputs.flatMap((input) =>
      input.kind === 'select' && input.items.every(({ expression }) => expression.kind !== 'star') && !input.transform
        ? [input.items]
        : [],
    );
    for (const column of lists[0]?.keys() ?? []) {
      yield { place: 'a UNION', values: lists.map((items) => items[column]?.expression), clash: differsInside };
    }
  }
}
