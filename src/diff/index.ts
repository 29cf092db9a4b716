// A diff says how the rows of B differ from those of A. The engine does the heavy part, in one query that runs under the
// memory budget: it cancels the rows that both sides have, and sorts what is left (`./query`). Those rows stream through
// `./tally`, which pairs the ones that are near or share a key, and counts the rest. There is no join, so a key that
// repeats cannot multiply rows.
import { HiveletError } from '../errors';
import type { Query } from '../parser/ast';
import { bindQuery, type Environment, resultFields } from '../planner/bind';
import type { LogicalPlan } from '../planner/plan';
import type { RunOptions } from '../session/connection';
import type { ScriptStatement } from '../session/script';
import type { Session } from '../session/session';
import type { StatementSources } from '../sources/statement-sources';
import { isComplex, isText } from '../types';
import { type ColumnOptions, type ComparedColumn, matchColumns, type SchemaChanges, type SideColumn } from './columns';
import { type Condition, conditionOf, type DiffOperand } from './operands';
import type { Side } from './pairing';
import { type SideQuery, surplusQuery } from './query';
import { NOWHERE, rowsWhere, unionAll } from './syntax';
import { type RowChanges, Tally } from './tally';

export type Operands = Readonly<Record<Side, DiffOperand>>;

export interface DiffOptions extends ColumnOptions, Pick<RunOptions, 'onStart' | 'onNotice'> {
  readonly where?: string;
  /** How many rows of each kind to keep. */
  readonly examples: number;
}

export interface Difference extends RowChanges {
  readonly labels: Readonly<Record<Side, string>>;
  readonly columns: readonly ComparedColumn[];
  readonly schema: SchemaChanges;
}

export function schemaDiffers({ added, removed, retyped, reordered }: SchemaChanges): boolean {
  return added.length + removed.length + retyped.length > 0 || reordered !== undefined;
}

export function differs({ schema, only, changed }: Difference): boolean {
  return schemaDiffers(schema) || only.a + only.b + changed > 0;
}

const SIDES = ['a', 'b'] as const;

/** The query has no text, so an error that is placed here has no place to show. */
const UNWRITTEN: ScriptStatement = { script: { name: '<diff>', text: '' }, text: '', offset: 0, line: 1 };

/** A strict mode would refuse to sort or scan all rows, which is what the user has asked for. */
const SETTINGS = [
  ['hive.mapred.mode', 'nonstrict'],
  ['hive.strict.checks.large.query', 'false'],
  ['hive.support.quoted.identifiers', 'column'],
] as const;

export async function findDifference(session: Session, operands: Operands, options: DiffOptions): Promise<Difference> {
  const { onStart, onNotice } = options;
  const condition = options.where === undefined ? undefined : conditionOf(options.where, session);
  const binding = new DiffBinding(operands, condition, options);
  // The session opens whatever this query names, and `bind` then plans the real one.
  const query = unionAll(SIDES.map((side) => binding.filtered(side)));
  try {
    const result = await session.execute(UNWRITTEN, {
      syntax: { kind: 'query', query, span: NOWHERE },
      bind: (_, environment, sources) => binding.bind(environment, sources),
      settings: SETTINGS,
      onStart,
      onNotice,
    });
    if (result.kind !== 'rows') throw new Error(`a query gave ${result.kind}`);
    // A sort gives no row before it has read them all, so by now the types are final.
    const { columns, schema } = binding;
    const tally = new Tally(columns, options.examples);
    for await (const batch of result.cursor) for (let row = 0; row < batch.length; row++) tally.add(batch.row(row));
    const { relative = 0, absolute = 0 } = options.tolerance;
    if (relative + absolute > 0 && !columns.some(({ tolerance }) => tolerance)) {
      onNotice?.('the tolerance applies to no column: keys, integers and decimals are compared exactly');
    }
    return { labels: { a: operands.a.label, b: operands.b.label }, columns, schema, ...tally.finish() };
  } catch (error) {
    if (!(error instanceof HiveletError) || error.details.position?.file !== UNWRITTEN.script.name) throw error;
    throw new HiveletError(error.kind, error.message, { hint: error.details.hint });
  }
}

/** Makes the query to suit the sides' types. It does so again if a scan finds that a guessed type was too narrow. */
class DiffBinding {
  columns: readonly ComparedColumn[] = [];
  schema: SchemaChanges = { added: [], removed: [], retyped: [] };

  constructor(
    private readonly operands: Operands,
    private readonly condition: Condition | undefined,
    private readonly options: ColumnOptions,
  ) {}

  filtered(side: Side): Query {
    const { query } = this.operands[side];
    return this.condition ? rowsWhere(query, this.condition.expression) : query;
  }

  bind(environment: Environment, sources: StatementSources): LogicalPlan {
    let widths = this.match(environment);
    // Beside text, a guess could only lose something: the zeros of `1.50`, the spelling of a date, or the word `NA`.
    const guesses = this.columns.flatMap(({ a, b }) => [
      ...(isText(b.type) ? [{ side: this.operands.a, column: a }] : []),
      ...(isText(a.type) ? [{ side: this.operands.b, column: b }] : []),
    ]);
    const needless = guesses.filter(
      ({ column }) => column.isGuessed && !isText(column.type) && !isComplex(column.type),
    );
    for (const { side, column } of needless) if (side.bareName) sources.readAsText(side.bareName, column.name);
    if (needless.length > 0) widths = this.match(environment);

    const [a, b] = SIDES.map((side): SideQuery => ({ query: this.filtered(side), width: widths[side] }));
    const { condition } = this;
    if (condition) for (const { query } of [a, b]) placed(condition, () => bindQuery(query, environment));
    // What the user wrote has had its notices. Any others would be about the sort, which is not theirs.
    return bindQuery(surplusQuery({ a, b }, this.columns), { ...environment, notice: undefined });
  }

  /** Gives the number of columns that each side has. */
  private match(environment: Environment): Record<Side, number> {
    const [a, b] = SIDES.map((side) => columnsOf(this.operands[side], environment));
    ({ columns: this.columns, schema: this.schema } = matchColumns(a, b, this.options));
    return { a: a.length, b: b.length };
  }
}

function columnsOf(operand: DiffOperand, environment: Environment): SideColumn[] {
  const fields = placed(operand, () => resultFields(bindQuery(operand.query, environment)));
  const bare = operand.bareName && environment.bareTable(operand.bareName)?.sampled;
  return fields.map((field) => ({ ...field, isGuessed: !!bare && !bare.fixedTypes.has(field.name.toLowerCase()) }));
}

function placed<T>({ place }: Pick<DiffOperand, 'place'>, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw place?.(error) ?? error;
  }
}
