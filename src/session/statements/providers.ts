// Spark declares a table with `USING provider OPTIONS (...)`. This restates that in Hive's clauses.

import { refuse } from '../../errors';
import { storageOfProvider } from '../../formats/providers';
import type { ColumnDefinition, CreateTable, Properties, Provider } from '../../parser/ast';
import { lower } from '../../parser/names';
import type { Field } from '../../types';
import type { StatementContext } from '../context';

export async function withoutProvider(
  statement: CreateTable,
  provider: Provider,
  context: StatementContext,
): Promise<CreateTable> {
  const { span } = provider;
  const name = lower(provider.name);
  const isPath = ([key]: Properties[number]): boolean => key.toLowerCase() === 'path';
  const storage = storageOfProvider(
    name,
    provider.options.filter((option) => !isPath(option)),
    span,
  );
  if (storage.storedAs && (statement.rowFormat || statement.storedAs))
    refuse('USING cannot be combined with ROW FORMAT or STORED AS', span);
  const path = provider.options.find(isPath)?.[1];
  if (path !== undefined && statement.location !== undefined) refuse('give either LOCATION or the option path', span);
  const location = path ?? statement.location;
  const lacksColumns = statement.columns.length === 0 && !statement.query && !statement.like;
  if (lacksColumns && !storage.hasSchema) {
    refuse(
      `a table made with USING ${name} needs a list of columns`,
      span,
      "or read the files without a table: FROM 'path'",
    );
  }
  return {
    ...statement,
    ...(lacksColumns && location !== undefined && (await columnsOfFiles(statement, location, context))),
    ...(storage.storedAs && { storedAs: { kind: 'named', name: storage.storedAs, span } }),
    ...(storage.serde && { rowFormat: { kind: 'serde', className: storage.serde, properties: [], span } }),
    location,
    // As in Spark, files in a place that the statement names are not the table's to delete.
    external: statement.external || location !== undefined,
    properties: [...storage.properties, ...statement.properties],
  };
}

async function columnsOfFiles(
  { name: { span }, partitionedBy, partitionNames }: CreateTable,
  path: string,
  context: StatementContext,
): Promise<Pick<CreateTable, 'columns' | 'partitionNames'>> {
  if (partitionedBy.length + partitionNames.length > 0) refuse('PARTITIONED BY needs a list of columns', span);
  const files = (await context.bareTable({ kind: 'path', path })) ?? refuse(`no files match ${path}`, span);
  const define = ({ name, type }: Field): ColumnDefinition => ({
    name: { text: name, quoted: true, span },
    type,
    notNull: false,
    span,
  });
  const keys = files.partitionFields.map(define);
  if (keys.length > 0) context.notice('the table has no partitions until MSCK REPAIR TABLE finds them');
  return { columns: [...files.fields.map(define), ...keys], partitionNames: keys.map(({ name }) => name) };
}
