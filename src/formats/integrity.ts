// A damaged compressed file unpacks to nonsense, and its checksum comes only at its end. The reader of the text meets the
// nonsense first and blames a delimiter or a type. So before such an error is shown, the file is read to its end.
import { HiveletError } from '../errors';
import { chunksOf, openFile } from '../storage';
import { decodedBytes } from './decode';
import type { InputFile } from './spec';

/** A true fault in the first rows of a huge file, or of an endless pipe, must still be reported soon. */
const PATIENCE_MILLIS = 5000;
const CHUNK_BYTES = 2 ** 20;

/** Whether the error is one that nonsense in this file could have caused. */
export function blamesContents(error: unknown, name: string): boolean {
  if (!(error instanceof HiveletError) || (error.kind !== 'data' && error.kind !== 'limit')) return false;
  return error.details.position?.file === name || error.message.includes(name);
}

/** Throws the real cause, if the error blames the text of a compressed file that is itself damaged. */
export async function checkBlamedFiles(error: unknown, files: readonly Omit<InputFile, 'format'>[]): Promise<void> {
  for (const file of files) {
    if (!file.compression || !blamesContents(error, file.name)) continue;
    const { name, compression } = file;
    await checkCompression(decodedBytes(chunksOf(openFile(file), CHUNK_BYTES), { name, compression }));
  }
}

/** Unpacks and drops the bytes, so that any damage is thrown. */
export async function checkCompression(unpacked: AsyncIterable<Uint8Array>): Promise<void> {
  let isLate = false;
  let timer: NodeJS.Timeout | undefined;
  const impatience = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, PATIENCE_MILLIS);
  });
  const drain = async (): Promise<void> => {
    for await (const _ of unpacked) if (isLate) return;
  };
  try {
    await Promise.race([drain(), impatience]);
  } finally {
    isLate = true;
    clearTimeout(timer);
  }
}
