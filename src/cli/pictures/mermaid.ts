import { type Arrow, type Box, type Graph, HIGHLIGHT, INK, linesOf, type Stroke, TONES } from './graph';

const LINKS: Readonly<Record<Stroke, string>> = { plain: '-->', strong: '==>', dashed: '-.->' };

/**
 * A label is read as Mermaid, then as Markdown, then as HTML. So all is written as a character code but what means
 * nothing to any of them: letters, digits, a few marks, and a dot or an underscore inside a word that is no web address.
 * Mermaid obeys `direction TB` anywhere in a line, even between quotes.
 */
const UNSAFE =
  /[^\p{L}\p{N} ,()=._]|(?<![\p{L}\p{N}])[._]|[._](?![\p{L}\p{N}])|(?<=www)\.|(?<=^\d+)\)|(?<=direction) /giu;

export function toMermaid({ direction, boxes, arrows }: Graph): string {
  const tones = Object.entries(TONES).filter(([tone]) => boxes.some((box) => box.tone === tone));
  const body = [
    ...boxes.flatMap(boxLines),
    ...arrows.map(linkOf),
    ...tones.map(([tone, { line, fill }]) => `classDef ${tone} fill:${fill},stroke:${line},color:${INK}`),
  ];
  return [`flowchart ${direction}`, ...body.map((line) => `  ${line}`)].join('\n');
}

/** Mermaid has no ports, so a box whose rows take arrows is a subgraph with a node for each. */
function boxLines({ id, title, subtitle, tone, rows }: Box): string[] {
  const heading = subtitle ? `${title} (${subtitle})` : title;
  const toned = `class ${id} ${tone}`;
  if (rows.every((row) => row.id === undefined)) {
    return [`${id}[${label(heading, ...rows.flatMap(({ name, code }) => [name, code]))}]`, toned];
  }
  const nodes = rows.flatMap((row) => [
    `  ${row.id}[${label(row.name, row.code)}]`,
    ...(row.highlighted ? [`  style ${row.id} fill:${HIGHLIGHT},color:${INK}`] : []),
  ]);
  return [`subgraph ${id}[${label(heading)}]`, ...nodes, 'end', toned];
}

function linkOf({ from, to, label: text, stroke }: Arrow): string {
  return `${from.row ?? from.box} ${LINKS[stroke]}${text ? `|${label(text)}|` : ''} ${to.row ?? to.box}`;
}

function label(...texts: (string | undefined)[]): string {
  const lines = texts.flatMap((text) => linesOf(text ?? ''));
  return `"${lines.map((line) => line.replace(UNSAFE, (unsafe) => `#${unsafe.codePointAt(0)};`)).join('<br>') || ' '}"`;
}
