import { isMainThread } from 'node:worker_threads';

const never = new Int32Array(new SharedArrayBuffer(4));

export const functions = {
  on_a_worker: {
    parameters: ['int'],
    returns: 'boolean',
    volatile: true,
    call() {
      // The main thread dawdles, so that pieces are left when the workers have started.
      if (isMainThread) Atomics.wait(never, 0, 0, 100);
      return !isMainThread;
    },
  },
};
