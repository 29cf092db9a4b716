import type { BaseColumn, Dependency, Formula, OutputLineage } from './model';

/** A statement's lineage as plain JSON. A source is `database.table.column`, or a file's name and a column. */
export interface LineageRecord {
  /** The tables and files that the outputs are made from. */
  readonly inputs: readonly string[];
  /** One for each table or partition that is written. */
  readonly outputs: readonly OutputRecord[];
  readonly predicates: readonly FormulaRecord[];
}

interface OutputRecord {
  /** `database.table`, or the path of a directory. */
  readonly table: string;
  readonly directory?: true;
  /** The value of a dynamic partition column is null if no row was written. */
  readonly partition?: Readonly<Record<string, string | null>>;
  readonly columns: readonly ({ readonly name: string; readonly dependency: Dependency } & FormulaRecord)[];
}

interface FormulaRecord {
  readonly expression: string;
  readonly sources: readonly string[];
  /** The struct fields that are used, of the sources that are not used whole. */
  readonly fields?: readonly string[];
  /** Only where a table's definition is missing: the sources, or the column's name, are a guess. */
  readonly uncertain?: true;
}

export function lineageRecord(outputs: readonly OutputLineage[]): LineageRecord {
  // The branches of a multi-insert share the predicates of its FROM.
  const predicates = outputs.flatMap((output) => output.predicates.map(formulaRecord));
  return {
    inputs: [...new Set(outputs.flatMap((output) => output.inputs))],
    outputs: outputs.flatMap(outputRecords),
    predicates: [...new Map(predicates.map((predicate) => [JSON.stringify(predicate), predicate])).values()],
  };
}

function outputRecords(output: OutputLineage): OutputRecord[] {
  const columns = output.columns.map(({ name, dependency, ...formula }) => ({
    name,
    dependency,
    ...formulaRecord(formula),
  }));
  return output.partitions.map((values) => ({
    table: output.name,
    ...(output.kind === 'directory' && { directory: true }),
    ...(values.size > 0 && { partition: Object.fromEntries(values) }),
    columns,
  }));
}

function formulaRecord({ expression, sources, fields, uncertain }: Formula): FormulaRecord {
  const dotted = ({ table, name, field = [] }: BaseColumn): string => [table, name, ...field].join('.');
  return {
    expression,
    sources: sources.map(dotted),
    ...(fields && { fields: fields.map(dotted) }),
    ...(uncertain && { uncertain }),
  };
}
