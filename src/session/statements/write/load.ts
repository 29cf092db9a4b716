import { basename, extname, join } from 'node:path';
import { isHidden, type Table, visibleEntries } from '../../../catalog';
import { explainSystemError, HiveletError, refuse } from '../../../errors';
import { checkFileFormat } from '../../../formats/declared';
import type { LoadData } from '../../../parser/ast';
import { setting } from '../../../settings';
import { declarationOf } from '../../../sources/warehouse';
import { copyFile, type ListedFile, localFileSystem } from '../../../storage';
import type { StatementContext } from '../../context';
import { expandMerged, expandPath } from '../glob';
import { baseTable } from '../lookup';
import { fullValues } from '../partition-spec';
import { TableWriter } from './table-writer';

interface Source {
  /** What a move takes away. For one of production's files it is the path in the mirror, so the file is only hidden. */
  readonly path: string;
  readonly file: ListedFile;
}

/** As in Hive, LOCAL copies the files, and its absence moves them. */
export async function loadData(statement: LoadData, context: StatementContext): Promise<undefined> {
  const { catalog } = context;
  const { local, overwrite, span } = statement;
  const target = (): { readonly table: Table; readonly values: readonly string[] } => {
    const table = baseTable(statement.table, context, 'LOAD DATA');
    return { table, values: fullValues(table, statement.partition, statement.table.span, context) };
  };
  const planned = target().table;
  if (planned.bucketing && setting(context.query, 'hive.strict.checks.bucketing')) {
    refuse(
      'LOAD DATA cannot put rows into their buckets',
      span,
      'INSERT them, or SET hive.strict.checks.bucketing=false',
    );
  }
  const staging = catalog.warehouse.stage();
  try {
    const sources = context.dry ? [] : await sourceFiles(statement, context);
    const declaration = declarationOf(planned, context.query);
    for (const { file } of setting(context.query, 'hive.fileformat.check') ? sources : []) {
      await checkFileFormat(file, declaration);
    }
    const staged: string[] = [];
    for (const { path, file } of sources) {
      const copy = staging.pathNear(catalog.folderOf(planned));
      // A link would let a later change of the copy reach a file that is meant to stay as it is.
      if (local || catalog.paths.layer || file.path !== path) await copyFile(file, copy);
      else localFileSystem.linkOrCopy(path, copy);
      catalog.warehouse.sync(copy);
      staged.push(copy);
    }
    catalog.change((transaction) => {
      const { table, values } = target();
      const writer = new TableWriter(table, transaction, context);
      writer.fetch([values]);
      const folder = writer.open(values, overwrite, span);
      const taken = new Set(overwrite || context.dry ? [] : visibleEntries(folder));
      if (!local) for (const { path } of sources) transaction.remove(path);
      for (const [i, copy] of staged.entries())
        transaction.place(copy, join(folder, freeName(basename(sources[i].path), taken)));
      writer.finish();
    }, staging);
  } catch (error) {
    throw explainSystemError(error, `load ${statement.path}`);
  } finally {
    staging.discard();
  }
}

async function sourceFiles({ path, local, span }: LoadData, { catalog }: StatementContext): Promise<Source[]> {
  const { paths } = catalog;
  if (local && paths.isRemote(path)) refuse(`LOCAL needs a path on this machine, not ${path}`, span);
  const written = local ? path : paths.qualify(path);
  const merged = local ? undefined : catalog.productionFiles(written);
  const holder = merged ?? localFileSystem;
  const matches = await (merged ? expandMerged(merged) : expandPath(written, paths));
  const isOneFolder = matches.length === 1 && holder.stat(matches[0])?.kind === 'folder';
  const files = (isOneFolder ? holder.list(matches[0]).map((name) => join(matches[0], name)) : matches)
    .filter((match) => !isHidden(basename(match)))
    .map((match) => paths.check(match));
  if (files.length === 0) {
    const hint = matches.length > 0 && !isOneFolder ? 'a name that starts with _ or . is hidden' : undefined;
    throw new HiveletError('io', `no files match ${path}`, { span, hint });
  }
  return files.map((match) => {
    const status = holder.stat(match);
    if (status?.kind !== 'file')
      return refuse(`LOAD DATA takes only files, and ${status?.path ?? match} is not one`, span);
    const { path: real = match, size, remote } = status;
    return { path: match, file: { path: real, name: real, size, remote } };
  });
}

/** The file's own name, or Hive's `name_copy_1.txt` if that is taken. */
function freeName(name: string, taken: Set<string>): string {
  const suffix = extname(name);
  let free = name;
  for (let copy = 1; taken.has(free); copy++) free = `${basename(name, suffix)}_copy_${copy}${suffix}`;
  taken.add(free);
  return free;
}
