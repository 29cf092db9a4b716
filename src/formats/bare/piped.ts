// What comes through a pipe has no name to go by, so its first bytes decide how it is unpacked.
import { ByteStream } from '../../storage/byte-stream';
import { compressionOf } from '../compression';
import { canonicalEncoding, decodedBytes } from '../decode';
import { SIGNATURE_BYTES } from '../format';
import { jsonLayoutOf } from '../json/document';
import { formatOfBytes } from '../registry';
import type { InputFile } from '../spec';

const LINE_FEED = 10;

export interface DecodedPipe {
  /** Lines of UTF-8 text, or a file that holds its own schema. It is the raw stream itself if that needs no decoding. */
  readonly stream: ByteStream;
  readonly isCompressed: boolean;
  /** Such a file is read by ranges, and may keep its schema at its end, so it cannot be read as it arrives. */
  readonly holdsSchema: boolean;
}

/** Waits for the first bytes, and loses none of them. */
export async function decodePipe(raw: ByteStream, name: string, encodingLabel?: string): Promise<DecodedPipe> {
  let stream = raw;
  const addLayer = (coding: Pick<InputFile, 'compression' | 'encoding' | 'isJsonDocument'>): void => {
    stream = new ByteStream(decodedBytes(stream.rest(), { ...coding, name }));
  };
  const compression = compressionOf(await headOf(stream), name);
  if (compression) addLayer({ compression });
  const holdsSchema = formatOfBytes(await headOf(stream), Buffer.alloc(0)).bareSpec !== undefined;
  if (!holdsSchema) {
    const encoding = canonicalEncoding(encodingLabel);
    if (encoding) addLayer({ encoding });
    if ((await jsonLayoutOf(stream)) === 'document') addLayer({ isJsonDocument: true });
  }
  return { stream, isCompressed: compression !== undefined, holdsSchema };
}

/** Enough bytes to tell a format by, or a whole line: a slow pipe of text must not have to wait for more. */
async function headOf(stream: ByteStream): Promise<Buffer> {
  while (!stream.ended && stream.bufferedBytes < SIGNATURE_BYTES && stream.buffered().at(-1) !== LINE_FEED) {
    await stream.more();
  }
  return Buffer.from(stream.buffered().subarray(0, SIGNATURE_BYTES));
}
