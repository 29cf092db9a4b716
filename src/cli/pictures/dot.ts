import {
  type Arrow,
  type Box,
  type BoxRow,
  type End,
  type Graph,
  HIGHLIGHT,
  INK,
  linesOf,
  type Stroke,
  TONES,
} from './graph';

const FAINT_INK = '#3e4c59';
// Graphviz in WebAssembly has no fonts, and knows the widths of only a few, by these exact names.
const SANS = 'Arial';
const MONO = 'Courier';
const NEW_LINE = '<br/>';

const STROKES: Readonly<Record<Stroke, string>> = {
  plain: `color="${TONES.grey.line}"`,
  strong: `color="${TONES.blue.line}" penwidth=1.6`,
  dashed: `color="${TONES.amber.line}" penwidth=0.7 style=dashed arrowhead=empty`,
};

export function toDot({ direction, boxes, arrows }: Graph): string {
  const sideways = direction === 'LR';
  return [
    'digraph hivelet {',
    `  graph [rankdir=${direction} bgcolor=white pad=0.25 nodesep=0.35 ranksep=${sideways ? 1.4 : 0.3}]`,
    `  node [shape=plain fontname="${SANS}" fontsize=12 fontcolor="${INK}"]`,
    `  edge [arrowsize=0.7 fontname="${SANS}" fontsize=10 fontcolor="${FAINT_INK}"]`,
    ...boxes.map((box) => `  ${box.id} [label=<${tableOf(box)}>]`),
    ...arrows.map((arrow) => `  ${edgeOf(arrow, sideways)}`),
    '}',
  ].join('\n');
}

/** Gives each font of a drawn SVG its stand-ins, which have the same widths. */
export function withFontStacks(svg: string): string {
  return svg
    .replaceAll(`font-family="${SANS}"`, 'font-family="Arial,Liberation Sans,Helvetica,sans-serif"')
    .replaceAll(`font-family="${MONO},monospace"`, 'font-family="Menlo,DejaVu Sans Mono,Courier New,monospace"');
}

function edgeOf({ from, to, label, stroke }: Arrow, sideways: boolean): string {
  const end = ({ box, row = 'title' }: End, side: string): string => (sideways ? `${box}:${row}:${side}` : box);
  return `${end(from, 'e')} -> ${end(to, 'w')} [${STROKES[stroke]}${label ? ` label=<  ${markup(label)}>` : ''}]`;
}

function tableOf({ title, subtitle, tone, rows }: Box): string {
  const { line, fill } = TONES[tone];
  const heading = cell('title', fill, [styled('<b>', title, '</b>'), small(SANS, subtitle)]);
  const frame = `border="1" color="${line}" cellborder="0" cellspacing="0" cellpadding="5"`;
  return `<table ${frame}>${heading}${rows.map(rowOf).join('')}</table>`;
}

function rowOf({ id, name, code, highlighted }: BoxRow): string {
  return cell(id, highlighted ? HIGHLIGHT : undefined, [styled('', name, ''), small(MONO, code)]);
}

function cell(port: string | undefined, fill: string | undefined, parts: readonly string[]): string {
  const attributes = `width="110" align="left" balign="left"${port ? ` port="${port}"` : ''}${fill ? ` bgcolor="${fill}"` : ''}`;
  return `<tr><td ${attributes}>${parts.filter(Boolean).join(NEW_LINE)}${NEW_LINE}</td></tr>`;
}

function small(face: string, text?: string): string {
  return styled(`<font face="${face}" point-size="10" color="${FAINT_INK}">`, text, '</font>');
}

/** Graphviz refuses a tag with nothing in it. */
function styled(open: string, text: string | undefined, close: string): string {
  const content = markup(text ?? '');
  return content && `${open}${content}${close}`;
}

/** Even in an HTML label, Graphviz reads `\N` as the node's name and `\\` as one backslash. */
function markup(text: string): string {
  const escaped = (line: string): string =>
    line.replace(/[&<>"[\]]/g, (character) => `&#${character.charCodeAt(0)};`).replaceAll('\\', '\\\\');
  return linesOf(text).map(escaped).join(NEW_LINE);
}
