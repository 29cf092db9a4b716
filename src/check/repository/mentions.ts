import type { QualifiedName, Statement } from '../../parser/ast';
import { ofKind, syntaxParts } from './syntax-tree';

/** One place where a statement names a table or a view. */
export interface Mention {
  /** `database.table`, in lower case. */
  readonly table: string;
  readonly role: 'read' | 'write' | 'create' | 'alter' | 'drop';
  /** Absent if the statement does not parse. */
  readonly node?: QualifiedName;
}

const DEFINED_NAME =
  /\b(?:create\s+(?:(?:temporary|external|transactional|materialized|or\s+replace)\s+)*|import\s+(?:external\s+)?|(alter)\s+)(?:table|view)\s+(?:if\s+not\s+exists\s+)?([\w`.]+)/gi;

/** The tables that a statement names. It needs no catalog, so it also serves where their definitions are missing. */
export function mentionsOf(statement: Statement, database: string): Mention[] {
  const parts = syntaxParts(statement);
  const common = [...ofKind(parts, 'with'), ...ofKind(parts, 'insert')].flatMap(({ ctes }) => ctes ?? []);
  const isCommon = (node: QualifiedName): boolean =>
    !node.database && common.some(({ name }) => name.text.toLowerCase() === node.name.text.toLowerCase());
  // An insert's target is tagged `table` too, but has no `name`.
  const read = ofKind(parts, 'table').flatMap(({ name }) => (name && !isCommon(name) ? [name] : []));
  return [...read.map((node): Named => ['read', node]), ...subjectsOf(statement)].map(([role, node]) => ({
    table: `${node.database?.text ?? database}.${node.name.text}`.toLowerCase(),
    role,
    node,
  }));
}

/** The tables that text which does not parse was meant to create or alter. It has several if a semicolon is missing. */
export function mentionsInText(text: string, database: string): Mention[] {
  return [...text.matchAll(DEFINED_NAME)].map(([, alters, written]) => {
    const name = written.replaceAll('`', '').toLowerCase();
    return { table: name.includes('.') ? name : `${database}.${name}`, role: alters ? 'alter' : 'create' };
  });
}

type Named = readonly [Mention['role'], QualifiedName];

function subjectsOf(statement: Statement): Named[] {
  switch (statement.kind) {
    case 'createTable':
      return [['create', statement.name], ...(statement.like ? [['read', statement.like] as const] : [])];
    case 'createView':
      return [[statement.mode === 'alter' ? 'alter' : 'create', statement.name]];
    case 'dropTable':
      return [['drop', statement.name]];
    case 'alterTable': {
      const { name, action } = statement;
      if (action.kind !== 'rename') return [[/Column|setProperties/.test(action.kind) ? 'alter' : 'write', name]];
      return [
        ['alter', name],
        ['create', action.to],
      ];
    }
    case 'insert':
      return statement.branches.flatMap(({ target }): Named[] =>
        target.kind === 'table' ? [['write', target.table]] : [],
      );
    case 'update':
    case 'delete':
    case 'merge':
      return [['write', statement.target.table]];
    case 'loadData':
      return [['write', statement.table]];
    case 'truncateTable':
    case 'repairTable':
    case 'alterMaterializedView':
      return [['write', statement.name]];
    case 'explain':
      return subjectsOf(statement.statement).filter(([role]) => role === 'write');
    default:
      return 'table' in statement && statement.table ? [['read', statement.table]] : [];
  }
}
