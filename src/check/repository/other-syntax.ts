// What a cluster reads and hivelet's grammar does not. None of it bears on names or types, so it is blanked out.
import { blanked } from './templates';

/** Beeline's own commands and comments end with their line. */
const BEELINE_LINE = /^[ \t]*(?:#(?!\{).*|!(?:connect|set|outputformat|record|run|sh|tables|close)\b[^;\n]*$)/gm;
const STORAGE_HANDLER =
  /\bstored\s+by\s+(?:'[^']*'|"[^"]*"|\w+)(?:\s+with\s+serdeproperties\s*\((?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^'")])*\))?/gi;
const ICEBERG_PARTITIONS = /\bpartitioned\s+by\s+spec\s*\((?:[^()]|\([^()]*\))*\)/gi;
const ENDS_WITHOUT_COLUMNS = /\btable\s+(?:if\s+not\s+exists\s+)?[^\s(]+\s+$/i;

export function withoutOtherSyntax(sql: string): string {
  // Where only the handler knows the columns, the clause stays, and the table stands as unknown.
  const withoutHandler = (clause: string, start: number): string =>
    ENDS_WITHOUT_COLUMNS.test(sql.slice(Math.max(0, start - 300), start)) &&
    !/^[^;]*\bas\s+(select|with)\b/i.test(sql.slice(start + clause.length))
      ? clause
      : blanked(clause);
  return sql
    .replace(STORAGE_HANDLER, withoutHandler)
    .replace(ICEBERG_PARTITIONS, blanked)
    .replace(BEELINE_LINE, blanked);
}
