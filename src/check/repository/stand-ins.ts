// A repository names things that exist only on its cluster: jars, SerDes, partitions and files. These rewrites put in
// their place what the binder can check.
import type { Span } from '../../errors';
import type { Call, Expression, LateralView, PartitionValue, SelectItem, Statement } from '../../parser/ast';
import { STRING } from '../../types';
import { rewriteParts, type SyntaxNode, touches } from './syntax-tree';

/** The names that a cluster may have for formats that hivelet does not read. */
const PLUGGED_FORMAT = /^(kudu|iceberg|hudi|paimon|carbondata)$/i;

/** The statement, made to succeed whichever partitions exist and however its table is stored. */
export function withoutClusterState(statement: Statement, standIns: readonly Span[]): Statement {
  switch (statement.kind) {
    case 'createDatabase':
      return { ...statement, ifNotExists: true };
    case 'createTable': {
      const { rowFormat, storedAs, columns, query } = statement;
      // This SerDe makes every column a STRING, which matters to those who read it.
      const hasSerde = rowFormat?.kind === 'serde' && !rowFormat.className.endsWith('.OpenCSVSerde');
      const isPlugged = storedAs !== undefined && storedAs.kind !== 'classes' && PLUGGED_FORMAT.test(storedAs.name);
      const isForeign = hasSerde || isPlugged || (storedAs?.kind === 'classes' && rowFormat?.kind !== 'serde');
      const hasColumns = columns.length > 0 || query !== undefined;
      const storageStart = columns.at(-1)?.span.end ?? statement.name.span.end;
      const storageEnd = query?.span.start ?? statement.span.end;
      const isUnsettled = standIns.some(({ start }) => storageStart <= start && start < storageEnd);
      if (hasColumns && (isForeign || (isUnsettled && rowFormat?.kind !== 'serde')))
        return { ...statement, rowFormat: undefined, storedAs: undefined };
      return storedAs?.kind === 'classes' && columns.length > 0 ? { ...statement, storedAs: undefined } : statement;
    }
    case 'alterTable': {
      const { action, partition } = statement;
      if (action.kind === 'addPartitions') return { ...statement, action: { ...action, ifNotExists: true } };
      if (action.kind === 'dropPartitions') return { ...statement, action: { ...action, ifExists: true } };
      const isStorage = /^(setSerde|setFileFormat|exchangePartition)/.test(action.kind) || partition.length > 0;
      return isStorage ? { ...statement, partition: [], action: { kind: 'setProperties', properties: [] } } : statement;
    }
    case 'truncateTable':
    case 'describeTable':
    case 'showPartitions':
      return { ...statement, partition: [] };
    case 'analyze':
      return { ...statement, partition: statement.partition.map((key) => ({ ...key, value: undefined })) };
    // Other scripts still need the database, and the resources are not on this machine.
    case 'dropDatabase':
    case 'dropFunction':
    case 'resource':
    case 'dfs':
      return { kind: 'reload', span: statement.span };
    default:
      return statement;
  }
}

/** Hive 2.3 gives each row of an insert's VALUES the width of the first. The rule `uneven-values` warns of that. */
export function withEvenRows(statement: Statement): Statement {
  if (statement.kind !== 'insert' || statement.branches.every(({ query }) => query.kind !== 'values')) return statement;
  const branches = statement.branches.map((branch) => {
    const { query } = branch;
    if (query.kind !== 'values') return branch;
    const rows = query.rows.map((row) => query.rows[0].map((_, i) => row[i] ?? { kind: 'null', span: row[0].span }));
    return { ...branch, query: { ...query, rows } };
  });
  return { ...statement, branches };
}

/** What is assumed of a statement's Java functions and unset values. */
export interface Assumptions {
  /** The functions, by their names in lower case, and whether each is taken for an aggregate. */
  readonly javaFunctions: ReadonlyMap<string, { readonly isAggregate: boolean }>;
  /** Unknown values are STRINGs, as they must be to make a table's column. Otherwise they have the type of NULL. */
  readonly asText: boolean;
  /** For each partition column that takes no name as its value, what to put in place of a placeholder. */
  readonly partitionValues: ReadonlyMap<string, string>;
}

/** Replaces each Java call by an expression that reads the same arguments, and that fits wherever NULL does. */
export function withUnknownValues(
  statement: Statement,
  standIns: readonly Span[],
  { javaFunctions, asText, partitionValues }: Assumptions,
): Statement {
  const unknowns = new Set<object>();
  const unknown = (value: Expression): Expression => {
    const typed: Expression = asText ? { kind: 'cast', operand: value, type: STRING, span: value.span } : value;
    unknowns.add(typed);
    return typed;
  };
  return rewriteParts(statement, (part) => {
    const node = part as SyntaxNode;
    if (node.kind === 'null' && standIns.some((span) => touches(span, node.span))) return unknown(node);
    if ((node.kind === 'subscript' || node.kind === 'member') && unknowns.has(node.object)) return node.object;
    if (node.kind === 'call') {
      const java = javaFunctions.get(node.name.name.text.toLowerCase());
      if (java) return unknown(readerOf(node, java.isAggregate));
      const explodesUnknown = /^(posexplode|explode|inline)$/i.test(node.name.name.text) && unknowns.has(node.args[0]);
      return explodesUnknown ? node.args[0] : node;
    }
    const { column, value, span } = part as PartitionValue;
    const typedValue = typeof value === 'string' && partitionValues.get(column?.text?.toLowerCase());
    if (typedValue && standIns.some((standIn) => touches(standIn, span))) return { ...part, value: typedValue };
    const { call, columns } = part as LateralView;
    if (unknowns.has(call)) return { ...part, call: rowOf(call, columns.length) };
    const { expression, aliases } = part as SelectItem;
    const makesRows = unknowns.has(expression) && aliases?.length > 1;
    return makesRows ? { ...part, expression: rowOf(expression, aliases.length) } : part;
  });
}

function builtIn(text: string, args: readonly Expression[], span: Span): Call {
  return { kind: 'call', name: { name: { text, quoted: false, span }, span }, args, distinct: false, span };
}

function readerOf({ args, span }: Call, isAggregate: boolean): Expression {
  const result = { kind: 'null', span } as const;
  const branches = args
    .filter(({ kind }) => kind !== 'star')
    .map((arg) => (isAggregate ? builtIn('count', [arg], span) : arg))
    .map((operand) => ({ when: { kind: 'is', test: 'null', negated: false, operand, span } as const, result }));
  return branches.length > 0 ? { kind: 'case', branches, span } : result;
}

/** A table function that gives the value in each of its columns. */
function rowOf(value: Expression, width: number): Call {
  const { span } = value;
  return builtIn('stack', [{ kind: 'number', text: '1', span }, ...Array(Math.max(1, width)).fill(value)], span);
}
