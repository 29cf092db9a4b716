import { localFileSystem } from '../../storage';
import { BOOLEAN } from '../../types';
import { rememberLast } from '../remember';
import { scalar, sigWith } from '../signature';
import { TEXT } from './parameters';

function linesOf(path: string): Set<string> {
  const lines = localFileSystem
    .readAll(path, `${path} for in_file`)
    .toString()
    .split(/\r\n?|\n/);
  return new Set(lines.at(-1) === '' ? lines.slice(0, -1) : lines);
}

export const inFile = scalar('in_file', {
  usage: 'in_file(str, path)',
  doc: 'Whether str is a whole line of a local file, whose path must be a constant.',
  examples: [["in_file('bee', '/dev/null')", 'false']],
  // The file need not exist until the query runs, so the call must not be folded while it is planned.
  volatile: true,
  pathArgument: 1,
  signatures: [
    sigWith([TEXT, TEXT], (site) => {
      site.constant(1);
      const read = rememberLast(linesOf);
      return { result: BOOLEAN, call: (line: string, path: string): boolean => read(path).has(line) };
    }),
  ],
});
