import { randomBytes } from 'node:crypto';
import type { Handle } from '../wire/tcli';

export const newHandle = (): Handle => ({ guid: randomBytes(16), secret: randomBytes(16) });

/** Thrift does not check that a request has its required fields, so any part of a handle may be missing. */
export function keyOf(handle?: Partial<Handle>): string {
  return `${handle?.guid?.toString('hex')}:${handle?.secret?.toString('hex')}`;
}

/** Calls `expire` once something has had no call in progress for this long. */
export class IdleTimer {
  private readonly timer: NodeJS.Timeout;
  private calls = 0;
  private stopped = false;

  constructor(milliseconds: number, expire: () => void) {
    this.timer = setTimeout(() => this.calls === 0 && expire(), milliseconds);
  }

  async during<T>(call: () => Promise<T> | T): Promise<T> {
    this.calls++;
    try {
      return await call();
    } finally {
      this.calls--;
      if (!this.stopped) this.timer.refresh();
    }
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }
}
