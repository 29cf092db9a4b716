import { join } from 'node:path';

/** The path of a file that the build wrote. This folder and the bundles' are both two levels below the package. */
export function assetPath(name: string): string {
  return join(__dirname, '..', '..', 'dist', name);
}
