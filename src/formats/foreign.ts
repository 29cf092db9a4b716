// Files that hivelet cannot read, known by their first bytes, so that they are refused by name.
import { HiveletError } from '../errors';
import { formatOfBytes } from './registry';
import { text } from './scan/format';

const HEAD_BYTES = 64;

const FORMATS: readonly (readonly [magic: string, what: string, hint: string])[] = [
  ['PK\x03\x04', 'an Excel workbook or another zip archive', 'save the sheet as CSV, or unzip it'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook', 'save the sheet as CSV'],
  ['ARROW1', 'an Arrow file', 'convert it to Parquet'],
  ['SQLite format', 'an SQLite database', 'export the table as CSV'],
  ['%PDF', 'a PDF document', 'export its table as CSV'],
  ['\x1f\x8b', 'gzip data inside other compression', 'pipe it through gunzip'],
  ['\x28\xb5\x2f\xfd', 'Zstandard data inside other compression', 'pipe it through unzstd, and select FROM stdin'],
  ['BZh', 'bzip2 data inside other compression', 'pipe it through bunzip2, and select FROM stdin'],
  ['\x04\x22\x4d\x18', "in the lz4 program's framing", 'pipe it through unlz4, and select FROM stdin'],
  ['\xff\x06\0\0sNaPpY', "in Snappy's own framing", 'unpack it, and select FROM stdin'],
  ['\x89LZO', 'compressed with lzop', 'pipe it through lzop -dc, and select FROM stdin'],
  ['\xfd7zXZ', 'compressed with xz', 'pipe it through unxz, and select FROM stdin'],
  ['\xff\xfe', 'UTF-16 text', 'read it with --encoding utf-16le'],
  ['\xfe\xff', 'UTF-16 text', 'read it with --encoding utf-16be'],
];

/** For a file that has turned out not to be what was expected. */
export function foreignFileError(name: string, head: Buffer): HiveletError | undefined {
  const known = formatOfBytes(head.subarray(0, HEAD_BYTES), Buffer.alloc(0));
  if (known !== text && !known.bareSpec) {
    return new HiveletError('unsupported', `${name} holds ${known.name}, which does not say what its columns are`, {
      hint: `declare a table over its folder: CREATE EXTERNAL TABLE t (...) STORED AS ${known.name.toUpperCase()} LOCATION '...'`,
    });
  }
  if (known !== text) {
    // A format that can be read gets here only inside another wrapping, such as gzip.
    const hint = 'unpack it, or pipe it into hivelet and select FROM stdin';
    return new HiveletError('unsupported', `${name} holds ${known.name}, which cannot be read as it is`, { hint });
  }
  const format = FORMATS.find(([magic]) => head.toString('latin1', 0, magic.length) === magic);
  return (
    format &&
    new HiveletError('unsupported', `${name} is ${format[1]}, which cannot be read as it is`, { hint: format[2] })
  );
}
