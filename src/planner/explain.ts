import { counted, sizeText } from '../errors/wording';
import { type Column, conjuncts, type Expr } from '../expr/expr';
import { printExpr } from '../expr/print';
import type {
  CommonJoin,
  JoinInput,
  Operator,
  Pairing,
  PhysicalPlan,
  ReduceSink,
  Skipped,
  TableScan,
} from './physical';
import type { AggregateCall, SortKey } from './plan';

/** What a run found out about one operator. */
interface Figures {
  readonly rows: number;
  readonly spilledBytes: number;
  readonly milliseconds: number;
  readonly peakBytes: number;
  readonly skipped: Skipped;
}

/** A plan as `explain --format json` prints it. */
export interface PlanDescription {
  readonly mode: PhysicalPlan['mode'];
  readonly rules?: PhysicalPlan['rules'];
  /** What an analysed statement asked of S3, for its listings too. */
  readonly s3?: { readonly requests: number; readonly bytes: number };
  readonly operators: readonly ({
    readonly id: string;
    readonly parents: readonly string[];
    readonly children: readonly string[];
    readonly details: readonly string[];
    readonly estimatedRows?: number;
    /** Only a scan that has been run has this. */
    readonly skipped?: Skipped;
  } & Partial<Omit<Figures, 'skipped'>>)[];
}

const MAX_DETAIL_LENGTH = 400;

export function describePlan(
  { mode, rules, operators }: PhysicalPlan,
  statistics?: ReadonlyMap<string, Figures>,
): PlanDescription {
  const children = new Map(operators.map(({ id }): [string, string[]] => [id, []]));
  for (const { id, parents } of operators) for (const parent of parents) children.get(parent)?.push(id);
  const shortened = (text: string): string =>
    text.length > MAX_DETAIL_LENGTH ? `${text.slice(0, MAX_DETAIL_LENGTH)}…` : text;
  return {
    mode,
    rules,
    operators: operators.map((op) => {
      const figures = statistics?.get(op.id);
      const rounded = figures && {
        ...figures,
        milliseconds: Math.round(figures.milliseconds * 100) / 100,
        skipped: skippedBy(op, figures),
      };
      const details = detailsOf(op).filter(Boolean).map(shortened);
      return {
        id: op.id,
        parents: op.parents,
        children: children.get(op.id) ?? [],
        details,
        estimatedRows: roughly(op.estimatedRows),
        ...rounded,
      };
    }),
  };
}

/** More than two digits would claim a precision that no estimate has. */
const roughly = (rows?: number): number | undefined => rows && Number(Math.round(rows).toPrecision(2));

function skippedBy(op: Operator, { skipped }: Figures): Skipped | undefined {
  return op.kind === 'scan' ? { ...skipped, partitions: skipped.partitions + (op.prunedPartitions ?? 0) } : undefined;
}

/** All that EXPLAIN could say of the operators, as text to compare. */
export function outlineOf(operators: readonly Operator[]): string {
  return JSON.stringify(operators.map((op) => [op.id, op.parents, detailsOf(op)]));
}

const list = (exprs: readonly Expr[]): string => exprs.map((expr) => printExpr(expr)).join(', ');
const labelled = (label: string, text: string): string => text && `${label} ${text}`;

function callText({ name, args, distinct, filter, givesState, originalArgs }: Omit<AggregateCall, 'column'>): string {
  const part = `${givesState ? 'partial ' : ''}${originalArgs ? 'merged ' : ''}`;
  const call = `${part}${name}(${distinct ? 'distinct ' : ''}${list(args) || (name === 'count' ? '*' : '')})`;
  return filter ? `${call} where ${printExpr(filter)}` : call;
}

function named(expr: Expr, { name }: Column): string {
  const text = printExpr(expr);
  return text === name || /^_c\d+$/.test(name) ? text : `${text} as ${name}`;
}

