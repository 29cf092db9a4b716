import type { Location } from '../model';
import { decodeVersioned, LEDGER_KEY, type RecordJson } from '../records';
import type { Warehouse } from '../warehouse';

/** How the warehouse differs from production, beyond what the records of its tables say. */
export interface Ledger {
  /** The addresses of the metastore that the shadows belong to. There are none if only folders on S3 were written. */
  readonly metastore: readonly string[];
  /** Production's tables that were dropped, renamed or replaced here, as `db.table`. */
  readonly hiddenTables: ReadonlySet<string>;
  /** The tables that were made here in production's databases, under names that production does not have. */
  readonly newTables: ReadonlySet<string>;
  /** Production's databases that were dropped here. None of their tables shows, even if the name is used again. */
  readonly hiddenDatabases: ReadonlySet<string>;
  readonly alteredDatabases: ReadonlySet<string>;
  /** By path in the mirror. An entry also holds for all that is under its path, down to the next entry. */
  readonly entries: ReadonlyMap<string, MirrorEntry>;
}

/** A file or folder of the mirror that a statement has written or deleted. */
export interface MirrorEntry {
  /** The shadow that it is discarded with: production's name for a table, or else the location that was written. */
  readonly owner: string;
  /** Where the files of production are that still show here. There are none after an overwrite or a deletion. */
  readonly source?: Location;
}

/** Tells the two kinds of owner apart. */
export const isLocation = (owner: string): boolean => owner.startsWith('/') || owner.includes(':/');

const EMPTY_LEDGER: Ledger = {
  metastore: [],
  hiddenTables: new Set(),
  newTables: new Set(),
  hiddenDatabases: new Set(),
  alteredDatabases: new Set(),
  entries: new Map(),
};

export function readLedger(warehouse: Warehouse): Ledger {
  return (warehouse.read(LEDGER_KEY) as Ledger | undefined) ?? EMPTY_LEDGER;
}

/** A ledger that a transaction is changing. */
export function draftOf(ledger: Ledger): LedgerDraft {
  return structuredClone(ledger) as LedgerDraft;
}

export interface LedgerDraft extends Ledger {
  metastore: readonly string[];
  readonly hiddenTables: Set<string>;
  readonly newTables: Set<string>;
  readonly hiddenDatabases: Set<string>;
  readonly alteredDatabases: Set<string>;
  readonly entries: Map<string, MirrorEntry>;
}

export function decodeLedger(text: string, path: string): Ledger {
  const texts = (json: RecordJson): string[] => json.list((item) => item.text());
  return decodeVersioned(text, path, (json) => ({
    metastore: texts(json.at('metastore')),
    hiddenTables: new Set(texts(json.at('hiddenTables'))),
    newTables: new Set(texts(json.at('newTables'))),
    hiddenDatabases: new Set(texts(json.at('hiddenDatabases'))),
    alteredDatabases: new Set(texts(json.at('alteredDatabases'))),
    entries: json.at('entries').map((entry) => ({
      owner: entry.at('owner').text(),
      source: entry.at('source').optional((source) => source.text()),
    })),
  }));
}
