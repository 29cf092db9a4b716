// One result as a file: what `-o` names, or standard output when the format is not text.
import { extname } from 'node:path';
import { HiveletError } from '../errors';
import { compressionOfName, withoutCompressionExtension } from '../formats/compression';
import type { FileFormat } from '../formats/format';
import { OUTPUT_FORMATS, type OutputFormat } from '../formats/output';
import { type Packer, resultFormats, resultPacker, resultWriter } from '../formats/results';
import { ownerOfThread } from '../memory/addresses';
import { ByteBuilder } from '../memory/bytes';
import { thread } from '../memory/kernel';
import type { ResultRows } from '../session/connection';
import { Budget } from '../spill/budget';
import { OutputFile } from '../storage/output-file';
import { reportNotice } from './messages';
import type { OutputFlags, SessionFlags } from './options';
import { print, STDOUT, terminalAt } from './output';

const TEXT_EXTENSIONS = new Map<string, OutputFormat>([
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.json', 'json'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
]);

/** These are for people, who can tell one result from the next. */
const REPORT_FORMATS: readonly (OutputFormat | undefined)[] = ['table', 'markdown', 'hive'];

const USUAL_BUDGET = 512 * 2 ** 20;

type Flags = Pick<OutputFlags, 'format' | 'output'> & Pick<SessionFlags, 'memory' | 'hiveconf'>;

export class ResultFile {
  /** One of these two is set. */
  readonly textFormat?: OutputFormat;
  private readonly fileFormat?: FileFormat;
  /** Absent for standard output. */
  private readonly file?: OutputFile;
  private readonly packed = new ByteBuilder();
  private pack?: Packer;
  private results = 0;
  private wholeResults = 0;

  static async open(flags: Flags): Promise<ResultFile> {
    const compression = compressionOfName(flags.output?.toLowerCase() ?? '');
    const result = new ResultFile(flags);
    if (!compression) return result;
    if (result.fileFormat) refuse(`${result.fileFormat.name} compresses its own data`, 'leave out the last extension');
    result.pack = await resultPacker(compression);
    return result;
  }

  private constructor(private readonly flags: Flags) {
    const { output, format = formatOfName(output ?? '') } = flags;
    this.textFormat = OUTPUT_FORMATS.find((name) => name === format);
    this.fileFormat = this.textFormat ? undefined : resultFormats().get(format);
    this.file = output === undefined ? undefined : new OutputFile(output);
    if (this.fileFormat && (this.file ? this.file.isTerminal : terminalAt(STDOUT))) {
      refuse(`${this.fileFormat.name} cannot be shown on a terminal`, 'name a file with -o, or redirect the output');
    }
  }

  /** Nothing else may then be printed on standard output. */
  get takesStandardOutput(): boolean {
    return !this.file;
  }

  beginResult(): void {
    if (this.results++ === 0 || REPORT_FORMATS.includes(this.textFormat)) return;
    const name = this.file?.name ?? `a ${this.fileFormat?.name} file`;
    refuse(`this statement gives a second result, and ${name} holds only one`, 'run each query by itself');
  }

  endResult(): void {
    this.wholeResults++;
  }

  async write(output: Uint8Array | string, isLast = false): Promise<void> {
    let bytes = typeof output === 'string' ? Buffer.from(output) : output;
    if (this.pack && (bytes.length > 0 || isLast)) {
      this.packed.clear();
      this.pack(bytes, this.packed, isLast);
      bytes = this.packed.contents();
    }
    await (this.file ? this.file.write(bytes) : print(bytes));
  }

  /** Writes a result in a format that is not text, and gives the count of its rows. */
  async writeRows({ fields, cursor, context }: ResultRows): Promise<number> {
    const { memory: memoryBudget = USUAL_BUDGET, hiveconf } = this.flags;
    const terms = { limit: memoryBudget, usedPages: new Int32Array(1), threads: 1, refuseAll: false };
    const memory = new Budget({ ...terms, owner: ownerOfThread(thread.id) }).reserve('the result');
    const writer = await resultWriter(this.fileFormat as FileFormat, {
      fields,
      context: context ?? { now: Date.now(), database: '', user: '', settings: new Map(hiveconf), plugins: [] },
      memory,
      memoryBudget,
      notice: reportNotice,
    });
    const out = new ByteBuilder();
    let count = 0;
    for await (const batch of cursor) {
      if (batch.length > 0) writer.write(batch, out);
      await this.write(out.contents());
      out.clear();
      count += batch.length;
    }
    writer.finish(out);
    await this.write(out.contents());
    memory.release();
    return count;
  }

  /** Called once every statement has succeeded. Until then a file of that name is as it was. */
  async commit(): Promise<void> {
    if (this.results === 0) refuse(`no statement gave rows, so ${this.file?.name ?? 'a file'} was not written`);
    // A script may go on after a failure.
    if (this.wholeResults < this.results)
      refuse(`a result failed, so ${this.file?.name ?? 'the file'} was not finished`);
    await this.write('', true);
    this.file?.commit();
  }
}

function formatOfName(name: string): string {
  const extension = extname(withoutCompressionExtension(name)).toLowerCase();
  const binary = [...resultFormats()].flatMap(([format, { extensions }]) =>
    extensions.map((each) => [each, format] as const),
  );
  const known = new Map<string, string>([...TEXT_EXTENSIONS, ...binary]);
  return (
    known.get(extension) ??
    refuse(
      `the name ${name} does not tell a format`,
      `give --format, or end it in one of ${[...known.keys()].join(' ')}`,
    )
  );
}

function refuse(message: string, hint?: string): never {
  throw new HiveletError('usage', message, { hint });
}
