import { HiveletError } from '../../../errors';
import type { Allocator } from '../../../memory';
import { localZone, namedZone, type TimeZone } from '../../../time/zone';
import { damaged } from '../../columnar/errors';
import {
  ENCODING,
  ENCODING_KIND,
  ROW_INDEX,
  ROW_INDEX_ENTRY,
  STREAM,
  STREAM_KIND,
  STRIPE_FOOTER,
  type StreamKind,
} from '../layout';
import { Message } from '../protobuf';
import type { OrcFile, StripeLocation } from './file';
import { type Extent, InputStream, type Positions, readSection } from './input-stream';

export interface ColumnEncoding {
  /** Of the run-length encoding of its integers. */
  readonly version: 1 | 2;
  /** Absent unless its values are codes. */
  readonly dictionarySize?: number;
}

const NO_BYTES: Extent = { offset: 0, length: 0 };
const UTC_NAMES = /^(Etc\/)?(UTC|GMT|UCT|Universal|Zulu)$/;
export const utc: TimeZone = () => 0;

const keyOf = (column: number, kind: number): string => `${column} ${kind}`;

/** One stripe's directory of streams. Nothing but its footer is read until a stream or an index is asked for. */
export class Stripe {
  private readonly footer: Message;
  private readonly encodings: readonly Uint8Array[];
  private readonly extents = new Map<string, Extent>();
  private readonly indexes = new Map<number, Uint8Array[]>();

  constructor(
    readonly file: OrcFile,
    readonly location: StripeLocation,
    /** For what lasts as long as the stripe is being read. */
    readonly memory: Allocator,
  ) {
    const end = location.offset + location.indexLength + location.dataLength;
    this.footer = new Message(readSection(file.streams, { offset: end, length: location.footerLength }));
    this.encodings = this.footer.parts(STRIPE_FOOTER.encodings);
    let { offset } = location;
    for (const stream of this.footer.messages(STRIPE_FOOTER.streams)) {
      const length = stream.number(STREAM.length);
      this.extents.set(keyOf(stream.number(STREAM.column), stream.number(STREAM.kind)), { offset, length });
      offset += length;
    }
    if (offset !== end) throw damaged('the streams of a stripe do not add up to its length');
  }

  has(column: number, kind: StreamKind): boolean {
    return this.extents.has(keyOf(column, STREAM_KIND[kind]));
  }

  /** Some writers leave out a stream that would be empty. */
  open(column: number, kind: StreamKind): InputStream {
    return new InputStream(this.file.streams, this.extentOf(column, kind), this.memory);
  }

  encodingOf(column: number): ColumnEncoding {
    if (column >= this.encodings.length) throw damaged('a stripe lacks the encoding of a column');
    const message = new Message(this.encodings[column]);
    const kind = message.number(ENCODING.kind);
    if (kind > ENCODING_KIND.dictionaryV2) throw damaged(`a column has the unknown encoding ${kind}`);
    const hasDictionary = kind === ENCODING_KIND.dictionary || kind === ENCODING_KIND.dictionaryV2;
    return {
      version: kind >= ENCODING_KIND.directV2 ? 2 : 1,
      dictionarySize: hasDictionary ? message.number(ENCODING.dictionarySize) : undefined,
    };
  }

  /** The zone of the writer's clock. A stripe from before that was recorded is taken to be from this one. */
  timeZone(): TimeZone {
    const name = this.footer.texts(STRIPE_FOOTER.timeZone).at(-1);
    if (!name) return localZone;
    const zone = UTC_NAMES.test(name) ? utc : namedZone(name);
    if (zone) return zone;
    throw new HiveletError('unsupported', `its timestamps are in the unknown time zone ${JSON.stringify(name)}`);
  }

  isIndexed(column: number): boolean {
    return this.file.stride > 0 && this.extentOf(column, 'rowIndex').length > 0;
  }

  positionsOf(column: number, group: number): Positions {
    const positions = this.indexEntry(column, group).numbers(ROW_INDEX_ENTRY.positions);
    return () => {
      const position = positions.shift();
      if (position === undefined) throw damaged('its row index lacks the position of a stream');
      return position;
    };
  }

  statisticsOf(column: number, group: number): Uint8Array | undefined {
    return this.indexEntry(column, group).parts(ROW_INDEX_ENTRY.statistics).at(-1);
  }

  private indexEntry(column: number, group: number): Message {
    let entries = this.indexes.get(column);
    if (!entries) {
      entries = new Message(readSection(this.file.streams, this.extentOf(column, 'rowIndex'))).parts(ROW_INDEX.entries);
      this.indexes.set(column, entries);
    }
    if (entries.length < this.location.rows / this.file.stride) throw damaged('its row index lacks a row group');
    return new Message(entries[group]);
  }

  private extentOf(column: number, kind: StreamKind): Extent {
    return this.extents.get(keyOf(column, STREAM_KIND[kind])) ?? NO_BYTES;
  }
}
