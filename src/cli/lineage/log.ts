import { appendFileSync, openSync } from 'node:fs';
import { explainSystemError } from '../../errors';
import type { Hook } from '../../session/hooks';

/** Appends a line for each statement that writes. The file is opened first, so that a bad path costs no run its record. */
export function lineageLog(path: string): Hook {
  const writing = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw explainSystemError(error, `write lineage to ${path}`);
    }
  };
  const descriptor = writing(() => openSync(path, 'a'));
  return (record) => {
    if (record.outputs.length > 0) writing(() => appendFileSync(descriptor, `${JSON.stringify(record)}\n`));
  };
}
