import type { Allocator } from '../../../memory';
import { ensureCapacity, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { STRING } from '../../../types';
import { gatherInt32s, type TextVector } from '../../../vectors';
import { vectorOf } from '../../../vectors/builder';
import { ENCODING, ENCODING_KIND } from '../layout';
import { MessageBuilder } from '../protobuf';
import { ColumnWriter, lengthsOf, type WrittenColumn, widened } from './column';
import { Dictionary } from './dictionary';
import { OutputStream, RunWriter } from './output-stream';

/** Texts are copied this many at a time, so that a stream holds little more than one chunk uncompressed. */
const STEP = 512;

/** As in Hive, this many values show whether a dictionary is worth having. */
const TRIAL_VALUES = 10_000;

/**
 * A text column starts each stripe with a dictionary, and drops it if too many of its values turn out to be distinct.
 * The file's dictionary is sorted, so the codes cannot be encoded until the stripe ends.
 */
export class TextWriter extends ColumnWriter<TextVector> {
  private direct: { readonly data: OutputStream; readonly lengths: RunWriter } | undefined = undefined;
  private readonly dictionary = new Dictionary(this.target.memory);
  private codes: Int32Array = new Int32Array(0);
  private codeCount = 0;
  /** Where each finished row group ends among the codes. */
  private readonly groupEnds: number[] = [];

  override endGroup(arena: Allocator): void {
    this.groupEnds.push(this.codeCount);
    super.endGroup(arena);
  }

  override finish(arena: Allocator): WrittenColumn {
    if (!this.direct && !this.isDictionaryWorthwhile()) this.dropDictionary(arena);
    if (this.direct) return super.finish(arena);
    const { entries, ranks } = this.dictionary.sorted(arena);
    const data = this.openRuns('data', 'unsigned');
    this.groupEnds.forEach((end, group) => {
      const codes = this.codes.subarray(this.groupEnds[group - 1] ?? 0, end);
      data.append(widened(gatherInt32s(ranks, codes, arena), arena));
      data.mark();
    });
    const [bytes, lengths] = [new OutputStream(this.target), new RunWriter(this.target, 'unsigned')];
    appendTexts(entries, bytes, lengths, arena);
    const column = super.finish(arena);
    return {
      ...column,
      streams: [
        ...column.streams,
        { kind: 'length', chunks: lengths.finish() },
        { kind: 'dictionary', chunks: bytes.finish() },
      ],
      encoding: new MessageBuilder()
        .number(ENCODING.kind, ENCODING_KIND.dictionaryV2)
        .number(ENCODING.dictionarySize, entries.length),
    };
  }

  protected encode(vector: TextVector, arena: Allocator): void {
    const { type } = this.column;
    const texts = type.kind === 'char' ? padded(vector, type.length, arena) : vector;
    this.statistics.sum += texts.byteCount();
    if (!this.direct && type.kind === 'binary') this.dropDictionary(arena);
    if (this.direct) {
      this.statistics.addTexts(texts, arena);
      appendTexts(texts, this.direct.data, this.direct.lengths, arena);
      return;
    }
    this.codes = ensureCapacity(this.codes, this.codeCount + texts.length, this.target.memory);
    const codes = this.codes.subarray(this.codeCount, this.codeCount + texts.length);
    this.dictionary.intern(texts, codes, arena);
    this.statistics.addTexts(this.dictionary.size < texts.length ? this.dictionary.inUse(codes, arena) : texts, arena);
    this.codeCount += texts.length;
    if (this.codeCount >= TRIAL_VALUES && !this.isDictionaryWorthwhile()) this.dropDictionary(arena);
  }

  private isDictionaryWorthwhile(): boolean {
    const { size } = this.dictionary;
    return size > 0 && size <= this.target.options.dictionaryThreshold * this.codeCount;
  }

  /** Writes out the values so far, row group by row group. */
  private dropDictionary(arena: Allocator): void {
    const [data, lengths] = [this.openBytes('data'), this.openRuns('length', 'unsigned')];
    const entries = this.dictionary.entries();
    [...this.groupEnds, this.codeCount].forEach((end, group) => {
      if (group > 0) for (const stream of [data, lengths]) stream.mark();
      const codes = this.codes.subarray(this.groupEnds[group - 1] ?? 0, end);
      appendTexts(entries.gather(codes, arena), data, lengths, arena);
    });
    this.direct = { data, lengths };
    this.dictionary.free();
    this.target.memory.free(this.codes);
  }
}

function appendTexts(vector: TextVector, data: OutputStream, lengths: RunWriter, arena: Allocator): void {
  lengths.append(lengthsOf(vector, arena));
  const offsets = arena.int32s(STEP + 1);
  offsets[0] = 0;
  for (let start = 0; start < vector.length; start += STEP) {
    const texts = vector.slice(start, start + STEP);
    data.write(texts.byteCount(), (out) => {
      kernel.packText(...texts.addresses(), texts.length, out, outputAddress(offsets));
      return offsets[texts.length];
    });
  }
}

/** Hive stores a CHAR at its full length, and compares it with the statistics in that form. */
function padded(vector: TextVector, length: number, arena: Allocator): TextVector {
  const texts = Array.from({ length: vector.length }, (_, row) => {
    const text = vector.get(row) as string;
    return text + ' '.repeat(Math.max(0, length - [...text].length));
  });
  return vectorOf(STRING, texts, arena) as TextVector;
}
