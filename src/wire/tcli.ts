// The parts of TCLIService.thrift that we use. `hive-driver` has the generated code, but no complete types for it.

export const PROTOCOL = { v6: 5, v10: 9 } as const;
export const STATUS = { success: 0, error: 3, invalidHandle: 4 } as const;
export const STATE = { initialized: 0, running: 1, finished: 2, cancelled: 3, error: 5, pending: 7 } as const;
export const ORIENTATION = { next: 0, first: 4 } as const;
export const FETCH_LOG = 1;

/** Eight bytes, big-endian. */
export interface Int64 {
  readonly buffer: Buffer;
  readonly offset: number;
}

export interface Handle {
  readonly guid: Buffer;
  readonly secret: Buffer;
}

export interface InSession {
  readonly sessionHandle: { readonly sessionId: Handle };
}

export interface OnOperation {
  readonly operationHandle: {
    readonly operationId: Handle;
    readonly operationType: number;
    readonly hasResultSet: boolean;
  };
}

/** Thrift reads a field that was left out as `null`. */
type Optional<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | null };

export type Failure = Optional<{ sqlState: string; errorCode: number; errorMessage: string }>;
export type Status = Failure & { readonly statusCode: number };
export type Configuration = Readonly<Record<string, string>>;

export interface ColumnDescription {
  readonly columnName: string;
  readonly position: number;
  readonly typeDesc: { readonly types: readonly Optional<{ primitiveEntry: TypeEntry }>[] };
}

export type Qualifiers = Readonly<Record<string, Optional<{ i32Value: number }>>>;
export type TypeEntry = { readonly type: number } & Optional<{ typeQualifiers: { readonly qualifiers: Qualifiers } }>;

export type Slot = 'boolVal' | 'byteVal' | 'i16Val' | 'i32Val' | 'i64Val' | 'doubleVal' | 'stringVal' | 'binaryVal';
export type Cell = boolean | number | string | Uint8Array | Int64;
/** One slot is filled. `nulls` has a bit for each row, lowest first. */
export type Column = Optional<Record<Slot, { readonly values: readonly Cell[]; readonly nulls: Buffer }>>;

export interface RowSet {
  readonly startRowOffset: number;
  readonly rows: readonly unknown[];
  readonly columns?: readonly Column[] | null;
}

export type Search = Optional<{
  schemaName: string;
  tableName: string;
  tableTypes: readonly string[];
  columnName: string;
  functionName: string;
  parentSchemaName: string;
  parentTableName: string;
  foreignSchemaName: string;
  foreignTableName: string;
}>;

export type MetadataCall =
  | 'GetTypeInfo'
  | 'GetCatalogs'
  | 'GetSchemas'
  | 'GetTables'
  | 'GetTableTypes'
  | 'GetColumns'
  | 'GetFunctions'
  | 'GetPrimaryKeys'
  | 'GetCrossReference';

/** Each call's request, and what its response holds beside a status. */
interface Calls extends Record<MetadataCall, [InSession & Search, OnOperation]> {
  OpenSession: [
    { readonly client_protocol: number } & Optional<{ username: string; configuration: Configuration }>,
    InSession & { readonly serverProtocolVersion: number; readonly configuration: Configuration },
  ];
  CloseSession: [InSession, object];
  SetClientInfo: [InSession, object];
  GetInfo: [InSession & { readonly infoType: number }, { readonly infoValue: object }];
  ExecuteStatement: [
    InSession & { readonly statement: string } & Optional<{
        confOverlay: Configuration;
        runAsync: boolean;
        queryTimeout: Int64;
      }>,
    OnOperation,
  ];
  GetOperationStatus: [
    OnOperation,
    Failure & { readonly operationState: number } & Optional<{ hasResultSet: boolean; numModifiedRows: Int64 }>,
  ];
  CancelOperation: [OnOperation, object];
  CloseOperation: [OnOperation, object];
  GetResultSetMetadata: [OnOperation, Optional<{ schema: { readonly columns: readonly ColumnDescription[] } }>];
  FetchResults: [
    OnOperation & { readonly orientation: number; readonly maxRows: Int64; readonly fetchType?: number },
    { readonly hasMoreRows: boolean } & Optional<{ results: RowSet }>,
  ];
}

export type Call = keyof Calls;
export type Request<Name extends Call> = Calls[Name][0];
export type Response<Name extends Call> = Calls[Name][1];

export function toInt64(value: number | bigint): Int64 {
  const buffer = Buffer.allocUnsafe(8);
  buffer.writeBigInt64BE(BigInt(value));
  return { buffer, offset: 0 };
}

export function fromInt64({ buffer, offset }: Int64): bigint {
  return buffer.readBigInt64BE(offset);
}
