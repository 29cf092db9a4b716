import { type Catalog, fullName, type Table } from '../catalog';
import { HiveletError, type Span } from '../errors';
import type { BarePartition, BareTable, SizeListener } from '../formats/bare';
import { blamesContents, checkBlamedFiles } from '../formats/integrity';
import { TypeMisfit } from '../formats/misfit';
import { measureFooter } from '../formats/row-estimate';
import { type InputFile, setsRowsAside } from '../formats/spec';
import type { QueryContext } from '../settings';
import { typeName } from '../types';
import type { BareInput, BareName, BareTables } from './bare-tables';
import { Pipe } from './pipe';
import { TableMeasurements } from './statistics';
import type { TableSource } from './table-source';
import { measureTable, warehouseSource } from './warehouse';

/** Bare files or a pipe. Their types are guesses, so the binder is told how they were made. */
export interface BareSource extends TableSource {
  readonly sampled: BareTable;
}

type Wanted = BareName & { readonly span?: Span };

/**
 * What one statement reads. A scan may meet a value that does not fit the type which a bare file's sample suggested.
 * The column is then widened here, and the statement is planned again with the types that this holds.
 */
export class StatementSources {
  private readonly inputs = new Map<string, BareInput | undefined>();
  private readonly tables = new Map<BareInput, BareTable>();
  /** By the name of a declared table, or by the input of a bare one. */
  private readonly measurements = new Map<string | BareInput, TableMeasurements>();
  private readonly remoteMeasurements: TableMeasurements[] = [];
  /** All scans of a table get one source, which is how the planner knows that they read the same rows. */
  private readonly sources = new Map<Table | BareTable, TableSource>();
  /** The files of the plan that was started last. */
  private scanned: readonly InputFile[] = [];

  constructor(
    private readonly all: BareTables,
    private readonly notice: (message: string) => void,
  ) {}

  /** The pipes that the statement reads, by the path that their files have in a plan. */
  get pipes(): ReadonlyMap<string, Pipe> {
    const pipes = [...this.inputs.values()].filter((input) => input instanceof Pipe);
    return new Map(pipes.map((pipe) => [pipe.file.path, pipe]));
  }

  /** Rows that have been read can be read again, which is untrue of a pipe that keeps no copy. */
  get canRewind(): boolean {
    return [...this.pipes.values()].every(({ spool }) => spool);
  }

  /** Samples those of the names that are bare tables, so that `get` can answer at once. */
  async open(names: readonly Wanted[], onSize?: SizeListener): Promise<void> {
    for (const name of names.filter((wanted) => !this.inputs.has(keyOf(wanted)))) {
      await this.opening(name, async () => this.inputs.set(keyOf(name), this.all.find(name)));
    }
    // One program may feed several pipes, in turn or in step. It would stall on any that is not being read.
    const { pipes } = this;
    if (pipes.size > 1) await Promise.all([...pipes.values()].map((pipe) => pipe.copyAll()));
    for (const name of names) {
      const input = this.inputs.get(keyOf(name));
      if (input === undefined || this.tables.has(input)) continue;
      await this.opening(name, async () => this.keep(input, await this.all.open(input, onSize)));
    }
  }

  /** Reads one footer of each columnar table, among these and the bare ones, for the planner's estimates. */
  async measure(catalog: Catalog, tables: readonly Table[]): Promise<void> {
    const { measurements } = this;
    this.sources.clear();
    for (const table of tables) {
      const name = fullName(table);
      if (measurements.has(name)) continue;
      const isRemote = table.origin !== undefined || catalog.paths.isInS3(table.location);
      const measured = new TableMeasurements(isRemote ? undefined : await measureTable(catalog, table));
      measurements.set(name, measured);
      if (isRemote) this.remoteMeasurements.push(measured);
    }
    for (const [input, { partitions }] of this.tables) {
      if (measurements.has(input)) continue;
      const file = partitions.at(-1)?.files.find(({ rows, isPipe }) => rows && !isPipe);
      measurements.set(input, new TableMeasurements(file && (await measureFooter(file))));
    }
  }

  /**
   * A remote table is measured only after a first plan has pruned it, so that no other partition is fetched or listed.
   * This gives whether the statement is worth planning again.
   */
  async measureScanned(): Promise<boolean> {
    const learned = await Promise.all(this.remoteMeasurements.map((measurements) => measurements.measureScanned()));
    return learned.includes(true);
  }

