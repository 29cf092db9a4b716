// A stand-in for Hive's metastore. It runs in a process of its own, since the thread that asks it is blocked meanwhile.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LAZY_SIMPLE_SERDE, storedAsClasses } from '../../src/formats/declared';

/** `'id int, tags map<string,int>'`, or a list of `[name, type, comment]`. */
type Columns = string | string[][];

interface MockStorage {
  columns?: Columns;
  location?: string;
  /** The word after STORED AS. It gives the three classes below, unless they are given. */
  storedAs?: string;
  serde?: string;
  inputFormat?: string;
  outputFormat?: string;
  serdeProperties?: Record<string, string>;
  properties?: Record<string, string>;
  buckets?: { count: number; columns: string[] };
}

export interface MockTable extends MockStorage {
  partitionedBy?: Columns;
  /** A list of values stands for a partition that is stored as its table is, in the usual folder. */
  partitions?: (string[] | (MockStorage & { values: string[] }))[];
  /** The text of a view. */
  view?: string;
  type?: string;
  /** What `get_fields` gives, if that is not `columns`. */
  serdeColumns?: string[][];
  /** Of integer columns. */
  statistics?: Record<string, { min: number; max: number; nulls: number; distinct: number }>;
}

export interface MockBehaviour {
  /** 2.1 lacks `get_table_req`, and 4 lacks `get_table`. */
  version?: 2.1 | 3 | 4;
  framed?: boolean;
  tls?: { key: string; cert: string };
  /** What goes wrong the next times that each call is made. */
  faults?: Record<string, ('hang' | 'drop' | 'truncate' | 'garble')[]>;
  /** The message of the exception that each call always throws. */
  refusals?: Record<string, string>;
  settings?: Record<string, string>;
  /** The locations of databases, where those are not on HDFS. */
  databases?: Record<string, string>;
  /** Each database's functions, with their classes. */
  functions?: Record<string, Record<string, string>>;
}

/** `parameters` are by their Thrift numbers. `partitions` is how many the answer held. */
export type MockCall = { name: string; parameters: Record<number, unknown>; partitions?: number };

const columnList = (columns: Columns = []) =>
  typeof columns === 'string' ? columns.split(', ').map((column) => column.split(/(?<=^\S+) /)) : columns;

const stored = ({ storedAs, columns, ...rest }: MockStorage) => ({
  ...(storedAs && { serde: LAZY_SIMPLE_SERDE, ...storedAsClasses().get(storedAs) }),
  ...(columns !== undefined && { columns: columnList(columns) }),
  ...rest,
});

const storedTable = ({ partitionedBy, partitions = [], ...table }: MockTable) => ({
  ...stored({ columns: [], storedAs: table.view ? undefined : 'textfile', ...table }),
  partitionedBy: columnList(partitionedBy),
  partitions: partitions.map((partition) => (Array.isArray(partition) ? { values: partition } : stored(partition))),
});

/** Serves these tables, which are named `database.table`, until the test ends. */
export async function mockMetastore(
  tables: Record<string, MockTable>,
  behaviour: MockBehaviour = {},
  cleanUp = onTestFinished,
) {
  const child = fork(join(import.meta.dirname, 'mock-server.mjs'), { execArgv: [] });
  const ended = once(child, 'exit');
  const stop = async () => {
    child.kill();
    await ended;
  };
  cleanUp(stop);
  const ask = async (command, argument = undefined) => {
    child.send([command, argument]);
    return (await once(child, 'message'))[0].value;
  };
  const hold = (next: Record<string, MockTable>) =>
    ask('hold', Object.fromEntries(Object.entries(next).map(([name, table]) => [name, storedTable(table)])));
  const behave = (next: MockBehaviour) => ask('behave', next);
  await hold(tables);
  await behave(behaviour);
  const port: number = await ask('listen', behaviour.tls);
  return {
    port,
    uri: `thrift://127.0.0.1:${port}`,
    /** Replaces all its tables. */
    hold,
    behave,
    /** The calls since this was last asked. */
    calls: (): Promise<MockCall[]> => ask('calls'),
    connections: (): Promise<number> => ask('connections'),
    hangUp: () => ask('hangUp'),
    stop,
  };
}
