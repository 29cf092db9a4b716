// Loads the program a part at a time, each when one of its exports is first used (see `scripts/build/parts.mjs`).
// A part comes with the bytecode that the build saved, which loads in a fraction of the time of compiling it.
// V8 ignores bytecode made by another version of itself, and then compiles as usual.
const { openSync, readSync } = require('node:fs');
const { Script } = require('node:vm');

const folder = `${__dirname}/../dist/js`;
const packPath = `${folder}/program.pack`;
const pack = openSync(packPath);

/** Modules of Node's own that are slow to load, and that most runs import without using. */
const SLOW_BUILT_IN = /^node:(child_process|crypto|net|readline|stream|tty|v8|worker_threads|zlib)$/;

// Fresh memory is slow to touch, so all reads share one buffer.
let buffer = Buffer.allocUnsafeSlow(256 * 1024);

function read(offset, length) {
  if (length > buffer.length) buffer = Buffer.allocUnsafeSlow(length);
  return buffer.subarray(0, readSync(pack, buffer, 0, length, offset));
}

const indexLength = read(0, 4).readUInt32LE();
const index = JSON.parse(read(4, indexLength).toString());
const parts = new Map();
const imports = new Map();

// V8 also refuses bytecode once any flag has changed, which it tells by a hash in the header. Those that hivelet changes
// while it runs (`src/exec/threads/optimiser.ts`) have no bearing on bytecode, so the hash is brought up to date.
const [FLAG_HASH_START, FLAG_HASH_END] = [12, 16];
const hasOtherFlags = process.execArgv.length > 0 || Boolean(process.env.NODE_OPTIONS);
// Flags are changed through `node:v8`, and a thread other than the main one cannot see whether that has been loaded.
const mayHaveChangedFlags = () => require.main?.filename !== `${__dirname}/hivelet` || imports.has('node:v8');

function compile(filename, source, cachedData) {
  if (!hasOtherFlags && mayHaveChangedFlags()) {
    new Script('').createCachedData().copy(cachedData, FLAG_HASH_START, FLAG_HASH_START, FLAG_HASH_END);
  }
  return new Script(source, { filename, cachedData });
}

function openPart(name) {
  if (!parts.has(name)) {
    const [offset, bytecodeLength, sourceLength] = index[name];
    const bytes = read(4 + indexLength + offset, bytecodeLength + sourceLength);
    const source = bytes.latin1Slice(bytecodeLength);
    parts.set(name, { name, source, script: compile(name, source, bytes.subarray(0, bytecodeLength)) });
  }
  return parts.get(name);
}

/** `id` is `part#module`. */
function exportsOf(id) {
  const [name, module] = id.split('#');
  const part = openPart(name);
  if (!part.exports) {
    part.exports = {};
    part.script.runInThisContext()(part, requireLazily, folder, importModule);
  }
  return part.exports[module];
}

/** A stand-in that loads the real exports when one is asked for, and from then on inherits them. */
function deferred(load) {
  const get = (_, key) => Object.setPrototypeOf(standIn, load())[key];
  const standIn = Object.create(new Proxy({}, { get }));
  return standIn;
}

const isOurs = (id) => id.includes('#') && !id.startsWith('file:');

function requireLazily(id) {
  if (!isOurs(id) && !SLOW_BUILT_IN.test(id)) return require(id);
  if (!imports.has(id)) {
    const load = isOurs(id) ? exportsOf : require;
    imports.set(id, deferred(load.bind(null, id)));
  }
  return imports.get(id);
}

async function importModule(id) {
  return isOurs(id) ? exportsOf(id) : import(id);
}

const run = (program) => exportsOf(`${program}#${program}`);

module.exports = { run, openPart, packPath, partNames: Object.keys(index) };