  declared(catalog: Catalog, table: Table, context: QueryContext): TableSource {
    return this.once(table, () => warehouseSource(catalog, table, context, this.measurements.get(fullName(table))));
  }

  get(name: BareName): BareSource | undefined {
    const input = this.inputs.get(keyOf(name));
    if (input === undefined) return undefined;
    const table = this.tables.get(input);
    return table && this.once(table, () => sourceOf(table, this.measurements.get(input)));
  }

  /** Has a column of a bare table read as it is spelt, in place of the type that was guessed for it. */
  readAsText(name: BareName, column: string): void {
    const input = this.inputs.get(keyOf(name));
    const table = input === undefined ? undefined : this.tables.get(input);
    if (input === undefined || !table) return;
    // A value that has twice failed to fit leaves no type but STRING.
    const misfit = { path: '', column, text: '""' };
    this.tables.set(input, table.widened(misfit).widened(misfit));
  }

  /** Notes the files of a plan that is about to run, those of declared tables too. */
  beginScan(files: readonly InputFile[]): void {
    this.all.rejects?.protect(files.map(({ path }) => path));
    this.scanned = files;
  }

  flushRejects(): void {
    const message = this.all.rejects && this.scanned.some(setsRowsAside) ? this.all.rejects.flush() : undefined;
    if (message) this.notice(message);
  }

  /** Mends what made the last scan fail, and says how. An error that cannot be mended is thrown again, or its cause is. */
  async recover(error: unknown): Promise<string> {
    const type = error instanceof TypeMisfit ? this.widen(error) : undefined;
    if (error instanceof TypeMisfit && type !== undefined) {
      const { position } = error.details;
      const place = position ? `${position.file}:${position.line}: ` : '';
      return `${place}column ${error.misfit.column} is read as ${type} from the value '${error.misfit.text}' on`;
    }
    await checkBlamedFiles(error, this.scanned);
    await this.checkBlamedPipes(error);
    throw error;
  }

  private once<Source extends TableSource>(table: Table | BareTable, make: () => Source): Source {
    if (!this.sources.has(table)) this.sources.set(table, make());
    return this.sources.get(table) as Source;
  }

  private async opening(name: Wanted, step: () => Promise<unknown>): Promise<void> {
    try {
      await step();
    } catch (error) {
      await this.checkBlamedPipes(error);
      throw error instanceof HiveletError ? error.withDefaults({ span: name.span }) : error;
    }
  }

  private async checkBlamedPipes(error: unknown): Promise<void> {
    for (const pipe of this.pipes.values()) if (blamesContents(error, pipe.file.name)) await pipe.checkIntact();
  }

  private keep(input: BareInput, table: BareTable): void {
    this.all.rejects?.protect(table.partitions.flatMap(({ files }) => files.map(({ path }) => path)));
    const told = this.tables.get(input)?.notices ?? [];
    this.tables.set(input, table);
    for (const message of table.notices) if (!told.includes(message)) this.notice(message);
  }

  /** Makes room for a value that did not fit, and names the new type. It gives nothing if the type is fixed. */
  private widen({ misfit }: TypeMisfit): string | undefined {
    const name = misfit.column.toLowerCase();
    let wider: string | undefined;
    for (const [input, table] of this.tables) {
      const index = table.fields.findIndex((field) => field.name.toLowerCase() === name);
      const holdsFile = table.partitions.some(({ files }) => files.some(({ path }) => path === misfit.path));
      if (index < 0 || table.fixedTypes.has(name) || !holdsFile) continue;
      const widened = table.widened(misfit);
      this.keep(input, widened);
      wider = typeName(widened.fields[index].type);
    }
    return wider;
  }
}

function keyOf(name: BareName): string {
  return name.kind === 'path' ? `'${name.path}'` : name.name;
}

function sourceOf(sampled: BareTable, measurements = new TableMeasurements()): BareSource {
  const { name, fields, partitionFields, partitions } = sampled;
  return {
    name,
    fields,
    partitionFields,
    sampled,
    partitionCount: partitions.length,
    partitions: (filter) => filter?.(partitions) ?? partitions,
    files: (chosen) => chosen.map((partition) => (partition as BarePartition).files),
    statistics: (files) => ({ ...measurements.statistics(fields, files), parsedBytes: undefined }),
  };
}
