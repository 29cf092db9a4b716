import {
  DEFAULT_DATABASE,
  discardShadows,
  fullName,
  listShadows,
  partitionName,
  type Shadow,
  shadowNamed,
} from '../../catalog';
import { HiveletError } from '../../errors';
import { counted, printable } from '../../errors/wording';
import { Host } from '../../session/host';
import { Session } from '../../session/session';
import type { SessionFlags } from '../options';
import { printLines, tell } from '../output';
import { hostOptions, sessionOptionsOf } from '../setup';

interface ShadowsFlags extends SessionFlags {
  readonly all?: boolean;
  readonly format?: 'text' | 'json';
}

const MAX_NAMED_PARTITIONS = 5;

export async function shadows([verb, ...names]: readonly string[], flags: ShadowsFlags): Promise<void> {
  const isDiscard = verb === 'discard' && names.length > 0 !== (flags.all === true);
  if (!isDiscard && (verb !== undefined || flags.all)) {
    throw new HiveletError('usage', 'shadows takes no argument, or discard with names, or discard --all');
  }
  // A discard asks nothing of the metastore, and so works when that is down or is another.
  const options = hostOptions(flags);
  const host = await Host.open(isDiscard ? { ...options, metastoreSettings: undefined } : options);
  const { catalog } = new Session(host, { ...sessionOptionsOf(flags), database: undefined });
  const database = flags.database?.toLowerCase() ?? DEFAULT_DATABASE;
  const found = isDiscard
    ? discardShadows(catalog, (all) => (flags.all ? all : names.map((name) => shadowNamed(all, name, database))))
    : listShadows(catalog.shadows);
  if (flags.format === 'json') return printLines([JSON.stringify(found.map(plainForm), undefined, 2)]);
  await printLines(
    (isDiscard ? found.map(({ name }) => `discarded ${name}`) : found.flatMap(textLines)).map(printable),
  );
  if (found.length === 0 && !flags.silent) tell('there are no shadows\n');
}

function partitionNames({ table, changes }: Shadow): Record<'written' | 'dropped', string[]> | undefined {
  if (!table || !changes?.partitions) return undefined;
  const named = (values: readonly string[]): string => partitionName(table.partitionColumns, values);
  return { written: changes.partitions.written.map(named), dropped: changes.partitions.dropped.map(named).sort() };
}

function renamedFrom({ name, changes }: Shadow): string | undefined {
  return changes && fullName(changes.origin) !== name ? fullName(changes.origin) : undefined;
}

function plainForm(shadow: Shadow): object {
  const { name, kind, state, folder, drift } = shadow;
  return { name, kind, state, renamedFrom: renamedFrom(shadow), partitions: partitionNames(shadow), folder, drift };
}

function textLines(shadow: Shadow): string[] {
  const { name, kind, state, folder, drift } = shadow;
  const partitions = Object.entries(partitionNames(shadow) ?? {}).map(([verb, names]) => {
    const shown = names.length > MAX_NAMED_PARTITIONS ? [...names.slice(0, MAX_NAMED_PARTITIONS), '...'] : names;
    return names.length > 0 && `${counted(names.length, 'partition')} ${verb}: ${shown.join(', ')}`;
  });
  const oldName = renamedFrom(shadow);
  const details = [
    oldName && `renamed from ${oldName}`,
    ...partitions,
    folder && `files in ${folder}`,
    drift && `out of date: ${drift}`,
  ];
  return [`${name}: ${kind}, ${state}`, ...details.filter(Boolean).map((line) => `  ${line}`)];
}
