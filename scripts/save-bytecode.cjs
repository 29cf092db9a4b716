// Runs the command line with the given arguments, and saves the bytecode of every function that has run so far.
const { writeFileSync } = require('node:fs');
const { bytecodePath, load } = require('../bin/launch.js');

const { runCommandLine, script } = load();
process.on('exit', () => writeFileSync(bytecodePath, script.createCachedData()));
runCommandLine();
