import { HiveletError } from '../../core/errors';
import { counted } from '../../core/wording';
import { toDot, withFontStacks } from './dot';
import type { PictureFormat } from './formats';
import type { Graph } from './graph';
import { toMermaid } from './mermaid';

/** Beyond this, Graphviz takes minutes and cannot be interrupted, to make a picture that nobody can read. */
const MAX_SVG_ARROWS = 3000;

export async function draw(graph: Graph, format: PictureFormat): Promise<string> {
  if (format === 'mermaid') return toMermaid(graph);
  if (format === 'dot') return toDot(graph);
  if (graph.arrows.length > MAX_SVG_ARROWS) {
    const message = `an SVG can have at most ${counted(MAX_SVG_ARROWS, 'arrow')}, and this needs ${graph.arrows.length}`;
    throw new HiveletError('limit', message, { hint: 'draw less, or give --format dot to Graphviz' });
  }
  const { instance } = await import('@viz-js/viz');
  return withFontStacks((await instance()).renderString(toDot(graph), { format: 'svg' })).trimEnd();
}
