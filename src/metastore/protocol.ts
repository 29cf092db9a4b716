// The part of Hive's `hive_metastore.thrift` that hivelet speaks. Names and numbers are those of that file, and are the
// same in Hive 2, 3 and 4. `CALLS` is all that the client can send, and none of its entries changes the metastore.
import { type Shape, shapes, type ValueOfShape } from '../wire/thrift/schema';

const { bool, double, i16, i32, i64, string, list, map, struct } = shapes;
const strings = list(string);
const properties = map(string, string);

const FIELD_SCHEMA = struct({ name: [1, string], type: [2, string], comment: [3, string] });

const STORAGE_DESCRIPTOR = struct({
  cols: [1, list(FIELD_SCHEMA)],
  location: [2, string],
  inputFormat: [3, string],
  outputFormat: [4, string],
  numBuckets: [6, i32],
  serdeInfo: [7, struct({ serializationLib: [2, string], parameters: [3, properties] })],
  bucketCols: [8, strings],
  sortCols: [9, list(struct({ col: [1, string], order: [2, i32] }))],
  skewedInfo: [11, struct({ skewedColNames: [1, strings], skewedColValues: [2, list(strings)] })],
  storedAsSubDirectories: [12, bool],
});

const DATABASE = struct({
  description: [2, string],
  locationUri: [3, string],
  parameters: [4, properties],
  ownerName: [6, string],
});

const TABLE = struct({
  owner: [3, string],
  createTime: [4, i32],
  sd: [7, STORAGE_DESCRIPTOR],
  partitionKeys: [8, list(FIELD_SCHEMA)],
  parameters: [9, properties],
  viewOriginalText: [10, string],
  viewExpandedText: [11, string],
  tableType: [12, string],
});

const PARTITION = struct({ values: [1, strings], sd: [6, STORAGE_DESCRIPTOR], parameters: [7, properties] });

const COUNTS = { numNulls: [3, i64], numDVs: [4, i64] } as const;
const DATE = struct({ daysSinceEpoch: [1, i64] });

const COLUMN_STATISTICS = struct({
  colName: [1, string],
  statsData: [
    3,
    struct({
      booleanStats: [1, struct({ numTrues: [1, i64], numFalses: [2, i64], numNulls: [3, i64] })],
      longStats: [2, struct({ lowValue: [1, i64], highValue: [2, i64], ...COUNTS })],
      doubleStats: [3, struct({ lowValue: [1, double], highValue: [2, double], ...COUNTS })],
      stringStats: [4, struct(COUNTS)],
      binaryStats: [5, struct({ numNulls: [3, i64] })],
      decimalStats: [6, struct(COUNTS)],
      dateStats: [7, struct({ lowValue: [1, DATE], highValue: [2, DATE], ...COUNTS })],
      timestampStats: [8, struct(COUNTS)],
    }),
  ],
});

export type HiveField = ValueOfShape<typeof FIELD_SCHEMA>;
export type HiveStorage = ValueOfShape<typeof STORAGE_DESCRIPTOR>;
export type HiveTable = ValueOfShape<typeof TABLE>;
export type HivePartition = ValueOfShape<typeof PARTITION>;
export type HiveColumnStatistics = ValueOfShape<typeof COLUMN_STATISTICS>;

/** The `ClientCapability` without which Hive 3 will not even describe an insert-only table. */
export const INSERT_ONLY_TABLES = 2;

export interface CallDefinition<Parameters, Result> {
  readonly parameters: Shape<Parameters>;
  readonly result: Shape<Result>;
  /** The place of NoSuchObjectException among the exceptions that the call declares. */
  readonly missing?: number;
}

const TABLE_NAME = { dbName: [1, string], tblName: [2, string] } as const;
const columnStatistics = list(COLUMN_STATISTICS);

export const CALLS = {
  /** Says who is asking, for this connection only, where there is no Kerberos to say it. */
  set_ugi: { parameters: struct({ user: [1, string], groups: [2, strings] }), result: strings },
  get_config_value: { parameters: struct({ name: [1, string], defaultValue: [2, string] }), result: string },
  get_all_databases: { parameters: struct({}), result: strings },
  get_database: { parameters: struct({ name: [1, string] }), result: DATABASE, missing: 1 },
  get_functions: { parameters: struct({ dbName: [1, string], pattern: [2, string] }), result: strings },
  get_all_functions: {
    parameters: struct({}),
    result: struct({
      functions: [1, list(struct({ functionName: [1, string], dbName: [2, string], className: [3, string] }))],
    }),
  },
  get_all_tables: { parameters: struct({ dbName: [1, string] }), result: strings },
  /** Hive 2.3 added this, and 4.0.1 removed `get_table`. */
  get_table_req: {
    parameters: struct({ req: [1, struct({ ...TABLE_NAME, capabilities: [3, struct({ values: [1, list(i32)] })] })] }),
    result: struct({ table: [1, TABLE] }),
    missing: 2,
  },
  get_table: { parameters: struct(TABLE_NAME), result: TABLE, missing: 2 },
  get_fields: { parameters: struct(TABLE_NAME), result: list(FIELD_SCHEMA) },
  get_partition_names: { parameters: struct({ ...TABLE_NAME, maxParts: [3, i16] }), result: strings },
  get_partitions_by_names: { parameters: struct({ ...TABLE_NAME, names: [3, strings] }), result: list(PARTITION) },
  get_partitions_by_filter: {
    parameters: struct({ ...TABLE_NAME, filter: [3, string], maxParts: [4, i16] }),
    result: list(PARTITION),
  },
  /** Hive 4 keeps statistics for each engine, and 4.0.0 requires the field. */
  get_table_statistics_req: {
    parameters: struct({ request: [1, struct({ ...TABLE_NAME, colNames: [3, strings], engine: [6, string] })] }),
    result: struct({ tableStats: [1, columnStatistics] }),
  },
  get_aggr_stats_for: {
    parameters: struct({
      request: [1, struct({ ...TABLE_NAME, colNames: [3, strings], partNames: [4, strings], engine: [7, string] })],
    }),
    result: struct({ colStats: [1, columnStatistics] }),
  },
} satisfies Record<string, CallDefinition<unknown, unknown>>;

export type CallName = keyof typeof CALLS;
export type CallParameters<Name extends CallName> = ValueOfShape<(typeof CALLS)[Name]['parameters']>;
export type CallResult<Name extends CallName> = ValueOfShape<(typeof CALLS)[Name]['result']>;

/** What a server that could be reached made of a call. It is plain data, since it crosses threads. */
export type CallOutcome<Result> =
  | { readonly kind: 'result'; readonly result: Result }
  | { readonly kind: 'missing' | 'unknownCall' | 'exception'; readonly message: string };
