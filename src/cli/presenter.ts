import { HiveletError } from '../errors';
import { counted } from '../errors/wording';
import { createPrinter, headerOf, OUTPUT_FORMATS, type OutputFormat, rowEncodingOf } from '../formats/output';
import { ByteBuilder } from '../memory/bytes';
import type { EncodedRows, Explanation, Result, ResultRows } from '../session/connection';
import { planJson, planTree } from '../session/plan-text';
import type { ScriptOptions } from '../session/run-script';
import type { Field } from '../types';
import { reportError, reportNotice } from './messages';
import type { OutputFlags, SessionFlags } from './options';
import { print, STDERR, STDOUT, tell, terminalAt } from './output';
import { PLAIN, paletteFor } from './palette';
import { ProgressBar } from './progress';
import type { ResultFile } from './result-file';

/**
 * A file with a schema cannot have a column widened after its first row. A fetch task gives rows before it has read all
 * its input, and a staged plan does not.
 */
const FINAL_TYPES: ScriptOptions = { settings: [['hive.fetch.task.conversion', 'none']] };

/** Shows what statements give: rows on standard output, and all else on standard error. */
export class Presenter {
  /** The terminal, if rows go to one. */
  private readonly screen = this.file ? undefined : terminalAt(STDOUT);
  private readonly format: OutputFormat;
  /** Present when someone is watching, who also gets timings. */
  private readonly bar: ProgressBar | undefined;
  private startedAt = 0;

  constructor(
    private readonly flags: OutputFlags & Pick<SessionFlags, 'silent'>,
    /** Where rows go, unless they are text for standard output. */
    private readonly file?: ResultFile,
  ) {
    const named = file ? file.textFormat : OUTPUT_FORMATS.find((format) => format === flags.format);
    this.format = named ?? (this.screen && flags.outDelimiter === undefined ? 'table' : 'csv');
    if (flags.outDelimiter !== undefined && (this.isBinary || (this.format !== 'csv' && this.format !== 'excel'))) {
      throw new HiveletError('usage', `--out-delimiter is for csv and excel, not for ${named ?? 'a binary format'}`);
    }
    const watcher = flags.silent ? undefined : terminalAt(STDERR);
    this.bar = watcher && new ProgressBar(watcher);
  }

  /** Runs `work` with the options that bring its results here. */
  async present<T>(work: (options: ScriptOptions) => Promise<T>): Promise<T> {
    this.startedAt = Date.now();
    try {
      return await work({
        ...(this.isBinary
          ? FINAL_TYPES
          : { encoding: rowEncodingOf(this.format, this.flags.outDelimiter), widens: true }),
        onStart: (progress) => this.bar?.follow(progress),
        onNotice: (message) => {
          this.bar?.erase();
          reportNotice(message);
        },
        onResult: (result) => this.show(result),
      });
    } finally {
      this.bar?.stop();
    }
  }

  /** For a failure that the script goes on after. */
  async showError(error: HiveletError): Promise<void> {
    this.bar?.stop();
    await reportError(error);
  }

  private get isBinary(): boolean {
    return this.file !== undefined && this.file.textFormat === undefined;
  }

  private emit(rows: Uint8Array | string): Promise<void> {
    return this.file ? this.file.write(rows) : print(rows);
  }

  private async show(result: Result): Promise<void> {
    // Rows on the screen show progress well enough.
    if (this.screen) this.bar?.stop();
    const file = result.kind === 'encoded' || result.kind === 'rows' ? this.file : undefined;
    file?.beginResult();
    const summary = await this.print(result);
    file?.endResult();
    this.bar?.stop();
    const seconds = ((Date.now() - this.startedAt) / 1000).toFixed(2);
    if (this.bar && summary) tell(`${(await paletteFor(STDERR)).dim(`${summary} in ${seconds} s`)}\n`);
    this.startedAt = Date.now();
  }

  private async print(result: Result): Promise<string | undefined> {
    const { file } = this;
    const say = file?.takesStandardOutput ? tell : print;
    switch (result.kind) {
      case 'done':
        if (result.written === undefined) return undefined;
        return `${counted(result.written, 'row')} ${result.isChange ? 'changed' : 'written'}`;
      case 'encoded':
        return counted(await this.printEncoded(result), 'row');
      case 'rows':
        return counted(await (file && this.isBinary ? file.writeRows(result) : this.printRows(result)), 'row');
      case 'text':
        for await (const line of result.cursor) await say(`${line}\n`);
        return undefined;
      case 'plan':
        await say((await planLines(result)).map((line) => `${line}\n`).join(''));
        return undefined;
    }
  }

  private async printEncoded(result: EncodedRows): Promise<number> {
    await this.emit(headerOf(result.encoding, this.headings(result), this.wantsHeader(result)));
    let count = 0;
    for await (const { bytes, rows } of result.cursor) {
      await this.emit(bytes);
      count += rows;
    }
    return count;
  }

  private async printRows(result: ResultRows): Promise<number> {
    const printer = await createPrinter(this.format, this.headings(result), {
      header: this.wantsHeader(result),
      delimiter: this.flags.outDelimiter,
      columns: this.screen?.columns || undefined,
      rows: this.screen?.rows || undefined,
      colour: !this.file && (await paletteFor(STDOUT)) !== PLAIN,
    });
    const out = new ByteBuilder();
    let count = 0;
    for await (const batch of result.cursor) {
      printer.write(batch, out);
      await this.emit(out.contents());
      out.clear();
      count += batch.length;
    }
    printer.finish(out);
    await this.emit(out.contents());
    return count;
  }

  private wantsHeader({ hiveHeader }: ResultRows | EncodedRows): boolean {
    return this.flags.outHeader !== false && (this.format !== 'hive' || hiveHeader !== undefined);
  }

  private headings({ fields, hiveHeader }: ResultRows | EncodedRows): readonly Field[] {
    if (this.format !== 'hive' || !hiveHeader) return fields;
    return fields.map(({ type }, index) => ({ name: hiveHeader[index], type }));
  }
}

async function planLines({ plan, json }: Explanation): Promise<readonly string[]> {
  if (json) return planJson(plan);
  const { bold, cyan, green, dim } = await paletteFor(STDOUT);
  return planTree(plan, { id: (text) => bold(cyan(text)), figures: green, faint: dim });
}
