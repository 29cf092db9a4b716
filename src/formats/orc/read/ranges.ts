// Which bytes a scan will read. Only a stripe's own footer says where its streams lie, so the footers are fetched first.
import type { ByteRange, OpenFile } from '../../../storage';
import { mapConcurrently } from '../../../storage/concurrency';
import { readingFile } from '../../columnar/errors';
import { STREAM, STREAM_KIND, STRIPE_FOOTER } from '../layout';
import { Message } from '../protobuf';
import type { FileColumn } from '../schema';
import type { OrcFile, StripeLocation } from './file';
import { readSection } from './input-stream';
import type { Split } from './splits';

/** Many files are planned at once too. */
const FOOTERS_AT_ONCE = 4;

const READ_KINDS = new Set<number>(Object.values(STREAM_KIND));

const idsOf = ({ id, children }: FileColumn): number[] => [id, ...children.flatMap(idsOf)];

/** The splits of one stripe all get its whole streams, since only the index knows where each split starts in them. */
export async function rangesOfOrcSplits(
  file: OrcFile,
  source: OpenFile,
  splits: readonly Split[],
  columns: readonly FileColumn[],
  isRuledOut: (stripe: number) => boolean,
): Promise<ByteRange[][]> {
  const ids = new Set([file.root.id, ...columns.flatMap(idsOf)]);
  const rangesOf = async ([index, stripe]: [number, StripeLocation]): Promise<ByteRange[]> => {
    if (isRuledOut(index)) return [];
    const start = stripe.offset + stripe.indexLength + stripe.dataLength;
    const footer: ByteRange = [start, start + stripe.footerLength];
    await source.prefetch?.([footer]);
    return [footer, ...readingFile(file.name, 'ORC', () => streamRanges(file, stripe, footer, ids))];
  };
  const stripes = await mapConcurrently([...file.stripes.entries()], rangesOf, FOOTERS_AT_ONCE);
  return splits.map(({ stripe }) => [...stripes[stripe]]);
}

function streamRanges(file: OrcFile, stripe: StripeLocation, [start, end]: ByteRange, ids: Set<number>): ByteRange[] {
  const footer = new Message(readSection(file.streams, { offset: start, length: end - start }));
  let { offset } = stripe;
  return footer.messages(STRIPE_FOOTER.streams).flatMap((stream): ByteRange[] => {
    const range: ByteRange = [offset, offset + stream.number(STREAM.length)];
    offset = range[1];
    return ids.has(stream.number(STREAM.column)) && READ_KINDS.has(stream.number(STREAM.kind)) ? [range] : [];
  });
}
