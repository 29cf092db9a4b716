// A statement that reads a table with unknown columns cannot be bound, since its types are unknown too. Its other names
// can still be checked, and the names of the columns that it makes are often plain to see.
import { HiveletError } from '../../errors';
import type { Expression, Statement } from '../../parser/ast';
import type { SketchContext } from '../../planner/lineage/sketch';
import { referencesOf, resultNamesOf } from '../../planner/lineage/sketch/references';
import { isStandIn } from './placeholders';
import type { SurveyedStatement } from './survey';
import { ofKind, syntaxParts, touches } from './syntax-tree';

/** Hive's virtual columns, such as `INPUT__FILE__NAME`, and its names for nameless ones. */
const GIVEN_BY_HIVE = /__|^_c\d+$/;
const SCALAR_OR_AGGREGATE = /^(count|sum|min|max|avg)$/i;

export interface NameCheck {
  readonly error?: HiveletError;
  /** Those of the table or view that it creates. */
  readonly columnNames?: readonly string[];
}

export function checkNames(statement: Statement, surveyed: SurveyedStatement, context: SketchContext): NameCheck {
  const selects = ofKind(syntaxParts(statement), 'select');
  const hidesColumns = selects.some(({ items }) =>
    items.some(
      ({ expression, aliases, span }) =>
        aliases.length === 0 &&
        (mayBeSeveralColumns(expression, items.length) || surveyed.standIns.some((standIn) => touches(standIn, span))),
    ),
  );
  const hidesClause = surveyed.standIns.some(({ start, end }) => start === end);
  if (hidesColumns || hidesClause) return {};
  const stray = referencesOf(statement, context).strays.find(
    ({ text }) => !GIVEN_BY_HIVE.test(text) && !isStandIn(text),
  );
  const error = stray && new HiveletError('semantic', `no column named ${stray.text}`, { span: stray.span });
  return { error: error ?? widthError(statement, context), columnNames: namesMadeBy(statement, context) };
}

/** A lone call may be a table function, and a name in back-quotes a regular expression. */
function mayBeSeveralColumns(item: Expression, width: number): boolean {
  if (item.kind === 'call') return width === 1 && !SCALAR_OR_AGGREGATE.test(item.name.name.text);
  return (item.kind === 'column' || item.kind === 'member') && /[.*+?|[]/.test(item.name.text);
}

function namesMadeBy(statement: Statement, context: SketchContext): string[] | undefined {
  if (statement.kind !== 'createTable' && statement.kind !== 'createView') return undefined;
  if (!statement.query) return undefined;
  const listed = statement.columns.map(({ name }) => name.text.toLowerCase());
  return listed.length > 0 ? listed : resultNamesOf(statement.query, context);
}

function widthError(statement: Statement, context: SketchContext): HiveletError | undefined {
  if (statement.kind !== 'insert' || statement.from) return undefined;
  const [{ target, query: body }] = statement.branches;
  if (target.kind !== 'table' || target.columns) return undefined;
  const given = resultNamesOf({ kind: 'with', ctes: statement.ctes, body, span: statement.span }, context)?.length;
  const columns = context.columnsOf(target.table);
  if (given === undefined || !columns) return undefined;
  const wanted = columns.length - target.partition.filter(({ value }) => value !== undefined).length;
  const message = `the insert into ${context.fullName(target.table)} needs ${wanted} columns, and the query has ${given}`;
  return given === wanted ? undefined : new HiveletError('semantic', message, { span: target.span });
}
