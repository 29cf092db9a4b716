import { DOMParser } from '@xmldom/xmldom';
import { expect, test } from 'vitest';
import { draw } from '../../src/cli/pictures/draw';
import { printable } from '../../src/errors/wording';
import { workspace } from '../cli/harness';

const NAMES = [
  '<script>alert(1)</script>',
  'a"b\'c',
  '"]; x --> y["',
  'a]]>b{c}|d',
  'back\\slash \\N \\\\ \\',
  'two\nlines\u0000',
  '&amp; &#60; #60; &',
  '`**bold** _it_ $$x$$`',
  '%% end',
  'direction TB',
  'größe 名前 😀',
];

function graphOf(text) {
  const box = (id, row) => ({
    id,
    title: text,
    subtitle: text,
    tone: 'blue',
    rows: [{ id: row, name: text, code: text }],
  });
  const arrow = { from: { box: 'a', row: 'r' }, to: { box: 'b' }, label: text, stroke: 'plain' };
  return { direction: 'LR', boxes: [box('a', 'r'), box('b')], arrows: [arrow] };
}

function parsedSvg(svg) {
  const elements = Array.from(new DOMParser().parseFromString(svg, 'image/svg+xml').getElementsByTagName('*'));
  const texts = elements.filter(({ tagName }) => tagName === 'text');
  return {
    tags: elements.map(({ tagName }) => tagName),
    texts: texts.map(({ textContent }) => textContent.replaceAll('\u00a0', ' ').trim()),
  };
}

test.each(NAMES)('%j stays text in SVG', async (name) => {
  const [drawn, plain] = [parsedSvg(await draw(graphOf(name), 'svg')), parsedSvg(await draw(graphOf('x'), 'svg'))];
  expect(drawn.tags).toEqual(plain.tags);
  expect(drawn.texts).toEqual(Array(9).fill(printable(name)));
});

test.each(NAMES)('%j stays text in Mermaid', async (name) => {
  const [drawn, plain] = [await draw(graphOf(name), 'mermaid'), await draw(graphOf('x'), 'mermaid')];
  const label = /"(?:[\p{L}\p{N} (),.=_]|#\d+;|<br>)*"/gu;
  expect(drawn.replace(label, '')).toBe(plain.replace(label, ''));
  expect(drawn).not.toContain('direction TB');
  const decoded = drawn.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
  expect(decoded).toContain(`r["${printable(name)}<br>${printable(name)}"]`);
});

test('empty and endless texts can be drawn', async () => {
  expect(parsedSvg(await draw(graphOf(' '), 'svg')).texts.join('')).toBe('');
  const { texts } = parsedSvg(await draw(graphOf('word '.repeat(1000)), 'svg'));
  expect(texts.join(' ').length).toBeLessThan(2500);
});

test("a file's headers reach both kinds of picture as text", () => {
  const folder = workspace({ 'in.csv': '<script>,"a""]"\n1,2\n' });
  const sql = "insert overwrite directory 'out' select * from 'in.csv'";
  expect(parsedSvg(folder.run('lineage', sql, '--format', 'svg').stdout).texts).toEqual(
    expect.arrayContaining(['<script>', 'a"]']),
  );
  expect(parsedSvg(folder.run('explain', sql, '--format', 'svg').stdout).texts).toContain('columns <script>, a"]');
});

test('explain draws all plans in one graph, with the rows of an analysis on the arrows', () => {
  const folder = workspace({ 'in.csv': 'a\n1\n2\n' });
  const sql = "select * from 'in.csv' where a > 1; select 1";
  const { stdout } = folder.run('explain', sql, '--analyze', '--format', 'mermaid');
  expect(stdout.match(/^flowchart/gm)).toHaveLength(1);
  expect(stdout).toContain('plan1_TS_0 -->|"2 rows"| plan1_FIL_1');
  expect(folder.run('explain', sql, '--format', 'dot').stdout).toMatch(
    /^digraph .*plan1_TS_0 -> plan1_FIL_1.*plan2_FS/s,
  );
});

test('a graph that is too large for SVG is refused', async () => {
  const graph = graphOf('x');
  await expect(draw({ ...graph, arrows: Array(3001).fill(graph.arrows[0]) }, 'svg')).rejects.toThrow(
    '3,001 arrows is too large',
  );
});
