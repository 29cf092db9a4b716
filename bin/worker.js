// `src/memory/kernel.ts` looks here, so that the main thread need not load `worker_threads` to learn that it is no worker.
globalThis.hiveletThread = require('node:worker_threads').workerData;
require('./launch.js').run('src/exec/threads/worker.ts');
