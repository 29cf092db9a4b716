// bzip2 packs each block of up to 900 kB in four steps: runs of a byte are shortened, the Burrows-Wheeler transform
// brings like bytes together, move-to-front turns those into small numbers, and Huffman codes spell the numbers.
// This undoes them in reverse order. Blocks are not aligned to bytes, and a file may be several streams end to end.
import { damaged } from '../columnar/errors';
import { undoRandomising } from './bzip2-randomised';
import { type Decoding, endsEarly } from './decoding';

const [STREAM_MARK, BLOCK_MARK, END_MARK] = [0x425a68, 0x314159265359, 0x177245385090];
const MAX_CODE_BITS = 20;
/** The Huffman code may change after this many symbols. */
const GROUP_SYMBOLS = 50;
/** More than the longest block can take, so that none runs out of input halfway. */
const LOOKAHEAD_BYTES = 2.5 * 2 ** 20;
const OUTPUT_BYTES = 256 * 1024;

const corrupt = (what: string): Error => damaged(`a block has ${what}`);

/** Reads the highest bit of each byte first. */
class BitReader {
  private bytes: Buffer = Buffer.alloc(0);
  private position = 0;
  private hasAll = false;

  get isAtEnd(): boolean {
    return this.position >= 8 * this.bytes.length;
  }

  *refill(): Decoding {
    const unread = this.bytes.subarray(this.position >>> 3);
    if (this.hasAll || unread.length >= LOOKAHEAD_BYTES) return;
    const more = yield LOOKAHEAD_BYTES;
    this.hasAll = more.length < LOOKAHEAD_BYTES;
    this.bytes = Buffer.concat([unread, more]);
    this.position &= 7;
  }

  /** Up to 24 bits. Past the end there are zeros. */
  peek(count: number): number {
    const { bytes, position } = this;
    const at = position >>> 3;
    const word = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    return (word << (position & 7)) >>> (32 - count);
  }

  skip(count: number): void {
    this.position += count;
    if (this.position > 8 * this.bytes.length) throw endsEarly();
  }

  read(count: number): number {
    if (count > 24) return this.read(count - 24) * 2 ** 24 + this.read(24);
    const bits = this.peek(count);
    this.skip(count);
    return bits;
  }

  alignToByte(): void {
    this.skip(-this.position & 7);
  }
}

/** A canonical Huffman code: the codes of one length are consecutive numbers, in the order of their symbols. */
class HuffmanCode {
  /** For each length, the first `MAX_CODE_BITS` bits that start a longer code. */
  private readonly limits = new Int32Array(MAX_CODE_BITS + 1);
  /** For each length, what to add to a code to get its place in `symbols`. */
  private readonly shifts = new Int32Array(MAX_CODE_BITS + 1);
  private readonly symbols: number[] = [];

  constructor(bits: BitReader, symbolCount: number) {
    let length = bits.read(5);
    const lengths = Array.from({ length: symbolCount }, () => {
      while (length >= 1 && length <= MAX_CODE_BITS) {
        if (!bits.read(1)) return length;
        length += bits.read(1) ? -1 : 1;
      }
      throw corrupt('a code of an impossible length');
    });
    for (let size = 1, code = 0; size <= MAX_CODE_BITS; size++, code *= 2) {
      this.shifts[size] = this.symbols.length - code;
      for (let symbol = lengths.indexOf(size); symbol >= 0; symbol = lengths.indexOf(size, symbol + 1), code++) {
        this.symbols.push(symbol);
      }
      this.limits[size] = code << (MAX_CODE_BITS - size);
    }
  }

  next(bits: BitReader): number {
    const ahead = bits.peek(MAX_CODE_BITS);
    for (let size = 1; size <= MAX_CODE_BITS; size++) {
      if (ahead >= this.limits[size]) continue;
      bits.skip(size);
      return this.symbols[(ahead >>> (MAX_CODE_BITS - size)) + this.shifts[size]];
    }
    throw corrupt('bits that are no code');
  }
}

function moveToFront(list: Uint8Array, place: number): number {
  const item = list[place];
  for (let at = place; at > 0; at--) list[at] = list[at - 1];
  list[0] = item;
  return item;
}

/** The bytes that occur in a block, from a bitmap of sixteen ranges and one for each range that is used. */
function readAlphabet(bits: BitReader): Uint8Array {
  const setBits = (map: number): number[] => [...Array(16).keys()].filter((bit) => map & (0x8000 >>> bit));
  return Uint8Array.from(
    setBits(bits.read(16)).flatMap((range) => setBits(bits.read(16)).map((bit) => 16 * range + bit)),
  );
}

