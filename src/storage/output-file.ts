import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { explainSystemError, HiveletError } from '../errors';
import { expectCleanup, uninterrupted } from '../errors/interruption';
import { realPath, unlessMissing } from './paths';

/** These name a descriptor that is already open, perhaps for appending, and not a file that could be replaced. */
const DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/)|proc\/)/;

/**
 * A file that appears whole or not at all. Its bytes go to a hidden file beside it, which takes its place at the end, so
 * the old contents can be read until then, even by the query that replaces them. A pipe or a device is written directly.
 */
export class OutputFile {
  private readonly descriptor: number;
  private readonly staging?: { readonly path: string; readonly target: string };

  constructor(readonly name: string) {
    const path = resolve(name);
    const old = this.attempt(() => unlessMissing(() => fs.statSync(path)));
    if (old?.isDirectory() || name.endsWith('/')) throw new HiveletError('io', `cannot write ${name}: it is a folder`);
    if (old && (!old.isFile() || DESCRIPTOR.test(path))) {
      this.descriptor = this.attempt(() => fs.openSync(path, 'a'));
      return;
    }
    // A rename would replace even a file that has been made read-only.
    if (old) this.attempt(() => fs.accessSync(path, fs.constants.W_OK));
    const target = realPath(path);
    const hiddenName = `.${basename(target).slice(0, 50)}.${process.pid}-${Date.now().toString(36)}`;
    const staging = { path: join(dirname(target), hiddenName), target };
    this.staging = staging;
    expectCleanup();
    process.on('exit', this.discard);
    this.descriptor = this.attempt(() => fs.openSync(staging.path, 'wx'));
    if (old) this.attempt(() => fs.fchmodSync(this.descriptor, old.mode));
  }

  get isTerminal(): boolean {
    return isatty(this.descriptor);
  }

  write(bytes: Uint8Array): void {
    this.attempt(() => fs.writeFileSync(this.descriptor, bytes));
  }

  commit(): void {
    const { staging, descriptor } = this;
    this.attempt(() => {
      if (staging) fs.fsyncSync(descriptor);
      fs.closeSync(descriptor);
      if (staging) uninterrupted(() => fs.renameSync(staging.path, staging.target));
    });
    process.off('exit', this.discard);
  }

  private readonly discard = (): void => {
    if (this.staging) unlessMissing(() => fs.unlinkSync(this.staging?.path as string));
  };

  private attempt<T>(call: () => T): T {
    try {
      return call();
    } catch (error) {
      throw explainSystemError(error, `write ${this.name}`);
    }
  }
}
