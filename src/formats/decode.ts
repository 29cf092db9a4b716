import { HiveletError } from '../errors';
import { type Charset, charsetNamed } from '../text/charsets';
import type { StreamCompression } from './compression';
import { documentAsLines } from './json/document';
import type { InputFile } from './spec';

type Bytes = AsyncIterable<Uint8Array>;

/** A file's bytes as UTF-8 text. If they are UTF-8 already, they pass unchecked. */
export function decodedBytes(
  source: Bytes,
  file: Pick<InputFile, 'name' | 'compression' | 'encoding' | 'isJsonDocument'>,
): Bytes {
  const plain = file.compression ? decompressed(source, file.compression, file.name) : source;
  const text = file.encoding === undefined ? plain : transcoded(plain, file.name, file.encoding);
  return file.isJsonDocument ? documentAsLines(text, file.name) : text;
}

/** The standard name of an encoding, or nothing if it is UTF-8. */
export function canonicalEncoding(label: string | undefined): string | undefined {
  const name = label === undefined ? 'utf-8' : knownCharset(label).name;
  return name === 'utf-8' ? undefined : name;
}

export function knownCharset(label: string): Charset {
  const charset = charsetNamed(label);
  if (charset) return charset;
  throw new HiveletError('usage', `there is no encoding named '${label}'`, {
    hint: '--encoding takes names such as utf-8, utf-16le, windows-1252 and shift_jis',
  });
}

/** How many bytes of a UTF-8 byte order mark a text starts with: 3 or 0. */
export function byteOrderMarkLength(head: Uint8Array): number {
  return head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;
}

async function* decompressed(source: Bytes, compression: StreamCompression, name: string): Bytes {
  yield* (await import('./compression/unpack')).unpacked(source, compression, name);
}

async function* transcoded(source: Bytes, name: string, encoding: string): Bytes {
  const decoder = knownCharset(encoding).newDecoder();
  const decode = (chunk?: Uint8Array): Buffer => {
    try {
      return Buffer.from(decoder(chunk));
    } catch {
      throw new HiveletError('data', `${name} is not ${encoding} text`, {
        hint: "name its encoding with --encoding, or with a table's 'serialization.encoding'",
      });
    }
  };
  let isFirst = true;
  for await (const chunk of source) {
    // Hadoop drops a UTF-8 mark before the table's encoding is applied.
    yield decode(isFirst ? chunk.subarray(byteOrderMarkLength(chunk)) : chunk);
    isFirst = false;
  }
  yield decode();
}
