import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { parseJson } from '../../text/json';
import { isNumeric, isText } from '../../types';
import type { LineSplitter, SpanSpelling } from '../scan/line-splitter';
import type { Scanner } from '../scan/scanner';
import type { FieldColumn, JsonSpec } from '../spec';
import type { JsonColumns } from './lines';

// The table of keys, as `kernel/scan/json.ts` describes it.
const KEY_FIELDS = 5;
const MAX_KEYS = 1024;
const SPELLING_BYTES = 64 * 1024;

/** The kernel compares keys as they are spelt. It is told each spelling when it first meets it. */
export class JsonSplitter implements LineSplitter {
  readonly columns: readonly SpanSpelling[];
  private readonly wantsText: readonly boolean[];
  private readonly keys: Int32Array;
  private freeSpellings: Buffer;
  private keyCount = 0;

  constructor(
    spec: JsonSpec,
    fields: readonly FieldColumn[],
    private readonly reading: JsonColumns,
    memory: Allocator,
  ) {
    const hasPlainTimes = spec.timestampFormats === undefined;
    this.wantsText = fields.map(
      ({ type }) =>
        isText(type) || (hasPlainTimes && (type.kind === 'timestamp' || (type.kind === 'date' && !spec.bare))),
    );
    this.columns = fields.map(({ type }, place) => ({
      type,
      plain: (this.wantsText[place] && !spec.nullTexts?.length) || isNumeric(type) || type.kind === 'boolean',
      // JSON's grammar has seen to the spelling, but a double must also hold all the digits.
      strict: spec.bare && type.kind === 'double',
      dateOrder: type.kind === 'timestamp' ? 'unknown' : undefined,
      parse: (text) => reading.convert(place, this.wantsText[place] ? text : (parseJson(text) ?? null)),
    }));
    this.keys = zeroed(memory.int32s(KEY_FIELDS * (1 + MAX_KEYS)));
    this.freeSpellings = memory.bytes(SPELLING_BYTES);
  }

  split(scanner: Scanner, rows: Int32Array, spans: Int32Array): number {
    const { keys, columns } = this;
    for (let done = 0; ; ) {
      const lines = [...scanner.addresses(), inputAddress(rows), done, rows.length] as const;
      done = kernel.splitJsonLines(
        ...lines,
        outputAddress(keys),
        this.keyCount,
        scanner.mirror,
        columns.length,
        outputAddress(spans),
      );
      const [start, length] = keys;
      if (length === 0 || !this.learn(scanner.bytes.subarray(start, start + length))) return done;
    }
  }

  /** Gives whether there was room. */
  private learn(spelling: Buffer): boolean {
    const { keys, freeSpellings } = this;
    if (this.keyCount === MAX_KEYS || spelling.length > freeSpellings.length) return false;
    const key: string = JSON.parse(spelling.toString());
    const place = this.reading.keys.placeOf(key) ?? -1;
    if (place < 0) this.reading.onUnusedKey(key, false);
    freeSpellings.set(spelling);
    keys.set(
      [outputAddress(freeSpellings), spelling.length, place, this.wantsText[place] ? 1 : 0],
      KEY_FIELDS * ++this.keyCount,
    );
    this.freeSpellings = freeSpellings.subarray(spelling.length);
    return true;
  }
}
