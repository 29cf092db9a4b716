import { createRequire } from 'node:module';
import { packagePath } from '../assets';
import { HiveletError } from '../errors';

/** Loads a native package that hivelet does not install by itself. */
export function optionalPackage<Exports>(name: 'kerberos' | 'koffi', purpose: string): Exports {
  try {
    return createRequire(packagePath('package.json'))(name);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const state = code === 'MODULE_NOT_FOUND' ? 'is not installed' : `does not load: ${message}`;
    throw new HiveletError('unsupported', `${purpose} needs the optional package ${name}, which ${state}`, {
      hint: `run npm install --no-save ${name} in ${packagePath('.')}`,
    });
  }
}
