import { HiveletError } from '../errors';
import type { InputFile } from './spec';

type Bytes = AsyncIterable<Uint8Array>;

/** A file's bytes as UTF-8 text. If they are UTF-8 already, they pass unchecked. */
export function decodedBytes(source: Bytes, file: Pick<InputFile, 'name' | 'compression' | 'encoding'>): Bytes {
  const plain = file.compression === 'gzip' ? gunzipped(source, file.name) : source;
  return file.encoding === undefined ? plain : transcoded(plain, file.name, file.encoding);
}

/** How a file with these first bytes is compressed, if it is. */
export function compressionOf(head: Buffer): InputFile['compression'] {
  return head[0] === 0x1f && head[1] === 0x8b ? 'gzip' : undefined;
}

/** The standard name of an encoding, or nothing if it is UTF-8. */
export function canonicalEncoding(label: string | undefined): string | undefined {
  const name = label === undefined ? 'utf-8' : decoderFor(label).encoding;
  return name === 'utf-8' ? undefined : name;
}

/** Tables name encodings as Java does: `ISO8859_1`, `EUC_JP`, `UTF_16LE`, `MS932`. */
function webLabel(label: string): string {
  return label.replace(/^(iso8859|euc|utf|koi8|us)_/i, '$1-').replace(/^ms(?=125\d$)/i, 'cp');
}

function decoderFor(label: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(webLabel(label), { fatal: true });
  } catch {
    throw new HiveletError('usage', `there is no encoding named '${label}'`, {
      hint: '--encoding takes names such as utf-8, utf-16le, windows-1252 and shift_jis',
    });
  }
}

async function* gunzipped(source: Bytes, name: string): Bytes {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream')]);
  try {
    // A failure anywhere in the pipeline is thrown by its last stream, so the callback has nothing to do.
    yield* pipeline(source, createGunzip({ chunkSize: 256 * 1024 }), () => undefined);
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && String(error.code).startsWith('Z_'))) throw error;
    throw new HiveletError('data', `${name} is not a whole gzip file: ${error.message}`);
  }
}

async function* transcoded(source: Bytes, name: string, encoding: string): Bytes {
  const decoder = decoderFor(encoding);
  const decode = (chunk?: Uint8Array): Buffer => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw new HiveletError('data', `${name} is not ${encoding} text`, { hint: 'name its encoding with --encoding' });
    }
  };
  for await (const chunk of source) yield decode(chunk);
  yield decode();
}
