/** An output format in which each row stands alone, so that any thread can encode any batch. It is plain data. */
export interface RowEncoding {
  readonly format: 'csv' | 'tsv' | 'jsonl' | 'excel' | 'hive';
  readonly delimiter?: string;
}
