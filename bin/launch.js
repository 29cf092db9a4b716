// Loads the bundle together with the bytecode that the build saved, which takes a fraction of the time of compiling it.
// V8 ignores bytecode made by another version of itself, and then compiles as usual.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const folder = `${__dirname}/../dist/js`;
const bundlePath = `${folder}/hivelet.js`;
const bytecodePath = `${folder}/hivelet.bytecode`;

function load() {
  const cachedData = existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined;
  const script = new Script(readFileSync(bundlePath, 'latin1'), { filename: bundlePath, cachedData });
  const bundle = { exports: {} };
  // A script that comes from bytecode cannot use `import()` itself.
  script.runInThisContext()(bundle, require, folder, (specifier) => import(specifier));
  return { ...bundle.exports, script };
}

module.exports = { load, bytecodePath };
