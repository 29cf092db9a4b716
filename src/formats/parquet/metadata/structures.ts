// The structures of `parquet.thrift`, as far as hivelet uses them, with that file's field numbers.
import { binary, bool, deferred, enumOf, i8, i32, i64, listOf, string, structOf, type ValueOf } from './thrift';

export const MAGIC = 'PAR1';

// What Hive calls the root of a schema, and the properties in which it notes how it stores times.
export const HIVE_ROOT = 'hive_schema';
export const WRITER_ZONE = 'writer.time.zone';
export const PROLEPTIC_DATES = 'writer.date.proleptic';

// biome-ignore format: An enum reads best as a run of names.
const PhysicalType = enumOf([
  'BOOLEAN', 'INT32', 'INT64', 'INT96', 'FLOAT', 'DOUBLE', 'BYTE_ARRAY', 'FIXED_LEN_BYTE_ARRAY',
]);
// biome-ignore format: An enum reads best as a run of names.
const ConvertedType = enumOf([
  'UTF8', 'MAP', 'MAP_KEY_VALUE', 'LIST', 'ENUM', 'DECIMAL', 'DATE', 'TIME_MILLIS', 'TIME_MICROS', 'TIMESTAMP_MILLIS',
  'TIMESTAMP_MICROS', 'UINT_8', 'UINT_16', 'UINT_32', 'UINT_64', 'INT_8', 'INT_16', 'INT_32', 'INT_64', 'JSON', 'BSON',
  'INTERVAL',
]);
// biome-ignore format: An enum reads best as a run of names.
const Encoding = enumOf([
  'PLAIN', 'GROUP_VAR_INT', 'PLAIN_DICTIONARY', 'RLE', 'BIT_PACKED', 'DELTA_BINARY_PACKED', 'DELTA_LENGTH_BYTE_ARRAY',
  'DELTA_BYTE_ARRAY', 'RLE_DICTIONARY', 'BYTE_STREAM_SPLIT',
]);
const Compression = enumOf(['UNCOMPRESSED', 'SNAPPY', 'GZIP', 'LZO', 'BROTLI', 'LZ4', 'ZSTD', 'LZ4_RAW']);
const PageType = enumOf(['DATA_PAGE', 'INDEX_PAGE', 'DICTIONARY_PAGE', 'DATA_PAGE_V2']);
const Repetition = enumOf(['REQUIRED', 'OPTIONAL', 'REPEATED']);

/** A struct of which it only matters whether it is there. */
const Mark = structOf({}, {});

const TimeUnit = structOf({}, { MILLIS: [1, Mark], MICROS: [2, Mark], NANOS: [3, Mark] });
const TimeType = structOf({ isAdjustedToUtc: [1, bool], unit: [2, TimeUnit] }, {});

const LogicalType = structOf(
  {},
  {
    STRING: [1, Mark],
    MAP: [2, Mark],
    LIST: [3, Mark],
    ENUM: [4, Mark],
    DECIMAL: [5, structOf({ scale: [1, i32], precision: [2, i32] }, {})],
    DATE: [6, Mark],
    TIME: [7, TimeType],
    TIMESTAMP: [8, TimeType],
    INTEGER: [10, structOf({ bitWidth: [1, i8], isSigned: [2, bool] }, {})],
    UNKNOWN: [11, Mark],
    JSON: [12, Mark],
    UUID: [14, Mark],
    FLOAT16: [15, Mark],
  },
);

const SchemaElement = structOf(
  { name: [4, string] },
  {
    type: [1, PhysicalType],
    typeLength: [2, i32],
    repetition: [3, Repetition],
    childCount: [5, i32],
    convertedType: [6, ConvertedType],
    scale: [7, i32],
    precision: [8, i32],
    logicalType: [10, LogicalType],
  },
);

/** The older pair of bounds orders all values as if they were signed, even bytes. */
const Statistics = structOf(
  {},
  {
    signedMax: [1, binary],
    signedMin: [2, binary],
    nullCount: [3, i64],
    distinctCount: [4, i64],
    max: [5, binary],
    min: [6, binary],
  },
);

const ColumnMetaData = structOf(
  {
    type: [1, PhysicalType],
    compression: [4, Compression],
    valueCount: [5, i64],
    uncompressedBytes: [6, i64],
    compressedBytes: [7, i64],
    dataPageOffset: [9, i64],
  },
  {
    encodings: [2, deferred(listOf(Encoding))],
    path: [3, deferred(listOf(string))],
    dictionaryPageOffset: [11, i64],
    statistics: [12, deferred(Statistics)],
  },
);

export const ColumnChunk = structOf(
  {},
  {
    filePath: [1, string],
    fileOffset: [2, i64],
    metadata: [3, ColumnMetaData],
    offsetIndexOffset: [4, i64],
    offsetIndexBytes: [5, i32],
    columnIndexOffset: [6, i64],
    columnIndexBytes: [7, i32],
    encryption: [8, Mark],
  },
);

const RowGroup = structOf(
  { chunks: [1, listOf(deferred(ColumnChunk))], rowCount: [3, i64] },
  { uncompressedBytes: [2, i64] },
);

export const FileMetaData = structOf(
  { schema: [2, listOf(SchemaElement)], rowCount: [3, i64], rowGroups: [4, listOf(RowGroup)] },
  {
    version: [1, i32],
    properties: [5, listOf(structOf({ key: [1, string] }, { value: [2, binary] }))],
    createdBy: [6, string],
    columnOrders: [7, listOf(structOf({}, { TYPE_ORDER: [1, Mark] }))],
  },
);

const DataPageHeader = structOf(
  {
    valueCount: [1, i32],
    encoding: [2, Encoding],
    definitionEncoding: [3, Encoding],
    repetitionEncoding: [4, Encoding],
  },
  {},
);

const DataPageHeaderV2 = structOf(
  {
    valueCount: [1, i32],
    rowCount: [3, i32],
    encoding: [4, Encoding],
    definitionBytes: [5, i32],
    repetitionBytes: [6, i32],
  },
  { isCompressed: [7, bool] },
);

export const PageHeader = structOf(
  { type: [1, PageType], uncompressedBytes: [2, i32], compressedBytes: [3, i32] },
  {
    checksum: [4, i32],
    data: [5, DataPageHeader],
    dictionary: [7, structOf({ valueCount: [1, i32], encoding: [2, Encoding] }, {})],
    dataV2: [8, DataPageHeaderV2],
  },
);

/** The bounds of each page of a chunk. */
export const ColumnIndex = structOf(
  { areNull: [1, listOf(bool)], mins: [2, listOf(binary)], maxes: [3, listOf(binary)] },
  {},
);
export const OffsetIndex = structOf({ pages: [1, listOf(structOf({ firstRow: [3, i64] }, {}))] }, {});

export type PhysicalType = ValueOf<typeof PhysicalType>;
export type Encoding = ValueOf<typeof Encoding>;
export type Compression = ValueOf<typeof Compression>;
export type LogicalType = ValueOf<typeof LogicalType>;
export type SchemaElement = ValueOf<typeof SchemaElement>;
export type Statistics = ValueOf<typeof Statistics>;
export type ColumnMetaData = ValueOf<typeof ColumnMetaData>;
export type ColumnChunk = ValueOf<typeof ColumnChunk>;
export type RowGroup = ValueOf<typeof RowGroup>;
export type FileMetaData = ValueOf<typeof FileMetaData>;
export type PageHeader = ValueOf<typeof PageHeader>;
