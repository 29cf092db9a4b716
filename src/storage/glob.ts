// A glob is matched one folder at a time, through a `FileSystem`. Libraries that walk the disk themselves pass over a
// folder that they cannot list, which would leave its rows out of a result without a word.
import { join } from 'node:path';
import picomatch from 'picomatch';
import type { FileSystem } from './file-system';
import { GLOB_CHARACTER, statOfEntry } from './listing';

/** `**` stands for any number of folders. */
const ANY_DEPTH = '**';
/** The innermost braces with a slash in them. The choices in other braces are left to the matcher of one name. */
const BRACES_WITH_SLASH = /\{([^{}]*\/[^{}]*)\}/;

/** The files and folders under `root` that match, sorted. A wildcard never matches a name that `isSkipped`. */
export async function matchGlob(
  files: FileSystem,
  root: string,
  pattern: string,
  isSkipped: (name: string) => boolean = () => false,
): Promise<string[]> {
  const matches = new Set<string>();

  /** `above` holds the identities of the folders that `**` has passed, so that a link back to one ends the walk. */
  async function walk(folder: string, [step, ...rest]: readonly string[], above: readonly string[]): Promise<void> {
    const isLiteral = !GLOB_CHARACTER.test(step) && !step.includes('\\');
    if (step === ANY_DEPTH && rest.length > 0) await walk(folder, rest, above);
    const names = isLiteral ? [step] : (await files.list(folder)).filter(matcherOf(step, isSkipped));
    for (const name of names) {
      const path = join(folder, name);
      const status = isLiteral ? await files.stat(path) : await statOfEntry(files, path);
      if (!status || (step === ANY_DEPTH && above.includes(status.identity))) continue;
      if (rest.length === 0) matches.add(path);
      if (status.kind !== 'folder') continue;
      if (step === ANY_DEPTH) await walk(path, [step, ...rest], [...above, status.identity]);
      else if (rest.length > 0) await walk(path, rest, above);
    }
  }

  const top = await files.stat(root);
  if (top?.kind !== 'folder') return [];
  for (const choice of choicesOf(pattern)) await walk(root, choice.split('/').filter(Boolean), [top.identity]);
  return [...matches].sort();
}

function choicesOf(pattern: string): string[] {
  const braces = BRACES_WITH_SLASH.exec(pattern);
  if (!braces) return [pattern];
  const [before, after] = [pattern.slice(0, braces.index), pattern.slice(braces.index + braces[0].length)];
  return braces[1].split(',').flatMap((choice) => choicesOf(before + choice + after));
}

/** As in Hadoop, parentheses and bars are plain text, and an exclamation mark negates only a set of characters. */
function matcherOf(step: string, isSkipped: (name: string) => boolean): (name: string) => boolean {
  const matches = picomatch(step.replace(/(?<!\\)[()|]/g, '\\$&'), { nonegate: true, posix: true });
  return (name) => matches(name) && !isSkipped(name);
}
