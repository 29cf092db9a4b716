import { HiveletError } from '../errors';
import { counted } from '../errors/wording';
import { createPrinter, headerOf, type OutputFormat, rowEncodingOf } from '../formats/output';
import { ByteBuilder } from '../memory/bytes';
import type { EncodedRows, Explanation, Result, ResultRows } from '../session/connection';
import { planJson, planTree } from '../session/plan-text';
import type { ScriptOptions } from '../session/run-script';
import type { Field } from '../types';
import { reportError, reportNotice } from './messages';
import type { OutputFlags, SessionFlags } from './options';
import { print, printLines, STDERR, STDOUT, tell, terminalAt } from './output';
import { PLAIN, paletteFor } from './palette';
import { ProgressBar } from './progress';

/** Shows what statements give: rows on standard output, and all else on standard error. */
export class Presenter {
  private readonly screen = terminalAt(STDOUT);
  private readonly format: OutputFormat;
  /** Present when someone is watching, who also gets timings. */
  private readonly bar: ProgressBar | undefined;
  private startedAt = 0;

  constructor(private readonly flags: OutputFlags & Pick<SessionFlags, 'silent'>) {
    this.format = flags.format ?? (this.screen && flags.outDelimiter === undefined ? 'table' : 'csv');
    if (flags.outDelimiter !== undefined && this.format !== 'csv' && this.format !== 'excel') {
      throw new HiveletError('usage', `--out-delimiter is for csv and excel, not for ${this.format}`);
    }
    const watcher = flags.silent ? undefined : terminalAt(STDERR);
    this.bar = watcher && new ProgressBar(watcher);
  }

  /** Runs `work` with the options that bring its results here. */
  async present<T>(work: (options: ScriptOptions) => Promise<T>): Promise<T> {
    this.startedAt = Date.now();
    try {
      return await work({
        encoding: rowEncodingOf(this.format, this.flags.outDelimiter),
        widens: true,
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

  private async show(result: Result): Promise<void> {
    // Rows on the screen show progress well enough.
    if (this.screen) this.bar?.stop();
    const summary = await this.print(result);
    this.bar?.stop();
    const seconds = ((Date.now() - this.startedAt) / 1000).toFixed(2);
    if (this.bar && summary) tell(`${(await paletteFor(STDERR)).dim(`${summary} in ${seconds} s`)}\n`);
    this.startedAt = Date.now();
  }

  private async print(result: Result): Promise<string | undefined> {
    switch (result.kind) {
      case 'done':
        if (result.written === undefined) return undefined;
        return `${counted(result.written, 'row')} ${result.isChange ? 'changed' : 'written'}`;
      case 'encoded':
        return counted(await this.printEncoded(result), 'row');
      case 'rows':
        return counted(await this.printRows(result), 'row');
      case 'text':
        for await (const line of result.cursor) await print(`${line}\n`);
        return undefined;
      case 'plan':
        await printPlan(result);
        return undefined;
    }
  }

  private async printEncoded(result: EncodedRows): Promise<number> {
    await print(headerOf(result.encoding, this.headings(result), this.wantsHeader(result)));
    let count = 0;
    for await (const { bytes, rows } of result.cursor) {
      await print(bytes);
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
      colour: (await paletteFor(STDOUT)) !== PLAIN,
    });
    const out = new ByteBuilder();
    let count = 0;
    for await (const batch of result.cursor) {
      printer.write(batch, out);
      await print(out.contents());
      out.clear();
      count += batch.length;
    }
    printer.finish(out);
    await print(out.contents());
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

async function printPlan({ plan, json }: Explanation): Promise<void> {
  if (json) return printLines(planJson(plan));
  const { bold, cyan, green, dim } = await paletteFor(STDOUT);
  return printLines(planTree(plan, { id: (text) => bold(cyan(text)), figures: green, faint: dim }));
}
