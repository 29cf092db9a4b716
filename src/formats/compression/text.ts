import { ByteBuilder } from '../../memory/bytes';
import type { FormatCode } from '../format';
import { textCode, textWriter } from '../scan';
import type { TextSpec } from '../spec';
import type { WritableCompression } from '.';
import { gatheringWriter, type RowBuffer } from './gathering';
import { loadPacker } from './pack';

const PART_BYTES = 2 ** 20;

/** The code for text, with a writer that compresses its files. */
export async function compressingTextCode(compression: WritableCompression): Promise<FormatCode<TextSpec>> {
  const newPacker = await loadPacker(compression);
  return {
    ...(textCode as FormatCode<TextSpec>),
    writer(spec, fields, context, memory) {
      const write = textWriter(spec, fields, context);
      const pack = newPacker();
      let lines = new ByteBuilder();
      const buffer: RowBuffer = {
        add: (batch) => write(batch, lines),
        bytes: () => lines.length,
        flush(out, isLast) {
          pack(lines.contents(), out, isLast);
          lines = new ByteBuilder();
        },
      };
      return gatheringWriter(buffer, PART_BYTES, memory);
    },
  };
}
