import { HiveletError, refuse, type Span } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { counted } from '../../errors/wording';
import { castTo } from '../../expr/bind-call';
import type { Expression, Identifier, Query, Values } from '../../parser/ast';
import { lower } from '../../parser/names';
import { VOID } from '../../types';
import { type Binder, type BoundQuery, refuseRepeats } from './binder';
import type { Clause } from './clause';
import { widen } from './expressions/conditionals';
import { bindAll } from './expressions/expression';
import { withCommonTables } from './relations/common-tables';
import { Scope } from './scope';
import { bindSelect } from './select/select';
import { bindSetOperation } from './set-operations';

/** `outer` is the clause that holds the query, if it is a subquery that may be correlated. */
export function bindRows(query: Query, binder: Binder, outer?: Clause): BoundQuery {
  switch (query.kind) {
    case 'select':
      return withinLimit(bindSelect(query, binder, outer), query.span);
    case 'setOperation':
      return bindSetOperation(query, binder, outer);
    case 'with':
      return bindRows(query.body, withCommonTables(query.ctes, query, binder), outer);
    case 'values':
      return withinLimit(bindValues(query, binder), query.span);
  }
}

function withinLimit(query: BoundQuery, span: Span): BoundQuery {
  if (query.columns.length <= LIMITS.columns) return query;
  throw new HiveletError('limit', `a result can have at most ${counted(LIMITS.columns, 'column')}`, { span });
}

function bindValues(node: Values, binder: Binder): BoundQuery {
  const width = node.rows[0].length;
  const clause = valuesClause(binder);
  const rows = node.rows.map((row) => bindAll(checkWidth(row, width), clause));
  const columns = rows[0].map((_, i) => {
    const type = rows.reduce((sofar, row, at) => widen(sofar, row[i].type, 'VALUES', node.rows[at][i].span), VOID);
    return binder.ids.create(`col${i + 1}`, type);
  });
  const cast = rows.map((row) => row.map((value, i) => castTo(value, columns[i].type)));
  return { plan: { kind: 'values', columns, rows: cast }, columns };
}

export const valuesClause = (binder: Binder): Clause => ({ binder, name: 'VALUES', input: new Scope([]) });

export function checkWidth(row: readonly Expression[], width: number): readonly Expression[] {
  if (row.length === width) return row;
  const span = { start: row[0].span.start, end: row[row.length - 1].span.end };
  return refuse(`expected ${counted(width, 'value')} in this row, not ${row.length}`, span);
}

/** The result under the names of a column list, as in `WITH t (a, b) AS ...`. */
export function renamed({ plan, columns }: BoundQuery, names: readonly Identifier[] | undefined): BoundQuery {
  if (!names) return { plan, columns };
  if (names.length !== columns.length) {
    refuse(`the query has ${counted(columns.length, 'column')}, but the list names ${names.length}`, names[0].span);
  }
  refuseRepeats(names, 'column');
  return { plan, columns: columns.map((column, i) => ({ ...column, name: lower(names[i]) })) };
}
