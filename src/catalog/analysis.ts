// What ANALYZE found is kept in the record of a table, or of each of its partitions, under Hive's names. An older hivelet
// passes over it, and drops it when it next stores the record.
//
// Files can change without the catalog's knowledge. So an analysis carries a digest of the files that it describes, and
// counts only for as long as they, and the way in which they are read, are the same.
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Layout } from './model';
import type { RecordJson } from './records';

export interface Analysis {
  readonly digest: number;
  readonly numFiles: number;
  readonly totalSize: number;
  /** Absent after NOSCAN. */
  readonly numRows?: number;
  readonly columns: readonly ColumnAnalysis[];
}

/** Which figures a column has depends on its type, as in Hive. */
export interface ColumnAnalysis {
  readonly name: string;
  /** As text, which holds a BIGINT or a DECIMAL exactly. */
  readonly min?: string;
  readonly max?: string;
  readonly numNulls?: number;
  readonly distinctCount?: number;
  readonly avgColLen?: number;
  readonly maxColLen?: number;
  readonly numTrues?: number;
  readonly numFalses?: number;
}

type SizedFiles = readonly { readonly path: string; readonly size: number }[];

/** A folder's path is left out, so that a renamed table or a moved warehouse keeps its statistics. */
export function digestOf({ columns, storage }: Layout, files: SizedFiles): number {
  const reading = [columns.map(({ name, type }) => [name, type.kind]), storage.serde, [...storage.serdeProperties]];
  return crc32(JSON.stringify([reading, files.map(({ path, size }) => [basename(path), size])]));
}

/** The analysis, unless these files are no longer the ones that it describes. */
export function ifCurrent(analysis: Analysis | undefined, layout: Layout, files: SizedFiles): Analysis | undefined {
  return analysis && analysis.digest === digestOf(layout, files) ? analysis : undefined;
}

export function analysisFrom(json: RecordJson): Analysis {
  const count = (owner: RecordJson, key: string): number | undefined => owner.at(key).optional((own) => own.number());
  return {
    digest: json.at('digest').number(),
    numFiles: json.at('numFiles').number(),
    totalSize: json.at('totalSize').number(),
    numRows: count(json, 'numRows'),
    columns: json.at('columns').list((column) => ({
      name: column.at('name').text(),
      min: column.at('min').optional((bound) => bound.text()),
      max: column.at('max').optional((bound) => bound.text()),
      numNulls: count(column, 'numNulls'),
      distinctCount: count(column, 'distinctCount'),
      avgColLen: count(column, 'avgColLen'),
      maxColLen: count(column, 'maxColLen'),
      numTrues: count(column, 'numTrues'),
      numFalses: count(column, 'numFalses'),
    })),
  };
}
