import {
  type BaseColumn,
  type ColumnLineage,
  type Effect,
  type Formula,
  type OutputLineage,
  type Predicate,
  type Target,
  UNKNOWN_COLUMNS,
} from './model';
import { traceLineage } from './trace';

export interface TracedStatement {
  readonly file: string;
  readonly line: number;
  readonly sql: string;
}

/** One table, from its creation to its drop. Scripts reuse the names of scratch tables, so a name is not enough. */
export interface Dataset {
  readonly name: string;
  /** Tells apart the tables that have had this name. The first is 1. */
  readonly life: number;
  kind: Target['kind'];
  readonly columns: Map<string, FlowColumn>;
  readonly writes: TracedWrite[];
  /** The writes that read it. */
  readonly readers: TracedWrite[];
  /** The statements that read it and write nothing. */
  readonly queries: TracedStatement[];
}

/** What a statement's text says that it reads. */
export interface TextualInputs {
  readonly tables: readonly string[];
  /** A plan sees through views, so these are added to its inputs. */
  readonly views: readonly string[];
  readonly used: readonly BaseColumn[];
}

/** A statement names a column, or with a path one field of it. */
export interface ColumnUse {
  readonly statement: TracedStatement;
  readonly field: readonly string[];
}

export interface FlowColumn {
  readonly dataset: Dataset;
  readonly name: string;
  /** One for each write that fills it. */
  readonly derivations: Linked<ColumnLineage>[];
  readonly feeds: Set<FlowColumn>;
  /** Where its table's definition is missing: the columns that may be this one under another name. They feed it. */
  readonly maybeSameAs: Set<FlowColumn>;
  /** Known only for a repository. */
  readonly uses: ColumnUse[];
}

/** A formula, with the columns that its sources were when its statement ran. */
export type Linked<F extends Formula = Formula> = F & { readonly links: readonly FlowColumn[] };

export interface TracedWrite {
  readonly statement: TracedStatement;
  readonly output: OutputLineage;
  readonly dataset: Dataset;
  readonly inputs: readonly Dataset[];
  readonly predicates: readonly Linked<Predicate>[];
  readonly columns: ReadonlyMap<FlowColumn, Linked<ColumnLineage>>;
}

/** The lineage of a run of statements, joined into one graph of columns. */
export class DataFlow {
  readonly datasets: Dataset[] = [];
  readonly writes: TracedWrite[] = [];
  private readonly current = new Map<string, Dataset>();
  private readonly lives = new Map<string, number>();

  /** The files of a repository run in no known order, so one of them does not end the life of another's table. */
  constructor(private readonly filesAreOrdered = true) {}

  add(statement: TracedStatement, effect: Effect | undefined, reading?: TextualInputs): void {
    const { tables = [], views, used = [] } = reading ?? {};
    for (const { table, name, field = [] } of used) columnOf(this.dataset(table), name).uses.push({ statement, field });
    if (!effect) for (const table of tables) this.dataset(table).queries.push(statement);
    else if (effect.kind === 'write') this.write(statement, traceLineage(effect.plan, effect.targets), views);
    else if (effect.kind === 'sketch') this.write(statement, effect.outputs, views);
    else if (effect.kind === 'rename') this.rename(statement, effect);
    else this.retire(effect.table, statement);
  }

  /** Makes a table's columns known, so that one can ask about those that nothing uses. */
  declare(table: string, columns: readonly string[]): void {
    for (const name of columns) columnOf(this.dataset(table), name);
  }

  /** Call it at the end. It joins what was written or read under unknown names to the columns that it may have been. */
  joinUnknownColumns(): void {
    const join = (from: FlowColumn, to: FlowColumn): void => {
      from.feeds.add(to);
      to.maybeSameAs.add(from);
    };
    for (const dataset of this.datasets) {
      const columns = [...dataset.columns.values()];
      const wildcard = dataset.columns.get(UNKNOWN_COLUMNS);
      const isReadWhole = wildcard !== undefined && wildcard.feeds.size > 0;
      const nameless = columns.filter(
        ({ name, derivations }) => /^(\*|_c\d+)$/.test(name) && derivations.some((how) => how.uncertain),
      );
      for (const column of columns.filter((other) => other !== wildcard)) {
        const isOnlyRead = column.derivations.length === 0 && nameless.length > 0;
        if (isOnlyRead) for (const source of nameless) join(source, column);
        else if (isReadWhole) join(column, wildcard);
      }
    }
  }

