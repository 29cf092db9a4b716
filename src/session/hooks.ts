import { HiveletError } from '../errors';
import type { LineageRecord } from '../planner/lineage/record';

/** A statement that has succeeded. One that writes nothing has no inputs, outputs or predicates. */
export interface StatementRecord extends LineageRecord {
  /** The script that it is in, and the line where it starts. */
  readonly file: string;
  readonly line: number;
  /** Its text, with the variables filled in. */
  readonly sql: string;
  readonly user: string;
}

/** Called after each SQL statement that succeeds: for a query, once its last row has been read. */
export type Hook = (record: StatementRecord) => void | Promise<void>;

export async function callHook(hook: Hook, record: StatementRecord): Promise<void> {
  try {
    await hook(record);
  } catch (error) {
    if (error instanceof HiveletError) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    throw new HiveletError('semantic', `the statement succeeded, but a hook failed: ${cause}`);
  }
}
