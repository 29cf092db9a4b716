// Files that hivelet cannot read, known by their first bytes, so that they are refused by name.
import { HiveletError } from '../errors';

const FORMATS: readonly (readonly [magic: string, what: string, hint: string])[] = [
  ['PK\x03\x04', 'an Excel workbook or another zip archive', 'save the sheet as CSV, or unzip it'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook', 'save the sheet as CSV'],
  ['ORC', 'an ORC file', 'convert it to Parquet'],
  ['Obj\x01', 'an Avro file', 'convert it to Parquet'],
  ['SEQ', 'a SequenceFile', 'convert it to Parquet'],
  ['RCF', 'an RCFile', 'convert it to Parquet'],
  ['ARROW1', 'an Arrow file', 'convert it to Parquet'],
  ['SQLite format', 'an SQLite database', 'export the table as CSV'],
  ['%PDF', 'a PDF document', 'export its table as CSV'],
  ['PAR1', 'Parquet inside gzip', 'pipe it into hivelet, and select FROM stdin'],
  ['\x1f\x8b', 'gzip data inside gzip', 'pipe it through gunzip'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd', 'pipe it through unzstd, and select FROM stdin'],
  ['BZh', 'compressed with bzip2', 'pipe it through bunzip2, and select FROM stdin'],
  ['\xfd7zXZ', 'compressed with xz', 'pipe it through unxz, and select FROM stdin'],
  ['\xff\xfe', 'UTF-16 text', 'read it with --encoding utf-16le'],
  ['\xfe\xff', 'UTF-16 text', 'read it with --encoding utf-16be'],
];

/** For a file that has turned out not to be what was expected. */
export function foreignFileError(name: string, head: Buffer): HiveletError | undefined {
  const format = FORMATS.find(([magic]) => head.toString('latin1', 0, magic.length) === magic);
  return (
    format &&
    new HiveletError('unsupported', `${name} is ${format[1]}, which cannot be read as it is`, { hint: format[2] })
  );
}
