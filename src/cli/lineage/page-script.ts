// The script of the lineage page. It adds names only as text nodes, and never as markup.

export const PAGE_SCRIPT = `
const PAGE_LENGTH = 200;
const MAP = { steps: 2, rows: 7, width: 150, height: 38, across: 180, down: 46, letters: 20 };
const byId = (id) => document.getElementById(id);
const { tables, columns, writes, steps } = JSON.parse(byId('data').textContent);

for (const table of tables) Object.assign(table, { title: table.name, table, columns: [], into: [], outOf: [] });
for (const column of columns) {
  const table = tables[column.table];
  Object.assign(column, { title: table.name + '.' + column.name, table, into: [], outOf: [] });
  table.columns.push(column);
}
for (const write of writes) connect(write, tables);
for (const step of steps) connect(Object.assign(step, { write: writes[step.write] }), columns);
const { compare } = new Intl.Collator('en', { numeric: true });
const sortedTables = tables.toSorted((a, b) => compare(a.title, b.title));
const everything = [...sortedTables, ...sortedTables.flatMap((table) => table.columns)];
const addressOf = (node) => '#' + encodeURIComponent(node.title.toWellFormed());
const byAddress = new Map(everything.toReversed().map((node) => [addressOf(node), node]));

function connect(edge, nodes) {
  edge.from = edge.from.map((id) => nodes[id]);
  edge.to = nodes[edge.to];
  edge.to?.into.push(edge);
  for (const node of edge.from) node.outOf.push(edge);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function link(node, text = node.title) {
  return element('a', { href: addressOf(node), ariaCurrent: addressOf(node) === location.hash ? 'true' : null }, text);
}

/** Draws a long list a page at a time. */
function paged(holder, items, draw) {
  const more = element('button', {});
  let drawn = 0;
  more.onclick = () => {
    holder.append(...items.slice(drawn, (drawn += PAGE_LENGTH)).map(draw));
    more.textContent = 'Show more (' + (items.length - drawn) + ' left)';
    more.hidden = drawn >= items.length;
  };
  more.onclick();
  return element('div', {}, holder, more);
}

/** The edges that lead to a node or from it, nearest first, each with its distance. */
function walk(start, isUpstream) {
  const distances = new Map([[start, 0]]);
  const edges = new Map();
  for (const [node, distance] of distances) {
    for (const edge of isUpstream ? node.into : node.outOf) {
      if (!edges.has(edge)) edges.set(edge, distance + 1);
      for (const next of isUpstream ? edge.from : [edge.to]) if (next && !distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return [...edges];
}

/** The nearest neighbours of a node in layers, from its sources on the left to what it feeds on the right. */
function layersAround(start) {
  const seen = new Set([start]);
  const spread = (nextTo) => {
    const layers = [[start]];
    for (let step = 0; step < MAP.steps; step++) {
      const found = new Set(layers[step].slice(0, MAP.rows).flatMap(nextTo));
      layers.push([...found].filter((node) => node && !seen.has(node) && seen.add(node)));
    }
    return layers.slice(1).filter((layer) => layer.length > 0);
  };
  const before = spread((node) => node.into.flatMap((edge) => edge.from));
  return [...before.reverse(), [start], ...spread((node) => node.outOf.map((edge) => edge.to))];
}

function map(start) {
  const layers = layersAround(start);
  const rowsOf = (layer) => Math.min(layer.length, MAP.rows + 1);
  const rows = Math.max(...layers.map(rowsOf));
  const places = new Map();
  const boxes = layers.flatMap((layer, across) => layer.slice(0, MAP.rows + 1).map((node, down) => {
    const [x, y] = [across * MAP.across + 1, (down + (rows - rowsOf(layer)) / 2) * MAP.down + 1];
    if (down === MAP.rows) return shape('text', { x: x + 8, y: y + 16 }, 'and ' + (layer.length - down) + ' more');
    places.set(node, { x, y });
    return box(node, x, y);
  }));
  const arrows = [...places].flatMap(([node, end]) =>
    [...new Set(node.into.flatMap((edge) => edge.from))].flatMap((source) => {
      const begin = places.get(source);
      if (!begin || begin.x >= end.x) return [];
      const [x1, y1, y2, bend] = [begin.x + MAP.width, begin.y + MAP.height / 2, end.y + MAP.height / 2, end.x - 15];
      return shape('path', { d: ['M', x1, y1, 'C', bend, y1, bend, y2, end.x, y2, 'm -5 -3 l 5 3 l -5 3'].join(' ') });
    }));
  const [width, height] = [(layers.length - 1) * MAP.across + MAP.width + 2, rows * MAP.down];
  return shape('svg', { width, height, viewBox: [0, 0, width, height].join(' ') }, ...arrows, ...boxes);
}

function box(node, x, y) {
  const cut = (text) => (text.length > MAP.letters ? '…' + text.slice(1 - MAP.letters) : text);
  const made = shape('a', { href: addressOf(node) },
    shape('title', {}, node.title),
    shape('rect', { x, y, width: MAP.width, height: MAP.height, rx: 6 }),
    shape('text', { x: x + 8, y: y + 15 }, cut(node === node.table ? node.kind : node.table.title)),
    shape('text', { x: x + 8, y: y + 31, class: 'name' }, cut(node.name)));
  if (addressOf(node) === location.hash) made.setAttribute('aria-current', 'true');
  return made;
}

const counted = (count, noun) => count.toLocaleString('en') + ' ' + noun + (count === 1 ? '' : 's');

function summary(node, feeds) {
  const kind = node === node.table ? node.kind : node.name === '*' ? 'columns whose names are not known' : 'column';
  const reached = new Set(feeds.map(([edge]) => (edge.to ?? edge.write.to).table));
  return kind + ' · feeds ' + counted(reached.size, 'table');
}

function overview() {
  const busiest = sortedTables.filter((table) => table.outOf.length > 0).sort((a, b) => b.outOf.length - a.outOf.length);
  return [
    element('h1', {}, 'Lineage'),
    element('p', {}, counted(tables.length, 'table') + ' and ' + counted(columns.length, 'column') + '. Choose one to see its path.'),
    element('h2', {}, 'Read most often'),
    ...busiest.slice(0, 15).map((table) => element('p', {}, link(table), ' by ' + counted(table.outOf.length, 'statement'))),
  ];
}

function stepRow([edge, distance]) {
  const target = edge.to ? link(edge.to) : link(edge.write.to, 'the rows of ' + edge.write.to.title);
  return element('tr', {},
    element('td', { className: 'step' }, String(distance)),
    element('td', {}, ...edge.from.map((node) => link(node))),
    element('td', {}, target, edge.sql && element('code', {}, edge.sql), edge.uncertain && element('mark', {}, 'uncertain')),
    element('td', { className: 'place' }, (edge.write ?? edge).place));
}

function section(heading, edges) {
  const head = element('tr', {}, ...['Step', 'From', 'To', 'File and line'].map((text) => element('th', {}, text)));
  const body = edges.length > 0 ? paged(element('table', {}, head), edges, stepRow) : element('p', {}, 'Nothing in these scripts.');
  return element('section', {}, element('h2', {}, heading), body);
}

function search() {
  const words = byId('search').value.toLowerCase().split(' ').filter(Boolean);
  const matches = everything.filter((node) =>
    words.length > 0 ? words.every((word) => node.title.toLowerCase().includes(word)) : node.table === node);
  const list = paged(element('div', {}), matches, (node) => link(node));
  byId('matches').replaceChildren(matches.length > 0 ? list : element('p', {}, 'No table or column has that name.'));
}

function show() {
  const node = byAddress.get(location.hash);
  for (const match of byId('matches').querySelectorAll('a')) match.ariaCurrent = match.hash === location.hash ? 'true' : null;
  if (!node) {
    byId('table').replaceChildren();
    byId('paths').replaceChildren(...overview());
    return;
  }
  const { table } = node;
  const feeds = walk(node, false);
  byId('table').replaceChildren(element('h2', {}, link(table)), ...table.columns.map((column) => link(column, column.name)));
  byId('paths').replaceChildren(
    element('h1', {}, node.title),
    element('p', {}, summary(node, feeds)),
    map(node),
    section('Comes from', walk(node, true)),
    section('Feeds', feeds));
  byId('paths').scrollTop = 0;
}

byId('search').addEventListener('input', search);
byId('search').addEventListener('keydown', ({ key }) => key === 'Enter' && byId('matches').querySelector('a')?.click());
addEventListener('hashchange', show);
search();
show();
`;