function detailsOf(op: Operator): string[] {
  switch (op.kind) {
    case 'scan':
      return scanDetails(op);
    case 'values':
      return [counted(op.rows.length, 'constant row')];
    case 'filter':
      return [printExpr(op.condition)];
    case 'select':
      return [op.exprs.map((expr, index) => named(expr, op.columns[index])).join(', ') || 'no columns'];
    case 'expand':
      return [`${counted(op.rows.length, 'row')} for each: ${op.rows.map((row) => `(${list(row)})`).join(', ')}`];
    case 'groupBy':
      return [
        [`${op.mode}:`, op.aggregates.map(callText).join(', ') || 'distinct', labelled('by', list(op.keys))]
          .join(' ')
          .trim(),
      ];
    case 'reduceSink':
      return [shuffleText(op)];
    case 'mapJoin': {
      const { pairing, heldName } = op;
      return [
        `${joinText(pairing, pairing.streamed.keys, { name: heldName, keys: pairing.held.keys }, pairing.nullSafe)}, holding ${heldName}`,
      ];
    }
    case 'commonJoin':
      return commonJoinDetails(op);
    case 'union':
      return [];
    case 'limit':
      return [`${op.count}${op.offset > 0 ? ` after ${op.offset}` : ''}`];
    case 'window':
      return [op.calls.map(callText).join(', ')];
    case 'generate':
      return [`${op.outer ? 'outer ' : ''}${op.name}(${list(op.args)})`];
    case 'script':
      return [`'${op.command}' on ${list(op.args)}`];
    case 'fileSink':
      return [`to ${op.target?.name ?? 'the client'}`];
  }
}

function scanDetails({ table, alias, columns, files, partitions, sample }: TableScan): string[] {
  const isRenamed = alias !== table && !table.toLowerCase().endsWith(`.${alias.toLowerCase()}`);
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  const extent = [
    partitions !== undefined && counted(partitions, 'partition'),
    counted(files.length, 'file'),
    bytes > 0 && sizeText(bytes),
  ];
  return [
    `${table}${isRenamed ? ` as ${alias}` : ''} (${extent.filter(Boolean).join(', ')})`,
    labelled('columns', list(columns)),
    sample ? `sample ${sample.amount} ${sample.kind}` : '',
  ];
}

function shuffleText({ partitionBy, orderBy, tag, topRows, topRanks }: ReduceSink): string {
  const keyText = ({ expr, descending, nullsFirst }: SortKey): string =>
    `${printExpr(expr)}${descending ? ' desc' : ''}${nullsFirst === descending ? ` nulls ${nullsFirst ? 'first' : 'last'}` : ''}`;
  const parts = [
    labelled('by', list(partitionBy)),
    labelled('order by', orderBy.map(keyText).join(', ')),
    labelled('tag', String(tag ?? '')),
    labelled('top', topRanks ? `${topRanks.count} by ${topRanks.ranking}` : String(topRows ?? '')),
  ];
  return parts.filter(Boolean).join(', ') || 'all rows together';
}

function joinText(
  { join, residual }: Pairing,
  a: readonly Column[],
  b: Pick<JoinInput, 'name' | 'keys'>,
  nullSafe: readonly boolean[],
): string {
  const equalities = a.map(({ name }, index) => {
    const partner = b.keys[index].name;
    return `${name} ${nullSafe[index] ? '<=>' : '='} ${partner === name ? `${b.name}.${partner}` : partner}`;
  });
  const rest = residual.kind === 'or' && equalities.length > 0 ? `(${printExpr(residual)})` : printExpr(residual);
  const terms = [...equalities, ...(conjuncts(residual).length > 0 ? [rest] : [])];
  return terms.length === 0 && join === 'inner' ? 'cross' : `${join} on ${terms.join(' and ') || 'true'}`;
}

function commonJoinDetails({ inputs, pairings, nullSafe }: CommonJoin): string[] {
  const names = inputs.map(({ name }) => name);
  const joins = pairings.map((pairing, index) => joinText(pairing, inputs[0].keys, inputs[index + 1], nullSafe));
  return [`${joins.join(', then ')}, holding ${names.slice(0, -1).join(', ')}, streaming ${names.at(-1)}`];
}
