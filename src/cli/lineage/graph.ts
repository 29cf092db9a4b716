import type { Dataset, FlowColumn, Linked } from '../../planner/lineage/flow';
import type { Arrow, Box, BoxRow, End, Graph, Stroke, Tone } from '../pictures/graph';
import { type LineageView, titleOf } from './view';

const TONES_BY_KIND: Readonly<Record<Dataset['kind'], Tone>> = {
  table: 'green',
  directory: 'green',
  temporary: 'grey',
  view: 'violet',
};

export function toneOf({ kind, writes }: Dataset): Tone {
  return writes.length > 0 ? TONES_BY_KIND[kind] : 'blue';
}

interface Contents {
  readonly columns: Set<FlowColumn>;
  readonly predicates: Linked[];
}

/** A box for each table, with a row for each column and predicate, and an arrow to that row from each of its sources. */
export function lineageGraph(view: LineageView): Graph {
  const ids = new Map<object, string>();
  const boxes = new Map<Dataset, Contents>();
  const arrows = new Map<string, Arrow>();

  const idOf = (thing: object): string => {
    const id = ids.get(thing) ?? `n${ids.size}`;
    ids.set(thing, id);
    return id;
  };
  const contentsOf = (dataset: Dataset): Contents => {
    const contents = boxes.get(dataset) ?? { columns: new Set(), predicates: [] };
    boxes.set(dataset, contents);
    return contents;
  };
  const endAt = (column: FlowColumn): End => {
    contentsOf(column.dataset).columns.add(column);
    return { box: idOf(column.dataset), row: idOf(column) };
  };
  const connect = (from: End, to: End, stroke: Stroke): void => {
    arrows.set(JSON.stringify([from, to]), { from, to, stroke });
  };

  for (const { dataset, columns, predicates, inputs } of view.writes) {
    const box = idOf(dataset);
    for (const [column, { links, dependency }] of columns) {
      const to = endAt(column);
      for (const link of links.filter(view.shows))
        connect(endAt(link), to, dependency === 'SIMPLE' ? 'plain' : 'strong');
    }
    for (const predicate of predicates) {
      contentsOf(dataset).predicates.push(predicate);
      for (const link of predicate.links.filter(view.shows))
        connect(endAt(link), { box, row: idOf(predicate) }, 'dashed');
    }
    // A table whose rows are only counted feeds no column.
    const named = new Set(
      [...columns.values(), ...predicates].flatMap(({ links }) => links.map((link) => link.dataset)),
    );
    for (const input of inputs.filter((other) => view.chosen.length === 0 && !named.has(other))) {
      contentsOf(input);
      connect({ box: idOf(input) }, { box }, 'dashed');
    }
  }

  const columnRow = (column: FlowColumn): BoxRow => ({
    id: idOf(column),
    name: column.derivations.some((how) => how.uncertain) ? `${column.name} ?` : column.name,
    code: [...new Set(column.derivations.filter(isComputed).map((how) => how.expression))].join('; '),
    highlighted: view.chosen.includes(column),
  });
  const boxOf = (dataset: Dataset): Box => {
    const { columns, predicates } = contentsOf(dataset);
    return {
      id: idOf(dataset),
      title: titleOf(dataset),
      subtitle: dataset.kind === 'table' ? undefined : dataset.kind,
      tone: toneOf(dataset),
      rows: [
        ...[...dataset.columns.values()].filter((column) => columns.has(column)).map(columnRow),
        ...predicates.map((predicate) => ({ id: idOf(predicate), code: `where ${predicate.expression}` })),
      ],
    };
  };
  return { direction: 'LR', boxes: [...boxes.keys()].map(boxOf), arrows: [...arrows.values()] };
}

/** A copy needs no expression beside it, since its arrow says it all. */
export function isComputed({ dependency, links }: FlowColumn['derivations'][number]): boolean {
  return dependency !== 'SIMPLE' || links.length === 0;
}
