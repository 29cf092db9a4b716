// How a table's ORC files are to be written. A table property comes first, then the setting of the same name, and
// then Hive's older name for that setting.
import { HiveletError } from '../../errors';
import type { OrcSpec } from '../spec';
import { COMPRESSIONS, type CompressionName, MAX_CHUNK_BYTES } from './layout';

export interface WriteOptions {
  readonly compression: Exclude<CompressionName, 'LZO'>;
  readonly chunkBytes: number;
  readonly stripeBytes: number;
  /** The rows in a row group. */
  readonly stride: number;
  readonly hasIndex: boolean;
  /** Text is written with a dictionary unless more than this share of its values are distinct. */
  readonly dictionaryThreshold: number;
  readonly hasHybridCalendar: boolean;
}

const DEFAULT_STRIDE = 10_000;

type Option = [name: string, text: string | undefined];

function optionOf({ options }: OrcSpec, name: string, older?: string): Option {
  const key = [name, `hive.exec.orc.${older}`].find((candidate) => options?.has(candidate)) ?? name;
  return [key, options?.get(key)?.trim()];
}

/** Nothing if the table asks for what cannot be written. That is refused only when it is written to. */
export function writtenCompressionOf(spec: OrcSpec): WriteOptions['compression'] | undefined {
  const [, text = 'ZLIB'] = optionOf(spec, 'orc.compress', 'default.compress');
  const compression = COMPRESSIONS.find((known) => known === text.toUpperCase());
  return compression === 'LZO' ? undefined : compression;
}

export function writeOptionsOf(spec: OrcSpec): WriteOptions {
  const find = (name: string, older?: string): Option => optionOf(spec, name, older);
  if (find('orc.encrypt')[1]) throw new HiveletError('unsupported', 'ORC files cannot be written with orc.encrypt');
  const stride = numberIn(find('orc.row.index.stride', 'default.row.index.stride'), 0, 2 ** 31 - 1) ?? DEFAULT_STRIDE;
  return {
    compression: writtenCompressionOf(spec) ?? refuseCompression(find('orc.compress', 'default.compress')),
    // Hive's chunks are 256 KiB. Half of that compresses as well, and many open files take half the memory.
    chunkBytes: Math.ceil(numberIn(find('orc.compress.size', 'default.buffer.size'), 1, MAX_CHUNK_BYTES) ?? 2 ** 17),
    stripeBytes: numberIn(find('orc.stripe.size', 'default.stripe.size'), 1, 2 ** 53) ?? 2 ** 26,
    stride: Math.ceil(stride) || DEFAULT_STRIDE,
    hasIndex: stride > 0 && (booleanOf(find('orc.create.index')) ?? true),
    dictionaryThreshold:
      numberIn(find('orc.dictionary.key.threshold', 'dictionary.key.size.threshold'), -1, 2 ** 31) ?? 0.8,
    hasHybridCalendar: !booleanOf(find('orc.proleptic.gregorian')),
  };
}

function refuseCompression([name, text]: Option): never {
  throw new HiveletError('unsupported', `${name} is ${text}, with which hivelet cannot write ORC`, {
    hint: 'choose NONE, ZLIB, SNAPPY, LZ4 or ZSTD',
  });
}

function numberIn([name, text]: Option, lowest: number, highest: number): number | undefined {
  if (text === undefined) return undefined;
  if (text !== '' && Number(text) >= lowest && Number(text) <= highest) return Number(text);
  throw new HiveletError('semantic', `${name} must be a number from ${lowest} to ${highest}, not '${text}'`);
}

function booleanOf([name, text]: Option): boolean | undefined {
  if (text === undefined) return undefined;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  throw new HiveletError('semantic', `${name} must be true or false, not '${text}'`);
}