  /** All the branches of a statement read the tables as they were before it. */
  private write(statement: TracedStatement, outputs: readonly OutputLineage[], views: readonly string[] = []): void {
    const written = outputs.filter((output) => output.partitions.length > 0);
    const read = new Map(written.flatMap((output) => output.inputs).map((name) => [name, this.dataset(name)]));
    const before = (name: string): Dataset => read.get(name) ?? this.dataset(name);
    const find = ({ table, name }: BaseColumn): FlowColumn => columnOf(before(table), name);
    const link = <F extends Formula>(formula: F): Linked<F> => ({ ...formula, links: formula.sources.map(find) });

    for (const output of written) {
      if (output.replaced && read.has(output.name) && this.filesAreOrdered) this.current.delete(output.name);
      else if (output.replaced) this.retire(output.name, statement);
      const dataset = this.dataset(output.name);
      const columns = new Map(output.columns.map((column) => [columnOf(dataset, column.name), link(column)]));
      for (const [column, derivation] of columns) {
        column.derivations.push(derivation);
        for (const source of derivation.links) source.feeds.add(column);
      }
      const inputs = [...new Set([...output.inputs, ...views])].map(before);
      const write = { statement, output, dataset, columns, inputs, predicates: output.predicates.map(link) };
      dataset.kind = output.kind;
      dataset.writes.push(write);
      for (const input of inputs) input.readers.push(write);
      this.writes.push(write);
    }
  }

  /** A table that is renamed is followed as if each of its columns were copied. */
  private rename(statement: TracedStatement, { from, to, columns }: Extract<Effect, { kind: 'rename' }>): void {
    const copies = columns.map(
      (name): ColumnLineage => ({ name, dependency: 'SIMPLE', expression: name, sources: [{ table: from, name }] }),
    );
    this.write(statement, [{ ...to, columns: copies, predicates: [], inputs: [from] }]);
    if (this.filesAreOrdered) this.current.delete(from);
    else this.retire(from, statement);
  }

  /** A table that has only been read so far lives on: what it held then is what the last run of these scripts wrote. */
  private retire(name: string, { file }: TracedStatement): void {
    const dataset = this.current.get(name);
    if (!dataset?.writes.length) return;
    const isOwn = ({ statement }: TracedWrite): boolean => statement.file === file;
    const isScratch = (): boolean =>
      dataset.kind === 'temporary' || [...dataset.writes, ...dataset.readers].every(isOwn);
    if (this.filesAreOrdered || isScratch()) this.current.delete(name);
  }

  private dataset(name: string): Dataset {
    const known = this.current.get(name);
    if (known) return known;
    const life = (this.lives.get(name) ?? 0) + 1;
    const dataset: Dataset = { name, life, kind: 'table', columns: new Map(), writes: [], readers: [], queries: [] };
    this.lives.set(name, life);
    this.current.set(name, dataset);
    this.datasets.push(dataset);
    return dataset;
  }
}

function columnOf(dataset: Dataset, name: string): FlowColumn {
  const column = dataset.columns.get(name) ?? {
    dataset,
    name,
    derivations: [],
    feeds: new Set(),
    maybeSameAs: new Set(),
    uses: [],
  };
  dataset.columns.set(name, column);
  return column;
}

/** These columns, and all that any number of steps lead to. */
export function reachedFrom(
  columns: readonly FlowColumn[],
  step: (column: FlowColumn) => Iterable<FlowColumn>,
): Set<FlowColumn> {
  const found = new Set(columns);
  for (const column of found) for (const next of step(column)) found.add(next);
  return found;
}

export function feedersOf({ derivations, maybeSameAs }: FlowColumn): FlowColumn[] {
  return [...new Set([...derivations.flatMap((derivation) => derivation.links), ...maybeSameAs])];
}
