// CSV's rules on top of the scanner: quotes, escapes, comment lines and NULL markers. A window that has nothing but
// well-placed quotes is indexed in blocks. Any other takes the kernel's plain loop, which can tell what is wrong.
import { HiveletError } from '../../errors';
import { LIMITS, rowLimitText } from '../../errors/limits';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { NullMask } from '../../vectors';
import type { CsvSpec } from '../spec';
import { type Cells, type Indexed, isConvertible, Scanner } from './scanner';
import { CR, LF, type TextWindow } from './window';

const DOUBLE_QUOTE = 0x22;
const NONE = -1;
/** As `kernel/scan/irregular-rows.ts` numbers them. */
const RECOVERIES = { error: 0, reject: 1, text: 2 } as const;
const NO_ROWS: ReadonlySet<number> = new Set();

const byteOf = (character: string | undefined): number => (character ? character.charCodeAt(0) : NONE);

export class CsvScanner extends Scanner {
  /** The indexed rows whose quotes cannot be right. Each is one line, cut as if it had no quotes. */
  brokenRows = NO_ROWS;
  /** The text needed the plain loop, so its rows need a look one by one. */
  isIrregular = false;
  private hasComments = false;
  private hasEscapes = false;
  private readonly quote: number;
  private readonly escape: number;
  private readonly comment: Buffer;
  private readonly nullTexts: readonly Buffer[];

  constructor(private readonly spec: CsvSpec) {
    super({ delimiter: byteOf(spec.delimiter), quoted: spec.quote !== '' || spec.escape !== undefined });
    this.quote = byteOf(spec.quote ?? '"');
    this.escape = byteOf(spec.escape);
    this.comment = Buffer.from(spec.comment ?? '');
    this.nullTexts = (spec.nullTexts ?? []).map((text) => Buffer.from(text));
  }

  override indexRegular(start: number, end: number): Indexed | undefined {
    const { comment, strayQuotes } = this.spec;
    const text = this.bytes.subarray(start, end);
    const lines = this.bytes.subarray(start - 1, end);
    this.brokenRows = NO_ROWS;
    this.isIrregular = false;
    this.hasEscapes = this.escape !== NONE && text.includes(this.escape);
    this.hasComments = comment !== undefined && (lines.includes(`\n${comment}`) || lines.includes(`\r${comment}`));
    if (this.hasEscapes || this.hasComments) return undefined;
    const hasQuotes = this.quote !== NONE && text.includes(this.quote);
    const indexed = this.indexBlocks(start, end, hasQuotes ? this.quote : NONE, strayQuotes === 'text');
    // A line end after the last whole row lies past an open quote. Only the plain loop can go on if that never closes.
    const mayNeverClose =
      indexed && strayQuotes === 'reject' && this.holdsLineEnd(this.rowStart(indexed.rowCount), end);
    return mayNeverClose ? undefined : indexed;
  }

  protected override indexIrregular(start: number, end: number, endsFile: boolean): Indexed & { openQuoteAt: number } {
    const { strayQuotes = 'error', width, trailingDelimiter } = this.spec;
    const [text, cuts, rowCuts] = this.addresses();
    const faults = this.selection;
    const rowCount = kernel.indexIrregularRows(
      text,
      start,
      end,
      endsFile,
      this.dialect.delimiter,
      this.quote,
      this.escape,
      inputAddress(this.comment),
      this.comment.length,
      RECOVERIES[strayQuotes],
      trailingDelimiter ? width + 1 : width,
      LIMITS.rowBytes,
      cuts,
      rowCuts,
      outputAddress(faults),
    );
    this.isIrregular = true;
    this.brokenRows = new Set(faults.subarray(3, 3 + faults[2]));
    return { rowCount, strayTextAt: faults[0], openQuoteAt: faults[1] };
  }

  holdsLineEnd(start: number, end: number): boolean {
    const text = this.bytes.subarray(start, end);
    return text.includes(LF) || text.includes(CR);
  }

  isComment(row: number): boolean {
    const start = this.rowStart(row);
    return this.hasComments && this.comment.equals(this.bytes.subarray(start, start + this.comment.length));
  }

  override checkQuotes(window: TextWindow, start: number, end: number): void {
    const { strayTextAt, openQuoteAt } = this.indexIrregular(start, end, window.fileEnd !== undefined);
    if (!openQuoteAt || !(strayTextAt || window.fileEnd !== undefined || end - start > window.rowLimit)) return;
    const position = window.positionOf(openQuoteAt);
    const hint =
      this.escapeHint(openQuoteAt, strayTextAt || end) ??
      'inside a quoted cell, write each quote twice; --quote none reads quotes as text, and --rejects sets such rows aside';
    if (strayTextAt) {
      const { line } = window.positionOf(strayTextAt);
      const where = line === position.line ? '' : `, on line ${line}`;
      const message = `text follows the closing quote of the cell that opens here${where}`;
      throw new HiveletError('data', message, { position, hint });
    }
    const limit = window.fileEnd === undefined ? ` within the limit of ${rowLimitText(window.rowLimit)} for a row` : '';
    throw new HiveletError('data', `the quote that opens here is never closed${limit}`, { position, hint });
  }

  /** The way out of an error, if this text looks as if a backslash were its escape. */
  escapeHint(start: number, end: number): string | undefined {
    const text = this.bytes.subarray(start, end);
    const isEscaped = (byte: number): boolean => byte !== NONE && text.includes(Buffer.of(0x5c, byte));
    return this.escape === NONE && (isEscaped(this.quote) || isEscaped(this.dialect.delimiter))
      ? "if a backslash escapes the character after it, give --escape '\\'"
      : undefined;
  }

  /** Takes quotes and escapes off cells, and empties those that are NULL. */
  override clean({ starts, ends }: Cells, allocator: Allocator): NullMask {
    const { quote, mirror } = this;
    const nulls = allocator.bytes(starts.length);
    const cells = [outputAddress(this.bytes), outputAddress(starts), outputAddress(ends), starts.length] as const;
    for (const marker of this.nullTexts) kernel.emptyCellsEqualTo(...cells, inputAddress(marker), marker.length);
    const [delimiter] = Buffer.from(this.spec.originalDelimiter ?? this.spec.delimiter);
    const isRegular = !this.hasEscapes && this.brokenRows.size === 0 && (quote === DOUBLE_QUOTE || quote === NONE);
    const hasNulls = isRegular
      ? kernel.cleanCells(...cells, quote === NONE ? 0 : mirror, 0, 0, outputAddress(nulls))
      : kernel.cleanIrregularCells(...cells, mirror, delimiter, quote, this.escape, outputAddress(nulls));
    return hasNulls ? nulls : null;
  }

  override get hasConvertibleNull(): boolean {
    return this.nullTexts.some(isConvertible);
  }
}
