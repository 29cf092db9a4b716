import { type TBinaryProtocol, Thrift } from 'thrift';
import type { Page } from '../pages';
import { type Slot, toInt64 } from '../tcli';

const { BOOL, BYTE, I16, I32, I64, DOUBLE, STRING, LIST, STRUCT } = Thrift.Type;

/** The pages of one fetch. There is always one, so that even an empty result has its columns. */
export interface FetchedPages {
  readonly startRowOffset: number;
  readonly pages: readonly Page[];
}

/** The fields of the union TColumn, and the type of each one's values. */
const SLOTS: Readonly<Record<Slot, readonly [id: number, type: Thrift.Type]>> = {
  boolVal: [1, BOOL],
  byteVal: [2, BYTE],
  i16Val: [3, I16],
  i32Val: [4, I32],
  i64Val: [5, I64],
  doubleVal: [6, DOUBLE],
  stringVal: [7, STRING],
  binaryVal: [8, STRING],
};

/** Writes the field `results` of TFetchResultsResp. The generated code would need every value as an object. */
export function writeRowSet(output: TBinaryProtocol, { startRowOffset, pages }: FetchedPages): void {
  const transport = output.getTransport();
  output.writeFieldBegin('results', STRUCT, 3);
  output.writeFieldBegin('startRowOffset', I64, 1);
  transport.write(toInt64(startRowOffset).buffer);
  output.writeFieldBegin('rows', LIST, 2);
  output.writeListBegin(STRUCT, 0);
  output.writeFieldBegin('columns', LIST, 3);
  output.writeListBegin(STRUCT, pages[0].columns.length);
  for (const [index, { slot }] of pages[0].columns.entries()) {
    const [id, type] = SLOTS[slot];
    const nulls = Buffer.concat(pages.map(({ columns }) => columns[index].nulls));
    output.writeFieldBegin(slot, STRUCT, id);
    output.writeFieldBegin('values', LIST, 1);
    output.writeListBegin(type, nulls.length);
    for (const { columns } of pages) transport.write(columns[index].values);
    output.writeFieldBegin('nulls', STRING, 2);
    output.writeBinary(packBits(nulls));
    // These end the slot's struct, and the union around it.
    output.writeFieldStop();
    output.writeFieldStop();
  }
  output.writeFieldStop();
}

function packBits(flags: Buffer): Buffer {
  const bits = Buffer.alloc(Math.ceil(flags.length / 8));
  for (let row = 0; row < flags.length; row++) bits[row >> 3] |= flags[row] << (row & 7);
  return bits;
}
