import { IoThread } from '../blocking';
import type { service, Traffic } from './service';

export type S3Thread = IoThread<typeof service>;

let own: S3Thread | undefined;
let joined: S3Thread | undefined;

/** The I/O thread of whoever lists files, which is the thread that plans. The first call starts it, without waiting. */
export function ownS3Thread(): S3Thread {
  if (!own || own.hasEnded) {
    own = IoThread.start<typeof service>('src/storage/s3/service/index.ts');
    own.send('load');
  }
  return own;
}

/** The I/O thread that listed a file. Workers join it, and so share its connections and what it has fetched. */
export function s3ThreadAt(address: string): S3Thread {
  if (own?.address === address) return own;
  if (joined?.address !== address) joined = IoThread.join<typeof service>(address);
  return joined;
}

/** Gives a function that says what has been asked of S3 since this call, if anything has. */
export function meterS3Traffic(): () => Traffic | undefined {
  const soFar = (): Traffic => (own && !own.hasEnded ? own.call('traffic') : { requests: 0, bytes: 0 });
  const before = soFar();
  return () => {
    const { requests, bytes } = soFar();
    return requests > before.requests
      ? { requests: requests - before.requests, bytes: bytes - before.bytes }
      : undefined;
  };
}
