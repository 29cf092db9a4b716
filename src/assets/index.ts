import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The path of one of the package's own files. This folder and the bundles' are both two levels below its root. */
export function packagePath(path: string): string {
  return join(__dirname, '..', '..', path);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
}
