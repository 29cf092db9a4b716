import { type Field, typeName } from '../types';
import type { Value } from '../types/values';
import { type Difference, differs } from '.';
import type { Side, Surplus } from './pairing';
import { valueJson } from './spelling';

/** Members are JSON already: `JSON.stringify` could not keep all the digits of a BIGINT or a DECIMAL. */
const objectOf = (members: readonly (readonly [name: string, json: string])[]): string =>
  `{${members.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;

const described = ({ name, type }: Field): object => ({ name, type: typeName(type) });

export function differenceJson(difference: Difference): string {
  const { labels, columns, schema, totals, only, changed, repeatedKeys, changedIn, valuesOnly, examples } = difference;
  const summary = {
    same: !differs(difference),
    ...labels,
    key: columns.filter(({ isKey }) => isKey).map(({ name }) => name),
    schema: {
      added: schema.added.map(described),
      removed: schema.removed.map(described),
      retyped: schema.retyped.map(({ name, a, b }) => ({ name, a: typeName(a), b: typeName(b) })),
      reordered: schema.reordered ?? null,
    },
    rows: { ...totals, same: totals.a - only.a - changed, changed, removed: only.a, added: only.b },
    repeatedKeys,
    columns: columns.map(({ name }, i) =>
      changedIn
        ? { name, changed: changedIn[i] }
        : { name, removed: valuesOnly?.[i]?.a ?? null, added: valuesOnly?.[i]?.b ?? null },
    ),
  };
  const rowJson = (side: Side, values: readonly Value[]): string =>
    objectOf(columns.map((column, i) => [column.name, valueJson(column, side, values[i])]));
  const surplusJson = ({ side, values, count }: Surplus): string => `{"row":${rowJson(side, values)},"count":${count}}`;
  const changes = examples.changed.map(({ a, b, columns: differing }) =>
    objectOf([
      ['a', rowJson('a', a)],
      ['b', rowJson('b', b)],
      ['columns', JSON.stringify(differing.map((index) => columns[index].name))],
    ]),
  );
  const examplesJson = objectOf([
    ['changed', `[${changes}]`],
    ['removed', `[${examples.a.map(surplusJson)}]`],
    ['added', `[${examples.b.map(surplusJson)}]`],
  ]);
  const members = Object.entries(summary).map(([name, value]) => [name, JSON.stringify(value)] as const);
  return objectOf([...members, ['examples', examplesJson]]);
}
