import type { TableName } from '../catalog';
import type { QualifiedName } from '../parser/ast';

/** The table that a written name stands for while `current` is the current database. */
export function tableNamed({ database, name }: QualifiedName, current: string): TableName {
  const table = name.text.toLowerCase();
  if (database) return { database: database.text.toLowerCase(), name: table };
  // Hive reads `db.table` in one pair of back-quotes as two names, and SHOW CREATE TABLE prints it so.
  const parts = table.split('.');
  return parts.length === 2 ? { database: parts[0], name: parts[1] } : { database: current, name: table };
}
