// Hadoop compresses a whole text file, and each record, block or column of its containers, as a **stream**: data that
// does not say beforehand how long it will be once unpacked. That sets it apart from the blocks of `../codecs`.
// This module only names the kinds of stream, and tells them apart. `./unpack` and `./pack` are loaded when needed.
import { HiveletError } from '../../errors';
import { type QueryContext, setting } from '../../settings';

export const COMPRESSIONS = {
  gzip: { title: 'gzip', extension: '.gz', classes: ['GzipCodec'] },
  deflate: { title: 'deflate', extension: '.deflate', classes: ['DefaultCodec', 'DeflateCodec'] },
  bzip2: { title: 'bzip2', extension: '.bz2', classes: ['BZip2Codec'] },
  zstd: { title: 'Zstandard', extension: '.zst', classes: ['ZStandardCodec'] },
  snappy: { title: 'Hadoop Snappy', extension: '.snappy', classes: ['SnappyCodec'] },
  lz4: { title: 'Hadoop LZ4', extension: '.lz4', classes: ['Lz4Codec'] },
  lzo: { title: 'Hadoop LZO', extension: '.lzo_deflate', classes: ['LzoCodec'] },
};

export type StreamCompression = keyof typeof COMPRESSIONS;
export type WritableCompression = Exclude<StreamCompression, 'bzip2' | 'lzo'>;

const CODEC_PACKAGE = 'org.apache.hadoop.io.compress';
const CODEC_CLASS = /^(?:org\.apache\.hadoop\.io\.compress|com\.hadoop\.compression\.lzo)\.(\w+)$/;

const names = (): StreamCompression[] => Object.keys(COMPRESSIONS) as StreamCompression[];

export function compressionOfClass(className: string): StreamCompression | undefined {
  const shortName = CODEC_CLASS.exec(className)?.[1] ?? '';
  return names().find((name) => COMPRESSIONS[name].classes.includes(shortName));
}

export const codecClassOf = (name: WritableCompression): string => `${CODEC_PACKAGE}.${COMPRESSIONS[name].classes[0]}`;

/** Hadoop goes by a file's extension alone. */
export function compressionOfName(fileName: string): StreamCompression | undefined {
  return names().find((name) => fileName.endsWith(COMPRESSIONS[name].extension));
}

/** `orders.csv` for `orders.csv.gz`. */
export function withoutCompressionExtension(fileName: string): string {
  const compression = compressionOfName(fileName.toLowerCase());
  return compression ? fileName.slice(0, -COMPRESSIONS[compression].extension.length) : fileName;
}

/** The compression whose signature a file starts with. No text starts like any of these. */
export function compressionOfSignature(head: Buffer): StreamCompression | undefined {
  const start = head.toString('hex', 0, 10);
  if (start.startsWith('1f8b')) return 'gzip';
  // "BZh", the size of the blocks, and the mark of either a block or the end.
  if (/^425a683[1-9](314159265359|177245385090)/.test(start)) return 'bzip2';
  // A frame, or one that is to be skipped.
  return /^(28b52ffd|5.2a4d18)/.test(start) ? 'zstd' : undefined;
}

/** How a bare file or a pipe is compressed. Hadoop's own streams have no signature, but their first bytes are telling. */
export function compressionOf(head: Buffer, fileName: string): StreamCompression | undefined {
  const signed = compressionOfSignature(head);
  if (signed || head.length < 4) return signed;
  const named = compressionOfName(fileName);
  const hasZlibHeader = head[0] === 0x78 && head.readUInt16BE(0) % 31 === 0;
  // Of zlib's four usual headers, the other two are also how a line of text may start.
  if (hasZlibHeader && (named === 'deflate' || head[1] === 0x9c || head[1] === 0xda)) return 'deflate';
  if (named === 'snappy' || named === 'lz4' || named === 'lzo') return head[0] < 4 ? named : undefined;
  return framingOf(head);
}

/** What Hadoop's buffers hold by default. */
const USUAL_BLOCK_BYTES = 256 * 1024;

/** The framing starts with two lengths. Snappy's data then repeats the first of them, seven bits to a byte. */
function framingOf(head: Buffer): StreamCompression | undefined {
  if (head.length < 10) return undefined;
  const [unpacked, packed] = [head.readUInt32BE(0), head.readUInt32BE(4)];
  if (unpacked === 0 || unpacked > USUAL_BLOCK_BYTES || packed === 0 || packed > 1.2 * unpacked + 32) return undefined;
  let repeated = 0;
  for (let at = 8; at < Math.min(11, head.length); at++) {
    repeated |= (head[at] & 0x7f) << (7 * (at - 8));
    if (head[at] < 0x80) break;
  }
  return repeated === unpacked ? 'snappy' : 'lz4';
}

/** How `hive.exec.compress.output` and the codec's setting say that new files are to be compressed. */
export function outputCompression(context: Pick<QueryContext, 'settings'>): WritableCompression | undefined {
  if (!setting(context, 'hive.exec.compress.output')) return undefined;
  const className = setting(context, 'mapreduce.output.fileoutputformat.compress.codec');
  const compression = compressionOfClass(className);
  if (compression && compression !== 'bzip2' && compression !== 'lzo') return compression;
  throw new HiveletError('unsupported', `files cannot be written with the codec ${className}`, {
    hint: `use DefaultCodec, GzipCodec, SnappyCodec, Lz4Codec or ZStandardCodec, from ${CODEC_PACKAGE}`,
  });
}
