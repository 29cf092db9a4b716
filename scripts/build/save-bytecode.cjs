// Runs the command line with the given arguments, and saves the bytecode of every function that has run so far.
const { setFlagsFromString } = require('node:v8');
const { openPart, packPath, partNames, run } = require('../../bin/launch.js');
const { writePack } = require('./pack.cjs');

/** The script reaches no bucket, and a run that does uses nearly all of these parts. So they are compiled whole. */
const COMPILED_WHOLE = /^src\/storage\/(s3|blocking)\b/;

process.on('exit', () => {
  setFlagsFromString('--no-lazy');
  for (const name of partNames) if (COMPILED_WHOLE.test(name)) openPart(name);
  setFlagsFromString('--lazy');
  const parts = partNames.map(openPart);
  writePack(
    packPath,
    parts.map(({ name, source, script }) => ({ name, source, bytecode: script.createCachedData() })),
  );
});
run('src/cli/main.ts');
