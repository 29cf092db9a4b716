// What a footer says of a column's values, for the planner's estimates.
import { Arena } from '../../../memory';
import { threadMemory } from '../../../memory/addresses';
import { type ColumnStatistics, extrapolatedDistinct, magnitudeOf } from '../../../types/statistics';
import { type Chunk, chunkOf, type Footer } from '../metadata/footer';
import type { LeafNode } from '../metadata/schema';
import type { Clock } from './clock';
import { widthOf } from './encodings';
import { leafOf } from './leaves';
import { boundsOf, valueOfBound } from './skipping';

/** About how long the header of a dictionary page is. */
const PAGE_HEADER_BYTES = 16;
/** Writers give up on a dictionary at a megabyte, so one that is this long when compressed may have been cut off. */
const FULL_DICTIONARY_BYTES = 2 ** 18;
/** Each text in a dictionary follows its length. */
const LENGTH_BYTES = 4;

const scratch = new Arena(threadMemory);

/** Only the first, middle and last row groups are decoded. They hold the extremes of a sorted column, and of most others. */
export function columnStatistics(footer: Footer, node: LeafNode, clock: Clock): ColumnStatistics {
  const { rowGroups, rowCount } = footer;
  const leaf = leafOf(node.element, clock);
  const places = new Set([0, rowGroups.length >> 1, rowGroups.length - 1]);
  const chunks = [...places].map((place) => {
    const chunk = chunkOf(rowGroups[place], node);
    const statistics = chunk.statistics?.() ?? {};
    const bounds = boundsOf(node, statistics);
    const [min = Number.NaN, max = Number.NaN] = bounds.map((bound) =>
      magnitudeOf(valueOfBound({ node, leaf }, bound, scratch.reset()), leaf.type),
    );
    const distinct = statistics.distinctCount ?? dictionarySize(chunk, node, bounds) ?? Number.NaN;
    return { rows: chunk.valueCount, nulls: statistics.nullCount ?? Number.NaN, distinct, min, max };
  });
  const total = (figure: 'rows' | 'nulls'): number => chunks.reduce((sum, { [figure]: n }) => sum + n, 0);
  const richest = chunks.reduce((best, chunk) => (chunk.distinct <= best.distinct ? best : chunk));
  const [min, max] = [Math.min(...chunks.map((chunk) => chunk.min)), Math.max(...chunks.map((chunk) => chunk.max))];
  // Where the rows are more or less sorted, one row group has only the values of its own part of the range.
  const stretch = Math.min(rowGroups.length, (max - min) / (richest.max - richest.min)) || 1;
  const distinct = Math.max(richest.distinct * stretch, extrapolatedDistinct(richest.distinct, richest.rows, rowCount));
  const known = (figure: number): number | undefined => (Number.isFinite(figure) ? figure : undefined);
  const nulls = (total('nulls') * rowCount) / total('rows');
  return { min: known(min), max: known(max), nulls: known(nulls), distinct: known(distinct) };
}

/** Few writers count a chunk's values, but the length of its dictionary page gives a rough count. */
function dictionarySize(
  chunk: Chunk,
  { element }: LeafNode,
  bounds: readonly (Buffer | undefined)[],
): number | undefined {
  const [min, max] = bounds;
  const bytes = chunk.dictionaryPageOffset ? chunk.dataPageOffset - chunk.dictionaryPageOffset : 0;
  const valueBytes = widthOf(element) ?? (min && max && LENGTH_BYTES + (min.length + max.length) / 2);
  if (!valueBytes || bytes <= 0 || bytes > FULL_DICTIONARY_BYTES) return undefined;
  // The page's uncompressed size is not in the footer. A dictionary that is not tiny shrinks to about half.
  const expansion = chunk.compression === 'UNCOMPRESSED' || bytes < 8 * PAGE_HEADER_BYTES ? 1 : 2;
  return Math.max(1, Math.min(chunk.valueCount, ((bytes - PAGE_HEADER_BYTES) * expansion) / valueBytes));
}
