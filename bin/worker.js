// `src/memory/kernel.ts` looks here, so that the main thread need not load `worker_threads` to learn that it is no worker.
globalThis.hiveletThread = require('node:worker_threads').workerData;
const { run } = require('./launch.js');

run('src/exec/threads/worker.ts');

// A worker is often ready before the statement has been planned. It spends that time on loading what most stages use.
const LIKELY_PARTS = `exec vectors spill memory settings types storage formats expr expr/evaluate exec/operators
  exec/hash exec/aggregate exec/join functions functions/operators functions/aggregates`;
for (const part of LIKELY_PARTS.split(/\s+/)) run(`src/${part}`);
