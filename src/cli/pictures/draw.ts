// Plans and lineage are both drawn by way of one plain graph of nodes and edges (`./graph`). That is written as Mermaid
// or as DOT, and Graphviz lays the DOT out where an image is wanted.
import { HiveletError } from '../../errors';
import { counted } from '../../errors/wording';
import { toDot, withFontStacks } from './dot';
import type { PictureFormat } from './formats';
import type { Graph } from './graph';
import { toMermaid } from './mermaid';

/** Beyond this, Graphviz takes minutes and cannot be interrupted, to make a picture that nobody can read. */
const MAX_SVG_ARROWS = 3000;

export async function draw(graph: Graph, format: PictureFormat): Promise<string> {
  if (format === 'svg') return toSvg(graph);
  return format === 'dot' ? toDot(graph) : toMermaid(graph);
}

async function toSvg(graph: Graph): Promise<string> {
  const tooLarge = (): HiveletError =>
    new HiveletError('limit', `a graph of ${counted(graph.arrows.length, 'arrow')} is too large to lay out as SVG`, {
      hint: 'draw less of it, or give --format dot to Graphviz',
    });
  if (graph.arrows.length > MAX_SVG_ARROWS) throw tooLarge();
  const graphviz = await (await import('@viz-js/viz')).instance();
  try {
    return withFontStacks(graphviz.renderString(toDot(graph), { format: 'svg' })).trimEnd();
  } catch (error) {
    // Its layout recurses, and many arrows that each pass many boxes overflow the stack.
    throw error instanceof RangeError ? tooLarge() : error;
  }
}
