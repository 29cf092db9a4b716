// CSV whose cells are parted by more than one byte, such as `||`, `§` or a comma and spaces. The scan kernel knows
// only single bytes, so the text is rewritten on its way there, and gets the same checks and messages as any other.
import { HiveletError } from '../../errors';
import { chunksOf, fileOfStream } from '../../storage';
import { ByteStream } from '../../storage/byte-stream';
import { decodedBytes } from '../decode';
import type { FileReader, ReadRequest } from '../format';
import { CsvRows } from '../scan/csv-rows';
import { StreamReader } from '../scan/stream-reader';
import type { CsvSpec, InputFile } from '../spec';

const UNIT_SEPARATOR = '\x1f';
const [STAND_IN, SPACE, LINE_FEED, CARRIAGE_RETURN] = Buffer.from(`${UNIT_SEPARATOR} \n\r`);
const CHUNK_BYTES = 256 * 1024;

/** A query that widens a column reads on from where it stopped, in the same stream. */
const rewrittenPipes = new WeakMap<ByteStream, ByteStream>();

export function hasLongDelimiter({ delimiter, spaced }: CsvSpec): boolean {
  return spaced === true || Buffer.byteLength(delimiter) > 1;
}

export function longDelimiterReader(original: ReadRequest<CsvSpec>): FileReader {
  const { file, source } = original;
  const pipe = source.stream;
  const bytes = pipe?.rest() ?? decodedBytes(chunksOf(source, CHUNK_BYTES), file);
  const stream = (pipe && rewrittenPipes.get(pipe)) ?? new ByteStream(rewritten(bytes, file));
  if (pipe) rewrittenPipes.set(pipe, stream);
  const { delimiter, spaced } = file.format;
  const originalDelimiter = spaced ? `${delimiter} ` : delimiter;
  // After a stray quote the rewriting would be out of step with the rows, so there is no going on from one.
  const format: CsvSpec = { ...file.format, delimiter: UNIT_SEPARATOR, originalDelimiter, strayQuotes: 'error' };
  const request = { ...original, source: fileOfStream(file.name, stream), file: { ...file, format } };
  return new StreamReader(request, new CsvRows(request));
}

enum Place {
  RowStart,
  Comment,
  CellStart,
  Bare,
  Quoted,
  AfterQuote,
}

async function* rewritten(source: AsyncIterable<Uint8Array>, file: InputFile<CsvSpec>): AsyncGenerator<Uint8Array> {
  const delimiter = Buffer.from(file.format.delimiter);
  const comment = Buffer.from(file.format.comment ?? '');
  const [quote] = Buffer.from(file.format.quote ?? '"');
  const [escapeByte] = Buffer.from(file.format.escape ?? '');
  let isEscaped = false;
  let headerLeft = file.format.dataOffset;
  let place = Place.RowStart;
  /** What may be the start of a delimiter, or of a comment's mark, that the next chunk ends. */
  let carried = Buffer.alloc(0);
  for await (const chunk of source) {
    const bytes = Buffer.concat([carried, chunk]);
    let read = Math.min(headerLeft, bytes.length);
    let written = read;
    headerLeft -= read;
    while (read < bytes.length) {
      const byte = bytes[read];
      if (place === Place.RowStart && byte === comment[0]) {
        const matched = matchLength(bytes, read, comment);
        if (matched === comment.length) place = Place.Comment;
        else if (read + matched === bytes.length) break;
      }
      if (isEscaped || (byte === escapeByte && place !== Place.Comment)) {
        isEscaped = !isEscaped;
        if (place !== Place.Quoted) place = Place.Bare;
        bytes[written++] = bytes[read++];
        continue;
      }
      if (byte === delimiter[0] && place !== Place.Quoted && place !== Place.Comment) {
        const matched = matchLength(bytes, read, delimiter);
        if (matched === delimiter.length) {
          bytes[written++] = STAND_IN;
          read += matched;
          place = Place.CellStart;
          continue;
        }
        if (read + matched === bytes.length) break;
      }
      if (byte === STAND_IN && place !== Place.Quoted) {
        throw new HiveletError('data', `${file.name} holds the control character \\037 outside quotes`);
      }
      read++;
      if (byte === SPACE && (place === Place.CellStart || place === Place.RowStart) && file.format.spaced) continue;
      bytes[written++] = byte;
      place = placeAfter(place, byte, quote);
    }
    carried = bytes.subarray(read);
    yield bytes.subarray(0, written);
  }
  yield carried;
}

function matchLength(bytes: Buffer, at: number, delimiter: Buffer): number {
  let length = 1;
  while (length < delimiter.length && bytes[at + length] === delimiter[length]) length++;
  return length;
}

function placeAfter(place: Place, byte: number, quote: number | undefined): Place {
  if (place === Place.Quoted) return byte === quote ? Place.AfterQuote : Place.Quoted;
  if (byte === LINE_FEED || byte === CARRIAGE_RETURN) return Place.RowStart;
  if (place === Place.Comment) return place;
  return byte === quote && place !== Place.Bare ? Place.Quoted : Place.Bare;
}
