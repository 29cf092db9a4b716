// The numbers by which the ORC specification knows each field of its messages, and each member of its enumerations.

export const MAGIC = 'ORC';

export const POSTSCRIPT = {
  footerLength: 1,
  compression: 2,
  chunkSize: 3,
  version: 4,
  metadataLength: 5,
  writerVersion: 6,
  magic: 8000,
} as const;

export const FOOTER = {
  headerLength: 1,
  contentLength: 2,
  stripes: 3,
  types: 4,
  userMetadata: 5,
  rows: 6,
  statistics: 7,
  rowIndexStride: 8,
  writer: 9,
  encryption: 10,
  calendar: 11,
  software: 12,
} as const;

export const STRIPE = { offset: 1, indexLength: 2, dataLength: 3, footerLength: 4, rows: 5 } as const;
export const TYPE = { kind: 1, children: 2, names: 3, length: 4, precision: 5, scale: 6 } as const;
export const METADATA = { stripes: 1 } as const;
export const STRIPE_STATISTICS = { columns: 1 } as const;
export const STRIPE_FOOTER = { streams: 1, encodings: 2, timeZone: 3 } as const;
export const STREAM = { kind: 1, column: 2, length: 3 } as const;
export const ENCODING = { kind: 1, dictionarySize: 2 } as const;
export const ROW_INDEX = { entries: 1 } as const;
export const ROW_INDEX_ENTRY = { positions: 1, statistics: 2 } as const;

export const STATISTICS = {
  values: 1,
  integer: 2,
  double: 3,
  string: 4,
  boolean: 5,
  decimal: 6,
  date: 7,
  binary: 8,
  timestamp: 9,
  hasNull: 10,
} as const;

/** The statistics of numbers, strings and dates all start like this. */
export const RANGE = { min: 1, max: 2, sum: 3 } as const;
export const TIMESTAMP_RANGE = { minUtc: 3, maxUtc: 4 } as const;
export const BOOLEAN_COUNTS = { trues: 1 } as const;
export const BINARY_TOTAL = { sum: 1 } as const;

export const STREAM_KIND = { present: 0, data: 1, length: 2, dictionary: 3, secondary: 5, rowIndex: 6 } as const;
export type StreamKind = keyof typeof STREAM_KIND;

export const ENCODING_KIND = { direct: 0, dictionary: 1, directV2: 2, dictionaryV2: 3 } as const;
export const CALENDAR = { unknown: 0, hybrid: 1, proleptic: 2 } as const;
export const JAVA_WRITER = 0;

/** Java's writer counts the faults that it has mended. These are the versions from which statistics can be trusted. */
export const WRITER_VERSION = { utf8StringBounds: 1, utcTimestampBounds: 6, shortDecimalBounds: 7 } as const;

/** In the order of their numbers. */
export const COMPRESSIONS = ['NONE', 'ZLIB', 'SNAPPY', 'LZO', 'LZ4', 'ZSTD', 'BROTLI'] as const;
export type CompressionName = (typeof COMPRESSIONS)[number];

/** The codec behind each kind of compression. */
export const CODECS = {
  ZLIB: 'quickDeflate',
  SNAPPY: 'snappy',
  LZO: 'lzo',
  LZ4: 'lz4',
  ZSTD: 'zstd',
  BROTLI: 'brotli',
} as const;

/** A chunk's header is its length, doubled, plus 1 if the chunk is stored as it is. */
export const CHUNK_HEADER_BYTES = 3;
export const MAX_CHUNK_BYTES = 2 ** 23 - 1;

/** In the order of their numbers. An instant is a timestamp with the local time zone. */
export const TYPE_KINDS = [
  'boolean',
  'tinyint',
  'smallint',
  'int',
  'bigint',
  'float',
  'double',
  'string',
  'binary',
  'timestamp',
  'array',
  'map',
  'struct',
  'uniontype',
  'decimal',
  'date',
  'varchar',
  'char',
  'instant',
] as const;
export type TypeKind = (typeof TYPE_KINDS)[number];

/** Timestamps count their seconds from the start of 2015, on the writer's clock. */
export const EPOCH_SECONDS = 1_420_070_400;
