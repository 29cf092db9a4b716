// A file is read from its end: the last byte gives the length of the postscript, and that the length of the footer.
import { HiveletError } from '../../../errors';
import { type OpenFile, readAtOnce } from '../../../storage';
import { loadCodec } from '../../codecs';
import { damaged, readingFile } from '../../columnar/errors';
import {
  CALENDAR,
  CODECS,
  COMPRESSIONS,
  type CompressionName,
  FOOTER,
  JAVA_WRITER,
  MAGIC,
  MAX_CHUNK_BYTES,
  METADATA,
  POSTSCRIPT,
  STRIPE,
  STRIPE_STATISTICS,
} from '../layout';
import { Message } from '../protobuf';
import { type FileColumn, readSchema } from '../schema';
import { type Extent, readSection, type StreamSource } from './input-stream';

export interface StripeLocation {
  readonly offset: number;
  readonly indexLength: number;
  readonly dataLength: number;
  readonly footerLength: number;
  readonly rows: number;
}

export interface OrcFile {
  readonly name: string;
  readonly streams: StreamSource;
  readonly root: FileColumn;
  readonly rows: number;
  readonly stripes: readonly StripeLocation[];
  /** The rows in each row group, or 0 if the stripes have no index. */
  readonly stride: number;
  /** Its days before October 1582 are Julian. */
  readonly hasHybridCalendar: boolean;
  /** To compare with `WRITER_VERSION`. It is infinite for other writers than Java's, which never had its faults. */
  readonly writerVersion: number;
  /** By column id, not yet decoded. */
  readonly statistics: readonly Uint8Array[];
  /** The same for each stripe. Old files have none. */
  stripeStatistics(): Uint8Array[][];
}

interface Postscript {
  readonly compression: CompressionName;
  readonly chunkBytes: number;
  readonly writerVersion: number;
  readonly footer: Extent;
  readonly metadata: Extent;
}

const DEFAULT_CHUNK_BYTES = 256 * 1024;
const ACID_COLUMNS = 'operation,originaltransaction,bucket,rowid,currenttransaction,row';

export async function openOrcFile(source: OpenFile): Promise<OrcFile> {
  const read = (target: Uint8Array, position: number): void => {
    if (readAtOnce(source, position, target) < target.length) throw damaged('it has shrunk since it was listed');
  };
  const postscript = readingFile(source.name, 'ORC', () => readPostscript(read, source.size));
  const { compression, chunkBytes } = postscript;
  const codec = compression === 'NONE' ? undefined : await loadCodec(CODECS[compression]);
  return readingFile(source.name, 'ORC', () => readFooter(source.name, { read, codec, chunkBytes }, postscript));
}

function readPostscript(read: StreamSource['read'], size: number): Postscript {
  const truncated = (): Error => damaged('it does not end with a postscript, so it may have been cut short');
  const tail = Buffer.alloc(Math.min(size, 256));
  read(tail, size - tail.length);
  const length = tail.at(-1) ?? 0;
  if (length === 0 || length + 1 + MAGIC.length > size) throw truncated();
  let message: Message;
  try {
    message = new Message(tail.subarray(-1 - length, -1));
  } catch {
    throw truncated();
  }
  // Only the earliest files lack the magic here.
  if ((message.texts(POSTSCRIPT.magic).at(-1) ?? MAGIC) !== MAGIC) throw truncated();
  const footerLength = message.number(POSTSCRIPT.footerLength);
  const metadataLength = message.number(POSTSCRIPT.metadataLength);
  const footer = { offset: size - 1 - length - footerLength, length: footerLength };
  const metadata = { offset: footer.offset - metadataLength, length: metadataLength };
  if (footerLength === 0 || metadata.offset < 0) throw truncated();

  const version = message.numbers(POSTSCRIPT.version);
  if (version[0] > 0) throw new HiveletError('unsupported', `it is of version ${version.join('.')}, not 0.11 or 0.12`);
  const compression = COMPRESSIONS.at(message.number(POSTSCRIPT.compression));
  if (!compression) throw new HiveletError('unsupported', 'it is compressed with an unknown codec');
  const chunkBytes = (compression !== 'NONE' && message.number(POSTSCRIPT.chunkSize)) || DEFAULT_CHUNK_BYTES;
  if (chunkBytes > 8 * MAX_CHUNK_BYTES) throw damaged(`its compressed chunks are said to hold ${chunkBytes} bytes`);
  return { compression, chunkBytes, footer, metadata, writerVersion: message.number(POSTSCRIPT.writerVersion) };
}

function readFooter(name: string, streams: StreamSource, postscript: Postscript): OrcFile {
  const footer = new Message(readSection(streams, postscript.footer));
  if (footer.has(FOOTER.encryption)) {
    throw new HiveletError('unsupported', 'it has encrypted columns', { hint: 'copy it to a table that has none' });
  }
  const root = readSchema(footer.messages(FOOTER.types));
  if (root.names.join().toLowerCase() === ACID_COLUMNS) {
    throw new HiveletError('unsupported', 'it belongs to a transactional (ACID) table', {
      hint: 'in Hive, copy the table to one that is not transactional',
    });
  }
  const rows = footer.number(FOOTER.rows);
  const stripes = footer.messages(FOOTER.stripes).map(stripeLocationOf);
  checkStripes(stripes, rows, postscript.metadata.offset);
  const isFromJava = footer.number(FOOTER.writer) === JAVA_WRITER;
  const calendar = footer.number(FOOTER.calendar);
  return {
    name,
    streams,
    root,
    rows,
    stripes,
    stride: footer.number(FOOTER.rowIndexStride),
    hasHybridCalendar: calendar === CALENDAR.hybrid || (calendar === CALENDAR.unknown && isFromJava),
    writerVersion: isFromJava ? postscript.writerVersion : Number.POSITIVE_INFINITY,
    statistics: footer.parts(FOOTER.statistics),
    stripeStatistics() {
      const all = new Message(readSection(streams, postscript.metadata)).messages(METADATA.stripes);
      return all.length === stripes.length ? all.map((stripe) => stripe.parts(STRIPE_STATISTICS.columns)) : [];
    },
  };
}

function stripeLocationOf(message: Message): StripeLocation {
  return {
    offset: message.number(STRIPE.offset),
    indexLength: message.number(STRIPE.indexLength),
    dataLength: message.number(STRIPE.dataLength),
    footerLength: message.number(STRIPE.footerLength),
    rows: message.number(STRIPE.rows),
  };
}

function checkStripes(stripes: readonly StripeLocation[], rows: number, bodyEnd: number): void {
  let end = 0;
  for (const { offset, indexLength, dataLength, footerLength } of stripes) {
    if (offset < end) throw damaged('its stripes overlap');
    end = offset + indexLength + dataLength + footerLength;
  }
  if (end > bodyEnd) throw damaged('a stripe lies outside the file');
  const held = stripes.reduce((sum, stripe) => sum + stripe.rows, 0);
  if (held !== rows) throw damaged(`its stripes hold ${held} rows, but its footer says ${rows}`);
}
