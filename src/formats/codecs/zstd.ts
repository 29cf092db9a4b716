// Zstandard is the reference library, compiled to WebAssembly with a memory of its own. The package's `decompress`
// allocates whatever a frame's header asks for and knows only one frame, so the library's functions are called directly.
import { createRequire } from 'node:module';
import { packagePath } from '../../assets';
import { HiveletError } from '../../errors';
import { type Codec, corruptBlock } from './codec';

interface Library {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _ZSTD_compress(target: number, capacity: number, source: number, length: number, level: number): number;
  _ZSTD_decompress(target: number, capacity: number, source: number, length: number): number;
  _ZSTD_isError(result: number): number;
}

/** The level that Parquet's and ORC's own writers use. */
const LEVEL = 3;

function codecOf(library: Library): Codec {
  function run(call: Library['_ZSTD_decompress'], source: Uint8Array, target: Uint8Array): number {
    const input = library._malloc(source.length + target.length + 1);
    if (input === 0) throw new HiveletError('limit', 'there is no room in memory for a block of Zstandard data');
    try {
      const output = input + source.length;
      library.HEAPU8.set(source, input);
      const length = call(output, target.length, input, source.length);
      if (library._ZSTD_isError(length)) throw corruptBlock('Zstandard');
      target.set(library.HEAPU8.subarray(output, output + length));
      return length;
    } finally {
      library._free(input);
    }
  }
  return {
    decompress: (source, target) => run((...buffers) => library._ZSTD_decompress(...buffers), source, target),
    compress: (source, target) => run((...buffers) => library._ZSTD_compress(...buffers, LEVEL), source, target),
  };
}

async function instantiate(): Promise<Codec> {
  const main = createRequire(packagePath('package.json')).resolve('@bokuweb/zstd-wasm');
  const load = createRequire(main);
  await load(main).init();
  return codecOf(load('./module.js').Module);
}

let loading: Promise<Codec> | undefined;

export function loadZstd(): Promise<Codec> {
  loading ??= instantiate();
  return loading;
}
