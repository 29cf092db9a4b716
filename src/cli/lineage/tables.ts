// Lineage between whole tables.
import { printable } from '../../errors/wording';
import type { Dataset, TracedWrite } from '../../planner/lineage/flow';
import type { FlowDirection } from '../../planner/lineage/reach';
import type { Palette } from '../palette';
import type { Graph } from '../pictures/graph';
import { toneOf } from './graph';
import { type Branch, MAX_TREE_DEPTH, placeOf, treeLines } from './tree';
import { type LineageView, titleOf } from './view';

/** Each written table over those that it is made from; or, for a chosen table, a tree of all that it leads to. */
export function tableTree({ writes, chosenTables, direction: asked }: LineageView, palette: Palette): string[] {
  const direction = (chosenTables && asked) ?? 'upstream';
  const shown = new Set(writes.map((write) => write.statement));
  const followed = new Set<Dataset>();
  const branch = (dataset: Dataset, text: string, depth: number): Branch => {
    const next = [...neighbours(dataset, direction)].filter(([, steps]) =>
      steps.some((step) => shown.has(step.statement)),
    );
    const queries = direction === 'downstream' ? dataset.queries : [];
    if (next.length + queries.length === 0 || (depth > 0 && !chosenTables)) return { text, children: [] };
    const cut = followed.has(dataset)
      ? '(see above)'
      : depth === MAX_TREE_DEPTH && `(go on from here with --${direction})`;
    if (cut) return { text: `${text}  ${palette.dim(cut)}`, children: [] };
    followed.add(dataset);
    const children = next.map(([other, steps]) => {
      const places = palette.dim(printable([...new Set(steps.map(placeOf))].join(', ')));
      return branch(other, `${printable(titleOf(other))}  ${places}`, depth + 1);
    });
    const places = palette.dim(printable(queries.map((statement) => placeOf({ statement })).join(', ')));
    if (queries.length > 0)
      children.push({ text: `${queries.length > 1 ? 'queries' : 'a query'}  ${places}`, children: [] });
    return { text, children };
  };
  const roots = chosenTables ?? [...new Set(writes.map((write) => write.dataset))];
  return treeLines(
    roots.map((root) => branch(root, palette.bold(printable(titleOf(root))), 0)),
    palette,
  );
}

/** The tables that are one write away, each with the writes that lead there. */
function neighbours(dataset: Dataset, direction: FlowDirection): Map<Dataset, TracedWrite[]> {
  const found = new Map<Dataset, TracedWrite[]>();
  for (const write of direction === 'upstream' ? dataset.writes : dataset.readers) {
    for (const other of direction === 'upstream' ? write.inputs : [write.dataset]) {
      found.set(other, [...(found.get(other) ?? []), write]);
    }
  }
  return found;
}

export function tableGraph({ writes }: LineageView): Graph {
  const datasets = new Set(writes.flatMap((write) => [...write.inputs, write.dataset]));
  const ids = new Map([...datasets].map((dataset, i) => [dataset, `n${i}`]));
  const pairs = new Set(
    writes.flatMap(({ inputs, dataset }) => inputs.map((input) => `${ids.get(input)} ${ids.get(dataset)}`)),
  );
  return {
    direction: 'LR',
    boxes: [...ids].map(([dataset, id]) => ({
      id,
      title: titleOf(dataset),
      subtitle: dataset.kind === 'table' ? undefined : dataset.kind,
      tone: toneOf(dataset),
      rows: [],
    })),
    arrows: [...pairs].map((pair) => {
      const [from, to] = pair.split(' ');
      return { from: { box: from }, to: { box: to }, stroke: 'plain' };
    }),
  };
}
