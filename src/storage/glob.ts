// A glob is matched one folder at a time, through a `FileSystem`. Libraries that walk the disk themselves pass over a
// folder that they cannot list, which would leave its rows out of a result without a word.
import picomatch from 'picomatch';
import type { FileSystem } from './file-system';
import { entryPath, GLOB_CHARACTER, statOfEntry } from './listing';

/** `**` stands for any number of folders. */
const ANY_DEPTH = '**';
/** The innermost braces with a slash in them. The choices in other braces are left to the matcher of one name. */
const BRACES_WITH_SLASH = /\{([^{}]*\/[^{}]*)\}/;

interface Reached {
  readonly path: string;
  /** The identities of the folders that `**` has passed, so that a link back to one ends the walk. */
  readonly above: readonly string[];
}

/** The files and folders under `root` that match, sorted. A wildcard never matches a name that `isSkipped`. */
export function matchGlob(
  files: FileSystem,
  root: string,
  pattern: string,
  isSkipped: (name: string) => boolean = () => false,
): string[] {
  const matches = new Set<string>();

  /** All the folders that have come to one step are taken together, so that a remote store can list them at once. */
  function walk(folders: readonly Reached[], [step, ...rest]: readonly string[]): void {
    if (folders.length === 0) return;
    const isLiteral = !GLOB_CHARACTER.test(step) && !step.includes('\\');
    // A listing also answers for a literal name, and saves asking for it in each folder in turn.
    if (!isLiteral || folders.length > 1) {
      files.listAhead?.(
        folders.map(({ path }) => path),
        step === ANY_DEPTH ? 'tree' : 'entries',
      );
    }
    if (step === ANY_DEPTH && rest.length > 0) walk(folders, rest);
    const isMatch = isLiteral ? undefined : matcherOf(step, isSkipped);
    const inner: Reached[] = [];
    for (const { path: folder, above } of folders) {
      for (const name of isMatch ? files.list(folder).filter(isMatch) : [step]) {
        const path = entryPath(folder, name);
        const status = isLiteral ? files.stat(path) : statOfEntry(files, path);
        if (!status || (step === ANY_DEPTH && above.includes(status.identity))) continue;
        if (rest.length === 0) matches.add(path);
        if (status.kind === 'folder')
          inner.push({ path, above: step === ANY_DEPTH ? [...above, status.identity] : above });
      }
    }
    if (step === ANY_DEPTH) walk(inner, [step, ...rest]);
    else if (rest.length > 0) walk(inner, rest);
  }

  const top = files.stat(root);
  if (top?.kind !== 'folder') return [];
  for (const choice of choicesOf(pattern))
    walk([{ path: root, above: [top.identity] }], choice.split('/').filter(Boolean));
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
