// Writes the file that `bin/launch.js` reads: the length of an index, the index, and each part's source and bytecode.
const { renameSync, writeFileSync } = require('node:fs');

exports.writePack = (path, parts) => {
  const index = {};
  let offset = 0;
  const bodies = parts.flatMap(({ name, source, bytecode = Buffer.alloc(0) }) => {
    index[name] = [offset, bytecode.length, source.length];
    offset += bytecode.length + source.length;
    return [bytecode, Buffer.from(source, 'latin1')];
  });
  const indexBytes = Buffer.from(JSON.stringify(index));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(indexBytes.length);
  // A program that is running has the old file open, and may yet load more of it.
  writeFileSync(`${path}.new`, Buffer.concat([length, indexBytes, ...bodies]));
  renameSync(`${path}.new`, path);
};
