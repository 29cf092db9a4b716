// Writes one leaf of one row group as pages of the first version, which every reader knows.
import { crc32 } from 'node:zlib';
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { ByteBuilder } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import type { TextVector } from '../../../vectors';
import { type Codec, maxCompressedLength } from '../../codecs';
import {
  type ColumnMetaData,
  type Compression,
  type Encoding,
  PageHeader,
  type PhysicalType,
} from '../metadata/structures';
import { type Dictionary, dictionaryOf } from './dictionary';
import type { ShreddedLeaf } from './shredding';
import { physicalValues, statisticsOf } from './values';

export interface ChunkOptions {
  readonly compression: Compression;
  readonly codec: Codec | undefined;
  readonly pageBytes: number;
  readonly usesDictionaries: boolean;
}

/** A reader that wants few rows can pass over whole pages, even of a column that takes next to no space. */
const MAX_PAGE_ROWS = 65_536;

export class ChunkWriter {
  private readonly page: ByteBuilder;
  private readonly compressed: ByteBuilder;
  private readonly type: PhysicalType;
  /** How much compression has taken off the pages so far. */
  private savedBytes = 0;

  constructor(
    private readonly leaf: ShreddedLeaf,
    private readonly options: ChunkOptions,
    private readonly out: ByteBuilder,
    private readonly allocator: Allocator,
  ) {
    this.page = new ByteBuilder(allocator);
    this.compressed = new ByteBuilder(allocator);
    this.type = leaf.node.element.type as PhysicalType;
  }

  /** `offset` is where the chunk will lie in the file. */
  write(rowCount: number, offset: number): ColumnMetaData {
    const { leaf, options, out, allocator, type } = this;
    const { element } = leaf.node;
    const start = out.length;
    const values = physicalValues(leaf.values, element, allocator);
    const dictionary = options.usesDictionaries && type !== 'BOOLEAN' ? dictionaryOf(values, allocator) : undefined;
    const encoding = dictionary ? 'PLAIN_DICTIONARY' : 'PLAIN';
    if (dictionary) {
      this.putPlain(dictionary.entries);
      this.endPage({ type: 'DICTIONARY_PAGE', dictionary: { valueCount: dictionary.entries.length, encoding } });
    }
    const dataPageOffset = offset + out.length - start;
    this.writeDataPages(rowCount, values, dictionary, encoding);
    const distinct = dictionary ? leaf.values.gather(dictionary.firstRows, allocator) : leaf.values;
    const statistics = statisticsOf(distinct, leaf.definitions.length - values.length, element, allocator);
    return {
      type,
      encodings: () => [encoding, 'RLE'],
      path: () => [...leaf.path],
      compression: options.compression,
      valueCount: leaf.definitions.length,
      uncompressedBytes: out.length - start + this.savedBytes,
      compressedBytes: out.length - start,
      dataPageOffset,
      dictionaryPageOffset: dictionary && offset,
      statistics: statistics && (() => statistics),
    };
  }

  /** A page ends where a row does. */
  private writeDataPages(
    rowCount: number,
    values: TextVector,
    dictionary: Dictionary | undefined,
    encoding: Encoding,
  ): void {
    const { repetitions, definitions, node } = this.leaf;
    const { repetition, defined } = node.levels;
    const bytes = dictionary ? (values.length * dictionary.width) / 8 : values.byteSize();
    const pageRows = Math.min(MAX_PAGE_ROWS, Math.ceil((rowCount * this.options.pageBytes) / (bytes + 1)));
    for (let entry = 0, value = 0; entry < definitions.length; ) {
      const valueCount = kernel.entriesOfRows(inputAddress(repetitions) + entry, definitions.length - entry, pageRows);
      const present = kernel.countLevel(inputAddress(definitions) + entry, valueCount, defined);
      if (repetition > 0) this.putLevels(repetitions.subarray(entry, entry + valueCount), repetition);
      this.putLevels(definitions.subarray(entry, entry + valueCount), defined);
      if (dictionary) {
        this.page.byte(dictionary.width);
        this.putRuns(dictionary.codes.subarray(value, value + present), dictionary.width);
      } else this.putPlain(values.slice(value, value + present));
      this.endPage({
        type: 'DATA_PAGE',
        data: { valueCount, encoding, definitionEncoding: 'RLE', repetitionEncoding: 'RLE' },
      });
      entry += valueCount;
      value += present;
    }
  }

  private putLevels(levels: Uint8Array, maxLevel: number): void {
    const { page } = this;
    const start = page.length;
    page.length += 4;
    this.putRuns(levels, 32 - Math.clz32(maxLevel));
    page.view.setUint32(start, page.length - start - 4, true);
  }

  private putRuns(values: Uint8Array | Int32Array, width: number): void {
    this.put(5 * values.length + 64, (to) =>
      kernel.encodeAsRuns(inputAddress(values), values.BYTES_PER_ELEMENT, values.length, width, to),
    );
  }

  private putPlain(values: TextVector): void {
    const { type } = this;
    this.put(values.byteSize(), (to) =>
      type === 'BOOLEAN'
        ? kernel.encodeAsBits(inputAddress(values.bytes) + (values.starts[0] ?? 0), values.length, to)
        : kernel.encodeAsPlain(...values.addresses(), values.length, type === 'BYTE_ARRAY', to),
    );
  }

  /** Has a kernel add to the page. It says how many bytes it wrote. */
  private put(maxBytes: number, encode: (to: number) => number): void {
    const { page } = this;
    page.reserve(maxBytes);
    page.length += encode(outputAddress(page.bytes) + page.length);
  }

  private endPage(header: Omit<PageHeader, 'uncompressedBytes' | 'compressedBytes'>): void {
    const { page, compressed, out } = this;
    const { codec } = this.options;
    let body = page.contents();
    if (codec) {
      compressed.reserve(maxCompressedLength(body.length));
      body = compressed.bytes.subarray(0, codec.compress(body, compressed.bytes));
    }
    PageHeader.write(
      { ...header, uncompressedBytes: page.length, compressedBytes: body.length, checksum: crc32(body) | 0 },
      out,
    );
    out.binary(body);
    this.savedBytes += page.length - body.length;
    page.clear();
  }
}
