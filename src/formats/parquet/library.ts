// hyparquet decodes and encodes pages. Its high-level reader turns decimals into doubles and maps into objects, so
// hivelet asks it for physical values only, and gives them their meaning itself.
import { HiveletError } from '../../errors';

export type Library = typeof import('hyparquet') &
  typeof import('hyparquet/src/assemble.js') &
  typeof import('hyparquet/src/column.js') &
  typeof import('hyparquet/src/convert.js') &
  Pick<typeof import('hyparquet-compressors'), 'compressors'> &
  Pick<typeof import('hyparquet-writer'), 'ByteWriter' | 'ParquetWriter'>;

/** These are ES modules, which a CommonJS bundle can only load with `import()`. */
export async function loadLibrary(): Promise<Library> {
  const [main, assemble, column, convert, codecs, writer] = await Promise.all([
    import('hyparquet'),
    import('hyparquet/src/assemble.js'),
    import('hyparquet/src/column.js'),
    import('hyparquet/src/convert.js'),
    import('hyparquet-compressors'),
    import('hyparquet-writer'),
  ]);
  return { ...writer, ...codecs, ...main, ...assemble, ...column, ...convert };
}

/** On a damaged file the library throws errors of any kind. */
export function decoding<T>(name: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof HiveletError || !(error instanceof Error)) throw error;
    throw new HiveletError('data', `${name} cannot be read as Parquet: ${error.message.replace(/^parquet /, '')}`);
  }
}
