import { Chalk, type ChalkInstance } from 'chalk';
import stringWidth from 'string-width';
import { printable } from '../../errors/wording';
import type { ByteBuilder } from '../../memory/bytes';
import { type Field, isNumeric } from '../../types';
import type { Batch } from '../../vectors/batch';
import type { FileWriter } from '../format';
import type { PrinterOptions } from './index';
import { type ShownRow, shownRows } from './shown';

/** Text is never cut shorter than this. If the columns still do not fit, each row is listed downwards. */
const NARROWEST = 12;
const ROWS_HELD_WITHOUT_TERMINAL = 1000;

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
const widthOf = (text: string): number => (isAscii(text) ? text.length : stringWidth(text));
const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

export function tablePrinter(fields: readonly Field[], options: PrinterOptions): FileWriter {
  return new TablePrinter(fields, options);
}

/** Holds a screenful of rows to size the columns, then streams, and widens the columns when later rows need it. */
class TablePrinter implements FileWriter {
  private readonly names: readonly string[];
  private readonly chalk: ChalkInstance;
  /** The widest value so far in each column. */
  private readonly widest: number[];
  /** The widths that the last row was drawn with, if a frame is open. */
  private drawn: readonly number[] | undefined;
  private held: ShownRow[] = [];
  private printed = 0;

  constructor(
    private readonly fields: readonly Field[],
    private readonly options: PrinterOptions,
  ) {
    this.names = fields.map(({ name }) => printable(name));
    this.widest = fields.map(() => 1);
    this.chalk = new Chalk({ level: options.colour ? 1 : 0 });
  }

  write(batch: Batch, out: ByteBuilder): void {
    this.held = this.held.concat(shownRows(batch, printable));
    if (this.printed + this.held.length >= (this.options.rows ?? ROWS_HELD_WITHOUT_TERMINAL)) this.flush(out);
  }

  finish(out: ByteBuilder): void {
    this.flush(out);
    this.closeFrame(out);
  }

  private flush(out: ByteBuilder): void {
    for (const row of this.held) {
      row.forEach((cell, column) => {
        this.widest[column] = Math.max(this.widest[column], widthOf(cell ?? 'NULL'));
      });
    }
    const widths = this.fittedWidths();
    if (widths?.join() !== this.drawn?.join()) {
      this.closeFrame(out);
      if (widths) this.openFrame(widths, out);
    }
    if (!widths && this.printed + this.held.length === 0) out.text(`${this.names.join('\n')}\n`);
    for (const row of this.held) {
      this.printed++;
      out.text(widths ? this.line(row, widths) : this.record(row));
    }
    this.held = [];
  }

  /** Narrows the widest columns until the table fits. A number or a date is never cut. */
  private fittedWidths(): number[] | undefined {
    const { fields, names, widest, options } = this;
    const room = (options.columns || Number.POSITIVE_INFINITY) - (3 * fields.length + 1);
    const wanted = widest.map((width, column) => Math.max(width, options.header ? widthOf(names[column]) : 0));
    if (sum(wanted) <= room) return wanted;
    const whole = fields.map(({ type }) => isNumeric(type) || type.kind === 'date' || type.kind === 'timestamp');
    for (let limit = room; limit >= NARROWEST; limit--) {
      const widths = wanted.map((width, column) =>
        Math.max(Math.min(width, limit), whole[column] ? widest[column] : 0),
      );
      if (sum(widths) <= room) return widths;
    }
    return undefined;
  }

  private openFrame(widths: readonly number[], out: ByteBuilder): void {
    this.drawn = widths;
    out.text(this.rule('┌┬┐', widths));
    if (this.options.header) out.text(this.line(this.names, widths, this.chalk.bold) + this.rule('├┼┤', widths));
  }

  private closeFrame(out: ByteBuilder): void {
    if (this.drawn) out.text(this.rule('└┴┘', this.drawn));
    this.drawn = undefined;
  }

  private rule([left, middle, right]: string, widths: readonly number[]): string {
    return `${this.chalk.dim(left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right)}\n`;
  }

  private line(row: ShownRow, widths: readonly number[], paint: (text: string) => string = String): string {
    const cells = row.map((cell, column) => {
      const text = clipped(cell ?? 'NULL', widths[column]);
      const painted = cell === null ? this.chalk.dim(text) : paint(text);
      const padding = ' '.repeat(Math.max(0, widths[column] - widthOf(text)));
      return isNumeric(this.fields[column].type) ? padding + painted : painted + padding;
    });
    const bar = this.chalk.dim('│');
    return `${bar} ${cells.join(` ${bar} `)} ${bar}\n`;
  }

  private record(row: ShownRow): string {
    const { names, chalk } = this;
    const nameWidth = names.reduce((width, name) => Math.max(width, widthOf(name)), 0);
    const lines = row.map((cell, column) => {
      const padding = ' '.repeat(nameWidth - widthOf(names[column]));
      return `${chalk.bold(names[column])}${padding} ${chalk.dim('│')} ${cell ?? chalk.dim('NULL')}\n`;
    });
    return `${chalk.dim(`── row ${this.printed} ──`)}\n${lines.join('')}`;
  }
}

function clipped(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  if (isAscii(text)) return `${text.slice(0, width - 1)}…`;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}
