import type { ByteStream } from '../byte-stream';
import type { Misfit } from '../misfit';
import type { BareTable, ReadOptions } from './table';

export type { BarePartition, BareTable, ReadOptions } from './table';

export async function openBareTable(
  _source: string | ByteStream,
  _options: ReadOptions,
  _cwd?: string,
): Promise<BareTable> {
  throw new Error('not written yet');
}

export function widen(table: BareTable, _misfit: Misfit): BareTable {
  return table;
}
