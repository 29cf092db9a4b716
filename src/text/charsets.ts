// Character sets, by the names that Java gives them. `TextDecoder` knows the characters, but by the web's labels, for
// which ISO-8859-1 and US-ASCII are both windows-1252. Here each of those names means the set that it names.

/** Takes a text's chunks in turn, and then nothing for its end. It throws at bytes that are not in the set. */
export type CharsetDecoder = (chunk?: Uint8Array) => string;

export interface Charset {
  /** One name for all of its aliases. */
  readonly name: string;
  newDecoder(): CharsetDecoder;
}

/** A set that the web conflates with a Windows code page, and from which it differs in some of the upper bytes. */
interface CodePageVariant {
  readonly name: string;
  readonly aliases: RegExp;
  readonly codePage: string;
  /** The bytes from 0x80 to 0x9F are control characters, where the code page has `€` and curly quotes. */
  readonly hasControls?: boolean;
  /** Bytes that the set lacks, as Latin-1 characters. */
  readonly lacks?: RegExp;
}

// The aliases are in lower case, without punctuation.
const VARIANTS: readonly CodePageVariant[] = [
  {
    name: 'us-ascii',
    aliases: /^((us)?ascii7?|ansix341968|iso646us)$/,
    codePage: 'windows-1252',
    lacks: /[\x80-\xff]/,
  },
  {
    name: 'iso-8859-1',
    aliases: /^((iso)?88591(1987)?|(csiso)?latin1|l1|(cp|ibm)819|isoir100)$/,
    codePage: 'windows-1252',
    hasControls: true,
  },
  {
    name: 'iso-8859-9',
    aliases: /^((iso)?88599(1989)?|(csiso)?latin5|l5|isoir148)$/,
    codePage: 'windows-1254',
    hasControls: true,
  },
  { name: 'iso-8859-11', aliases: /^x?iso885911$/, codePage: 'windows-874', hasControls: true },
  { name: 'tis-620', aliases: /^tis620$/, codePage: 'windows-874', lacks: /[\x80-\x9f]/ },
];

export function charsetNamed(label: string): Charset | undefined {
  const alias = label.toLowerCase().replace(/[^a-z\d]/g, '');
  const variant = VARIANTS.find(({ aliases }) => aliases.test(alias));
  if (variant) return { name: variant.name, newDecoder: () => variantDecoder(variant) };
  if (alias === 'utf16') return { name: 'utf-16', newDecoder: markedUtf16Decoder };
  try {
    const { encoding } = new TextDecoder(webLabel(label));
    return { name: encoding, newDecoder: () => platformDecoder(encoding) };
  } catch {
    return undefined;
  }
}

/** Java also spells names `ISO8859_2`, `EUC_JP`, `UTF_16LE` and `MS1251`. */
function webLabel(label: string): string {
  return label
    .replace(/^(iso8859|euc|koi8)_/i, '$1-')
    .replace(/^utf[-_]?(8|16)[-_]?/i, 'utf-$1')
    .replace(/^ms(?=125\d$)/i, 'cp');
}

function platformDecoder(encoding: string): CharsetDecoder {
  const decoder = new TextDecoder(encoding, { fatal: true });
  // Unless it streams, Node 20 reads windows-1252 as Latin-1.
  return (chunk) => decoder.decode(chunk, { stream: chunk !== undefined });
}

function variantDecoder({ name, codePage, hasControls, lacks }: CodePageVariant): CharsetDecoder {
  const decode = platformDecoder(codePage);
  return (chunk = new Uint8Array()) => {
    const latin1 = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1');
    if (lacks?.test(latin1)) throw new TypeError(`the bytes are not ${name}`);
    if (!hasControls) return decode(chunk);
    return latin1.replace(/[\xa0-\xff]+/g, (letters) => decode(Buffer.from(letters, 'latin1')));
  };
}

/** The byte order mark says which end comes first. Without one it is the little end, as on Windows. */
function markedUtf16Decoder(): CharsetDecoder {
  let decode: CharsetDecoder | undefined;
  return (chunk) => {
    decode ??= platformDecoder(chunk?.[0] === 0xfe ? 'utf-16be' : 'utf-16le');
    return decode(chunk);
  };
}

/** The text of some bytes, if they are valid. */
export function decodeWhole(charset: Charset, bytes: Uint8Array): string | undefined {
  try {
    const decode = charset.newDecoder();
    return decode(bytes) + decode();
  } catch {
    return undefined;
  }
}

/**
 * The bytes of each character of a set that has one or two bytes a character. Node has decoders only, so this runs one
 * over every sequence. Of two sequences for one character, the first is kept.
 */
export function characterCodes(charset: Charset): ReadonlyMap<string, Uint8Array> {
  const codes = new Map<string, Uint8Array>();
  const learn = (...sequence: number[]): boolean => {
    const bytes = Uint8Array.from(sequence);
    const character = decodeWhole(charset, bytes);
    if (character && !codes.has(character)) codes.set(character, bytes);
    return character !== undefined;
  };
  const leads = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !learn(byte));
  if (VARIANTS.some(({ name }) => name === charset.name)) return codes;
  for (const lead of leads) for (let trail = 0x40; trail <= 0xff; trail++) learn(lead, trail);
  return codes;
}
