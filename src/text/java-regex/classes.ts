// Java's named sets of characters. The tables hold the insides of bracketed classes.
import { blockNamed } from './blocks';
import { type CharacterSet, characterRange, complement } from './sets';

const { raw } = String;

const WORD = raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
const GRAPHIC = raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}`;
const HEX_DIGIT = raw`\p{Nd}\p{Hex_Digit}`;
const IGNORABLE = raw`\0-\x08\x0e-\x1b\x7f-\x9f\p{Cf}`;

/** The second form holds under the flag `U`. */
const POSIX: Readonly<Record<string, readonly [ascii: string, unicode?: string]>> = {
  Lower: ['a-z', raw`\p{Lowercase}`],
  Upper: ['A-Z', raw`\p{Uppercase}`],
  Alpha: ['a-zA-Z', raw`\p{Alphabetic}`],
  Digit: ['0-9', raw`\p{Nd}`],
  Alnum: ['a-zA-Z0-9', raw`\p{Alphabetic}\p{Nd}`],
  Punct: ['!-/:-@\\[-`{-~', raw`\p{P}`],
  Space: [' \t-\r', raw`\p{White_Space}`],
  Blank: [' \t', raw`\p{Zs}\t`],
  Graph: ['!-~', GRAPHIC],
  Print: [' -~', raw`${GRAPHIC}\p{Zs}`],
  Cntrl: ['\0-\x1f\x7f', raw`\p{Cc}`],
  XDigit: ['0-9a-fA-F', HEX_DIGIT],
};

const ESCAPES: typeof POSIX = {
  d: POSIX.Digit,
  s: POSIX.Space,
  w: ['a-zA-Z0-9_', WORD],
  h: [' \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000'],
  v: ['\n-\r\x85\u2028\u2029'],
};

/** What may follow `Is`, in any letter case. */
const PROPERTIES: Readonly<Record<string, string>> = {
  ALPHABETIC: raw`\p{Alphabetic}`,
  ALNUM: raw`\p{Alphabetic}\p{Nd}`,
  ASSIGNED: raw`\p{Assigned}`,
  BLANK: raw`\p{Zs}\t`,
  CONTROL: raw`\p{Cc}`,
  DIGIT: raw`\p{Nd}`,
  GRAPH: GRAPHIC,
  HEXDIGIT: HEX_DIGIT,
  IDEOGRAPHIC: raw`\p{Ideographic}`,
  JOINCONTROL: raw`\p{Join_Control}`,
  LETTER: raw`\p{L}`,
  LOWERCASE: raw`\p{Lowercase}`,
  NONCHARACTERCODEPOINT: raw`\p{Noncharacter_Code_Point}`,
  PRINT: raw`${GRAPHIC}\p{Zs}`,
  PUNCTUATION: raw`\p{P}`,
  TITLECASE: raw`\p{Lt}`,
  UPPERCASE: raw`\p{Uppercase}`,
  WHITESPACE: raw`\p{White_Space}`,
  WORD,
};

const CATEGORY = /^(?:C[cfnos]?|L[Clmotu]?|M[cen]?|N[dlo]?|P[c-fios]?|S[ckmo]?|Z[lps]?)$/;

/** What Java takes where it takes a general category. */
const OTHERS: Readonly<Record<string, string>> = {
  ASCII: '\0-\x7f',
  L1: '\0-\xff',
  all: raw`\s\S`,
  C: raw`\p{Cc}\p{Cf}\p{Co}\p{Cs}`,
  LD: raw`\p{L}\p{Nd}`,
  javaAlphabetic: PROPERTIES.ALPHABETIC,
  javaDefined: PROPERTIES.ASSIGNED,
  javaDigit: PROPERTIES.DIGIT,
  javaIdentifierIgnorable: IGNORABLE,
  javaIdeographic: PROPERTIES.IDEOGRAPHIC,
  javaISOControl: PROPERTIES.CONTROL,
  javaJavaIdentifierPart: raw`\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}${IGNORABLE}`,
  javaJavaIdentifierStart: raw`\p{L}\p{Nl}\p{Sc}\p{Pc}`,
  javaLetter: PROPERTIES.LETTER,
  javaLetterOrDigit: raw`\p{L}\p{Nd}`,
  javaLowerCase: PROPERTIES.LOWERCASE,
  javaMirrored: raw`\p{Bidi_Mirrored}`,
  javaSpaceChar: raw`\p{Z}`,
  javaTitleCase: PROPERTIES.TITLECASE,
  javaUnicodeIdentifierPart: raw`\p{L}\p{Nl}\p{Pc}\p{Nd}\p{Mn}\p{Mc}${IGNORABLE}`,
  javaUnicodeIdentifierStart: raw`\p{L}\p{Nl}`,
  javaUpperCase: PROPERTIES.UPPERCASE,
  javaWhitespace: ' \t-\r\x1c-\x1f\u1680\u180e\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000',
};

const entryOf = <T>(table: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

/** The set of an escape such as `\d`, or of its opposite `\D`. */
export function escapedSet(letter: string, unicode: boolean): CharacterSet {
  const [ascii, wide = ascii] = ESCAPES[letter.toLowerCase()];
  const set = { members: unicode ? wide : ascii };
  return letter in ESCAPES ? set : complement(set);
}

/** The set that `\p{name}` stands for. */
export function namedSet(name: string, unicode: boolean): CharacterSet {
  const [, prefix = '', bare] = /^(Is|In|\w+=)?(.*)$/s.exec(name) ?? [];
  const members = membersNamed(prefix.toLowerCase(), bare, unicode);
  if (members === undefined) throw new Error(`no set of characters is named ${name}`);
  return { members };
}

function membersNamed(prefix: string, name: string, unicode: boolean): string | undefined {
  switch (prefix) {
    case 'in':
    case 'blk=':
    case 'block=': {
      const block = blockNamed(name);
      return block && characterRange(...block).members;
    }
    case 'sc=':
    case 'script=':
      return scriptNamed(name);
    case 'gc=':
    case 'general_category=':
      return categoryNamed(name);
    case 'is':
      return entryOf(PROPERTIES, name.toUpperCase().replaceAll('_', '')) ?? categoryNamed(name) ?? scriptNamed(name);
    case '': {
      const posix = Object.entries(POSIX).find(([key]) => key.toUpperCase() === name.toUpperCase());
      return (unicode ? posix?.[1][1] : undefined) ?? categoryNamed(name);
    }
    default:
      return undefined;
  }
}

function categoryNamed(name: string): string | undefined {
  return entryOf(OTHERS, name) ?? entryOf(POSIX, name)?.[0] ?? (CATEGORY.test(name) ? `\\p{${name}}` : undefined);
}

function scriptNamed(name: string): string | undefined {
  const capitalized = name.toLowerCase().replace(/(^|_)[a-z]/g, (start) => start.toUpperCase());
  if (capitalized === 'Unknown' || capitalized === 'Zzzz') return raw`\p{Cn}\p{Co}\p{Cs}`;
  const members = `\\p{Script=${capitalized}}`;
  try {
    return /^\w+$/.test(name) && new RegExp(members, 'u').unicode ? members : undefined;
  } catch {
    return undefined;
  }
}
