import { type ChildProcess, spawn } from 'node:child_process';
import { log } from './failures';

/**
 * Each line of its input lists the process groups to kill. The input ends when the server does, however that happens.
 * Engines that can still listen have a second to remove their files and leave by themselves.
 */
const SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || { sleep 1; kill -s KILL -- $groups; }';

/**
 * A shell that kills the engines if the server dies without ending them. An engine cannot be trusted to notice that
 * itself, since a regular expression may hold its thread for hours.
 */
export class Reaper {
  private readonly groups = new Set<number>();
  private readonly shell = spawn('/bin/sh', ['-c', SCRIPT], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });

  constructor() {
    const warn = ({ message }: Error): void => log(`engines may outlive a server that is killed: ${message}`);
    this.shell.on('error', warn).stdin.on('error', warn);
  }

  /** `child` must lead a process group. */
  watch(child: ChildProcess): void {
    const { pid } = child;
    if (pid === undefined) return;
    this.groups.add(pid);
    this.sendGroups();
    child.once('exit', () => {
      this.groups.delete(pid);
      this.sendGroups();
    });
  }

  private sendGroups(): void {
    // To `kill`, a negative id names a group.
    if (this.shell.stdin.writable) this.shell.stdin.write(`${[...this.groups].map((pid) => -pid).join(' ')}\n`);
  }
}
