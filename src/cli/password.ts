import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { tell } from './output';

/** Reads a line from the terminal without showing it. */
export async function askPassword(question: string): Promise<string> {
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: unseen, terminal: true });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  tell(question);
  const { value = '' } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  tell('\n');
  return value;
}

export const firstLine = (text: string): string => text.split(/\r?\n/, 1)[0];