/** The code of each group of symbols. */
function readCodes(bits: BitReader, symbolCount: number): HuffmanCode[] {
  const recent = Uint8Array.from(Array(bits.read(3)).keys());
  const selectors = Array.from({ length: bits.read(15) }, () => {
    for (let place = 0; place < recent.length; place++) if (!bits.read(1)) return moveToFront(recent, place);
    throw corrupt('a group without a code');
  });
  const codes = Array.from(recent, () => new HuffmanCode(bits, symbolCount));
  return selectors.map((selector) => codes[selector]);
}

/** Undoes the Huffman codes and move-to-front, and gives the block's length. */
function readTransformed(bits: BitReader, block: Int32Array): number {
  const recent = readAlphabet(bits);
  const endSymbol = recent.length + 1;
  let length = 0;
  let runWeight = 1;
  for (const code of readCodes(bits, endSymbol + 1)) {
    for (let count = 0; count < GROUP_SYMBOLS; count++) {
      const symbol = code.next(bits);
      if (symbol === endSymbol) return length;
      // The symbols 0 and 1 are the digits 1 and 2 of how often the front byte repeats, with the lowest digit first.
      const isRun = symbol < 2;
      const end = length + (isRun ? runWeight << symbol : 1);
      if (end > block.length) throw corrupt('more bytes than the file allows');
      const byte = moveToFront(recent, isRun ? 0 : symbol - 1);
      while (length < end) block[length++] = byte;
      runWeight = isRun ? 2 * runWeight : 1;
    }
  }
  throw corrupt('no end');
}

/** Undoes the Burrows-Wheeler transform. Above each byte it first notes the place of the byte that follows it. */
function restoreOrder(block: Int32Array, origin: number): Uint8Array {
  const places = new Int32Array(257);
  for (let at = 0; at < block.length; at++) places[block[at] + 1]++;
  for (let byte = 1; byte < 256; byte++) places[byte] += places[byte - 1];
  for (let at = 0; at < block.length; at++) block[places[block[at] & 0xff]++] |= at << 8;
  const ordered = new Uint8Array(block.length);
  for (let at = 0, entry = block[origin]; at < block.length; at++) {
    entry = block[entry >>> 8];
    ordered[at] = entry;
  }
  return ordered;
}

/** After four equal bytes comes the count of further copies. A block can grow fiftyfold, so it is given in parts. */
function* expandRuns(packed: Uint8Array): Generator<Uint8Array> {
  const output = Buffer.allocUnsafe(Math.min(OUTPUT_BYTES, 2 * packed.length) + 260);
  for (let at = 0; at < packed.length; ) {
    let length = 0;
    while (at < packed.length && length + 260 <= output.length) {
      const byte = packed[at++];
      let count = 1;
      for (; count < 4 && packed[at] === byte; at++) count++;
      if (count === 4) count += packed[at++] ?? 0;
      while (count-- > 0) output[length++] = byte;
    }
    yield output.subarray(0, length);
  }
}

/** The polynomial is that of gzip, but with the highest bit first. */
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  return crc;
});

function updateCrc(previous: number, bytes: Uint8Array): number {
  let crc = ~previous;
  for (let at = 0; at < bytes.length; at++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ bytes[at]];
  return ~crc;
}

/** Gives the block's checksum. */
function* decodeBlock(bits: BitReader, room: Int32Array): Decoding<number> {
  const expected = bits.read(32) | 0;
  const isRandomised = bits.read(1) === 1;
  const origin = bits.read(24);
  const length = readTransformed(bits, room);
  if (origin >= length) throw corrupt('its start outside itself');
  const ordered = restoreOrder(room.subarray(0, length), origin);
  if (isRandomised) undoRandomising(ordered);
  let crc = 0;
  for (const part of expandRuns(ordered)) {
    crc = updateCrc(crc, part);
    yield part;
  }
  if (crc !== expected) throw corrupt('a wrong checksum');
  return crc;
}

export function* decodeBzip2(): Decoding {
  const bits = new BitReader();
  for (yield* bits.refill(); !bits.isAtEnd; yield* bits.refill()) {
    const level = bits.read(24) === STREAM_MARK ? bits.read(8) - 0x30 : 0;
    if (level < 1 || level > 9) throw damaged('a stream lacks its signature');
    const room = new Int32Array(100_000 * level);
    let crc = 0;
    for (let mark = bits.read(48); mark !== END_MARK; mark = bits.read(48)) {
      if (mark !== BLOCK_MARK) throw corrupt('no mark at its start');
      crc = ((crc << 1) | (crc >>> 31)) ^ (yield* decodeBlock(bits, room));
      yield* bits.refill();
    }
    if (crc !== (bits.read(32) | 0)) throw damaged('a stream has a wrong checksum');
    bits.alignToByte();
  }
}
