// The style and the script of the lineage page. The script adds names only as text nodes, and never as markup.

export const PAGE_STYLE = `
:root { color-scheme: light dark; --line: #8884; --dim: light-dark(#59636e, #9ba5b0); --link: light-dark(#0757b8, #7ab8ff); }
body { margin: 0; height: 100vh; display: grid; grid-template-columns: 20rem 16rem 1fr; font: 14px/1.5 system-ui, sans-serif; }
nav, aside, main { overflow: auto; padding: 1rem; overflow-wrap: anywhere; }
nav, aside { border-right: 1px solid var(--line); }
input { width: 100%; box-sizing: border-box; padding: .5rem; margin-bottom: .5rem; font: inherit; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
nav a, aside a { display: block; padding: .1rem .4rem; border-radius: 4px; }
a[aria-current] { background: #58a6ff33; font-weight: 600; }
h1 { font-size: 1.3rem; margin: 0; }
h2 { font-size: 1rem; margin: 1.5rem 0 .4rem; }
aside h2 { margin-top: 0; }
p, th, .place { color: var(--dim); }
table { width: 100%; border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-top: 1px solid var(--line); }
th { white-space: nowrap; font-weight: 400; }
td a, code { display: block; }
mark { padding: 0 .3rem; border-radius: 4px; background: #ffd75e; }
@media (max-width: 60rem) { body { display: block; height: auto; } #matches { max-height: 30vh; overflow: auto; } }
`;

export const PAGE_SCRIPT = `
const PAGE_LENGTH = 200;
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
const everything = [...tables.toSorted((a, b) => a.title.localeCompare(b.title)), ...columns];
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

function stepRow([edge, distance]) {
  const target = edge.to ? link(edge.to) : link(edge.write.to, 'the rows of ' + edge.write.to.title);
  return element('tr', {},
    element('td', {}, String(distance)),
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
    const counts = 'Tables: ' + tables.length + '. Columns: ' + columns.length + '. Choose one to see its path.';
    byId('table').replaceChildren();
    byId('paths').replaceChildren(element('h1', {}, 'Lineage'), element('p', {}, counts));
    return;
  }
  const { table } = node;
  byId('table').replaceChildren(element('h2', {}, link(table)), ...table.columns.map((column) => link(column, column.name)));
  byId('paths').replaceChildren(
    element('h1', {}, node.title),
    element('p', {}, node === table ? table.kind : node.name === '*' ? 'columns whose names are not known' : 'column'),
    section('Comes from', walk(node, true)),
    section('Feeds', walk(node, false)));
  byId('paths').scrollTop = 0;
}

byId('search').addEventListener('input', search);
addEventListener('hashchange', show);
search();
show();
`;
