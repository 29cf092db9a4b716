import type { Identifier, Node, PartitionSpec, QualifiedName } from './names';
import type { Query } from './queries';

/** The statements that read the catalog or act on the session. */
export type Command = Show | Describe | Use | Analyze | Cache | ShellCommand;

/** A `pattern` is as written: Hive's `*` and `|`, or a bare name. */
export type Show = Node &
  (
    | { readonly kind: 'showDatabases' | 'showFunctions'; readonly pattern?: string }
    | {
        readonly kind: 'showTables' | 'showViews' | 'showMaterializedViews';
        readonly database?: Identifier;
        readonly pattern?: string;
      }
    | {
        readonly kind: 'showTableExtended';
        readonly database?: Identifier;
        readonly pattern: string;
        readonly partition: PartitionSpec;
      }
    | { readonly kind: 'showColumns'; readonly table: QualifiedName; readonly pattern?: string }
    | { readonly kind: 'showPartitions'; readonly table: QualifiedName; readonly partition: PartitionSpec }
    | { readonly kind: 'showProperties'; readonly table: QualifiedName; readonly key?: string }
    | { readonly kind: 'showCreateTable'; readonly table: QualifiedName }
    | { readonly kind: 'showCreateDatabase'; readonly name: Identifier }
    | { readonly kind: 'showConf'; readonly key: string }
  );

export type Describe = Node &
  (
    | {
        readonly kind: 'describeTable';
        readonly detail: 'plain' | 'extended' | 'formatted';
        readonly table: QualifiedName;
        readonly partition: PartitionSpec;
        /** A column, then steps into it: field names, `$elem$`, `$key$` or `$value$`. Empty for the whole table. */
        readonly column: readonly Identifier[];
      }
    | { readonly kind: 'describeFile'; readonly path: string }
    | { readonly kind: 'describeQuery'; readonly query: Query }
    | { readonly kind: 'describeDatabase'; readonly name: Identifier; readonly extended: boolean }
    | { readonly kind: 'describeFunction'; readonly name: string; readonly extended: boolean }
  );

export interface Use extends Node {
  readonly kind: 'use';
  readonly database: Identifier;
}

export interface Analyze extends Node {
  readonly kind: 'analyze';
  readonly table: QualifiedName;
  readonly partition: PartitionSpec;
  readonly forColumns: boolean;
  /** Empty if FOR COLUMNS names none, and so means all. */
  readonly columns: readonly Identifier[];
  /** False with NOSCAN or PARTIALSCAN. */
  readonly scans: boolean;
}

/** CACHE, UNCACHE and REFRESH TABLE, and CLEAR CACHE. */
export interface Cache extends Node {
  readonly kind: 'cache';
  /** The table, if it must exist. */
  readonly table?: QualifiedName;
}

/** What Hive's shell handles by itself, word by word, without the SQL grammar. */
export type ShellCommand = Node &
  (
    | { readonly kind: 'set'; readonly key: string; readonly value: string }
    // `SET key`, or `SET` and `SET -v` with no key.
    | { readonly kind: 'showSettings'; readonly key?: string }
    // No keys means all of them.
    | { readonly kind: 'reset'; readonly keys: readonly string[] }
    | { readonly kind: 'source'; readonly path: string }
    | {
        readonly kind: 'resource';
        readonly action: 'add' | 'list' | 'delete';
        readonly type: 'file' | 'jar' | 'archive';
        readonly paths: readonly string[];
      }
    | { readonly kind: 'dfs'; readonly args: readonly string[] }
    | { readonly kind: 'shell'; readonly command: string }
    // RELOAD [FUNCTION], which has nothing to do here; and QUIT or EXIT.
    | { readonly kind: 'reload' | 'quit' }
  );
