import { HiveletError } from '../../errors';

/** What is wrong with a file. The code that finds it need not know which file that is: `readingFile` adds the name. */
export function damaged(cause: string): HiveletError {
  return new HiveletError('data', cause);
}

/** A lazy column may be read within another, and the file is named only once. */
const named = new WeakSet<HiveletError>();

/** Names the file in whatever `action` finds wrong with it. */
export function readingFile<T>(name: string, format: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof HiveletError) || error.kind === 'io' || named.has(error)) throw error;
    const explained = new HiveletError(error.kind, `cannot read ${name} as ${format}: ${error.message}`, error.details);
    named.add(explained);
    throw explained;
  }
}
