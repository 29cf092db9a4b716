// One page that needs no server. The graph is in it as JSON, and its script draws only the table that is being looked at,
// so a large graph opens as quickly as a small one.
import { createHash } from 'node:crypto';
import type { Dataset, FlowColumn, Linked } from '../../planner/lineage/flow';
import { isComputed } from './graph';
import { PAGE_SCRIPT } from './page-script';
import { PAGE_STYLE } from './page-style';
import { placeOf } from './tree';
import { type LineageView, titleOf } from './view';

/** Tables and columns refer to each other by their positions in these lists. */
interface PageData {
  readonly tables: { name: string; kind: string }[];
  readonly columns: { name: string; table: number }[];
  readonly writes: { place: string; from: number[]; to: number }[];
  /** A step makes a column. One with no `to` chooses the rows of its write, and one with no write is a guess. */
  readonly steps: { write?: number; from: number[]; to?: number; sql: string; uncertain?: boolean }[];
}

export function lineagePage(view: LineageView): string {
  // With no `<` in it, no name can end the element that holds the data.
  const data = JSON.stringify(pageData(view)).replaceAll('<', '\\u003c');
  const allow = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(PAGE_SCRIPT)}; style-src ${allow(PAGE_STYLE)}">
<title>Lineage</title>
<style>${PAGE_STYLE}</style>
<nav>
<input id="search" type="search" placeholder="Search tables and columns" aria-label="Search tables and columns" autofocus>
<div id="matches"></div>
</nav>
<aside id="table"></aside>
<main id="paths"></main>
<script id="data" type="application/json">${data}</script>
<script>${PAGE_SCRIPT}</script>
</html>`;
}

function pageData(view: LineageView): PageData {
  const data: PageData = { tables: [], columns: [], writes: [], steps: [] };
  const tableIds = new Map<Dataset, number>();
  const columnIds = new Map<FlowColumn, number>();
  const tableId = (dataset: Dataset): number => {
    const id = tableIds.get(dataset) ?? data.tables.push({ name: titleOf(dataset), kind: dataset.kind }) - 1;
    tableIds.set(dataset, id);
    return id;
  };
  const columnId = (column: FlowColumn): number => {
    const id = columnIds.get(column) ?? data.columns.push({ name: column.name, table: tableId(column.dataset) }) - 1;
    columnIds.set(column, id);
    return id;
  };
  for (const traced of view.writes) {
    const write =
      data.writes.push({ place: placeOf(traced), from: traced.inputs.map(tableId), to: tableId(traced.dataset) }) - 1;
    const addStep = ({ links, expression, uncertain }: Linked, to?: number): void => {
      data.steps.push({ write, from: links.filter(view.shows).map(columnId), to, sql: expression, uncertain });
    };
    for (const [column, how] of traced.columns)
      addStep(isComputed(how) ? how : { ...how, expression: '' }, columnId(column));
    for (const predicate of traced.predicates) addStep(predicate);
  }
  for (const [column, to] of columnIds) {
    const from = [...column.maybeSameAs].filter(view.shows).map(columnId);
    if (from.length > 0) data.steps.push({ from, to, sql: "the table's definition is missing", uncertain: true });
  }
  return data;
}
