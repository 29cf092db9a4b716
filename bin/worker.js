// `src/memory/kernel.ts` looks here, so that the main thread need not load `worker_threads` to learn that it is no worker.
globalThis.hiveletThread = require('node:worker_threads').workerData;
const { run } = require('./launch.js');

run('src/exec/threads/worker.ts');

// A worker is often ready before the statement has been planned. It spends that time on loading what most stages use.
const likely =
  'exec vectors spill memory exec/operators expr expr/evaluate types storage formats exec/hash exec/aggregate';
for (const part of likely.split(' ')) run(`src/${part}`);
