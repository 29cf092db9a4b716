// What an argument of `hivelet diff` stands for: a query, a table or files.
import { HiveletError } from '../errors';
import { parseExpression } from '../parser';
import type { Expression, QualifiedName, Query } from '../parser/ast';
import { lower } from '../parser/names';
import { tableNamed } from '../planner/table-name';
import { locate, type ScriptStatement, statementsOf } from '../session/script';
import type { Session } from '../session/session';
import type { BareName } from '../sources/bare-tables';
import { STDIN } from '../sources/pipe';
import { localFileSystem } from '../storage';
import { allOf, NOWHERE, named } from './syntax';

/** Points an error at the text that the user wrote. */
type Placing = (error: unknown) => unknown;

export interface DiffOperand {
  readonly label: string;
  readonly query: Query;
  /** The name under which it may be a bare table. */
  readonly bareName?: BareName;
  readonly place?: Placing;
}

export interface Condition {
  readonly expression: Expression;
  readonly place: Placing;
}

const QUERY_START = /^(?:[\s(]|--.*\n)*(?:select|with|from|values)[\s(*]/i;
const TABLE_NAME = /^(?:(\w+|`(?:[^`]|``)+`)\.)?(\w+|`(?:[^`]|``)+`)$/;

/** `title` is what messages call the text of a query. */
export function operandOf(argument: string, title: string, session: Session): DiffOperand {
  const exists = (): boolean => localFileSystem.stat(session.catalog.paths.resolveReal(argument)) !== undefined;
  const refuseAmbiguous = (kind: string, spelling: string): never => {
    throw new HiveletError('usage', `${argument} is both a ${kind} and a file or folder`, {
      hint: `write ${spelling} for the ${kind}, or ./${argument} for the path`,
    });
  };
  if (QUERY_START.test(argument)) {
    if (/^[^\n/]{1,100}$/.test(argument) && exists()) refuseAmbiguous('query', `'(${argument})'`);
    return queryOperand(argument, title, session);
  }
  const name = tableNameIn(argument);
  if (name && isTable(name, session)) {
    // A name from -t or --dir was chosen by the user, and often is that of its own file.
    if (!isBareName(name, session) && exists()) refuseAmbiguous('table', `'\`${argument}\`'`);
    return tableOperand(name, argument);
  }
  if (name && !exists()) {
    // Binding says what is missing, and suggests the nearest name.
    if (!name.database || session.catalog.databaseNames().includes(lower(name.database))) {
      return tableOperand(name, argument);
    }
  }
  if (/\.(hql|sql)$/i.test(argument)) {
    throw new HiveletError('usage', `${argument} is a script, and holds no rows`, {
      hint: `to compare what its query gives: "$(cat ${argument})"`,
    });
  }
  const query = allOf({ kind: 'file', path: argument, span: NOWHERE });
  return { label: argument, query, bareName: { kind: 'path', path: argument } };
}

export function tableNameIn(argument: string): QualifiedName | undefined {
  const [, database, name] = TABLE_NAME.exec(argument) ?? [];
  const unquoted = (part: string): string => (part[0] === '`' ? part.slice(1, -1).replaceAll('``', '`') : part);
  if (name === undefined) return undefined;
  return { database: database ? named(unquoted(database)) : undefined, name: named(unquoted(name)), span: NOWHERE };
}

export function tableOperand(name: QualifiedName, label: string): DiffOperand {
  const query = allOf({ kind: 'table', name, properties: [], span: NOWHERE });
  return { label, query, bareName: name.database ? undefined : { kind: 'name', name: lower(name.name) } };
}

function isBareName({ database, name }: QualifiedName, { bareTables }: Session): boolean {
  return !database && bareTables.names.includes(lower(name));
}

function isTable(name: QualifiedName, session: Session): boolean {
  const plain = name.database ? undefined : lower(name.name);
  if (plain === STDIN || isBareName(name, session) || session.state.temporaryViews.has(plain ?? '')) return true;
  return session.catalog.find(tableNamed(name, session.database)) !== undefined;
}

function queryOperand(text: string, title: string, session: Session): DiffOperand {
  const [written, ...others] = statementsOf({ name: title, text });
  const statement = session.parse(written);
  if (statement.kind !== 'query' || statement.summarize || others.length > 0) {
    throw new HiveletError('usage', `${title} must be one query, which writes nothing`, {
      hint: 'run other statements first, with -i FILE',
    });
  }
  return { label: written.text.replace(/\s+/g, ' '), query: statement.query, place: placing(written, session) };
}

export function conditionOf(text: string, session: Session): Condition {
  const place = placing({ script: { name: '<where>', text }, text, offset: 0, line: 1 }, session);
  try {
    return { expression: parseExpression(session.substitute(text).text), place };
  } catch (error) {
    throw place(error);
  }
}

function placing(written: ScriptStatement, session: Session): Placing {
  return (error) => {
    const span = error instanceof HiveletError ? error.details.span : undefined;
    return locate(error, written, span && session.substitute(written.text).writtenSpan(span));
  };
}
