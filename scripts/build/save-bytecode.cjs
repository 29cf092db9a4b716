// Runs the command line with the given arguments, and saves the bytecode of every function that has run so far.
const { openPart, packPath, partNames, run } = require('../../bin/launch.js');
const { writePack } = require('./pack.cjs');

process.on('exit', () => {
  const parts = partNames.map(openPart);
  writePack(
    packPath,
    parts.map(({ name, source, script }) => ({ name, source, bytecode: script.createCachedData() })),
  );
});
run('src/cli/main.ts');
