import type { Hook } from '../../session/hooks';
import { localFileSystem } from '../../storage';

/** Appends a line for each statement that writes. The file is opened first, so that a bad path costs no run its record. */
export function lineageLog(path: string): Hook {
  const append = localFileSystem.openLog(path, `lineage to ${path}`);
  return (record) => {
    if (record.outputs.length > 0) append(`${JSON.stringify(record)}\n`);
  };
}
