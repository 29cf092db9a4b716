// Java's named sets of characters, each as the inside of a bracketed class.

const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}`;

/** The second form holds under the flag `U`. */
const SETS = new Map<string, readonly [ascii: string, unicode?: string]>([
  ['d', ['0-9', String.raw`\p{Nd}`]],
  ['w', ['a-zA-Z0-9_', WORD]],
  ['s', [' \t-\r', String.raw`\p{White_Space}`]],
  ['h', [' \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000']],
  ['v', ['\n-\r\x85\u2028\u2029']],
  ['Lower', ['a-z', String.raw`\p{Lowercase}`]],
  ['Upper', ['A-Z', String.raw`\p{Uppercase}`]],
  ['Alpha', ['a-zA-Z', String.raw`\p{Alphabetic}`]],
  ['Digit', ['0-9', String.raw`\p{Nd}`]],
  ['Alnum', ['a-zA-Z0-9', String.raw`\p{Alphabetic}\p{Nd}`]],
  ['Punct', ['!-/:-@\\[-`{-~', String.raw`\p{P}`]],
  ['Space', [' \t-\r', String.raw`\p{White_Space}`]],
  ['Blank', [' \t', String.raw`\p{Zs}\t`]],
  ['Graph', ['!-~']],
  ['Print', [' -~']],
  ['Cntrl', ['\0-\x1f\x7f']],
  ['XDigit', ['0-9a-fA-F']],
  ['ASCII', ['\0-\x7f']],
  ['Letter', [String.raw`\p{L}`]],
  ['Punctuation', [String.raw`\p{P}`]],
  ['WhiteSpace', [String.raw`\p{White_Space}`]],
  ['javaLowerCase', [String.raw`\p{Lowercase}`]],
  ['javaUpperCase', [String.raw`\p{Uppercase}`]],
  ['javaLetter', [String.raw`\p{L}`]],
  ['javaDigit', [String.raw`\p{Nd}`]],
  ['javaLetterOrDigit', [String.raw`\p{L}\p{Nd}`]],
  ['javaSpaceChar', [String.raw`\p{Z}`]],
  ['javaWhitespace', [' \t-\r\x1c-\x1f\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000']],
]);

/** JavaScript knows no Unicode blocks. These are the ones that scripts use to clean text. */
const BLOCKS = new Map([
  ['basiclatin', '\0-\x7f'],
  ['latin1supplement', '\x80-\xff'],
  ['combiningdiacriticalmarks', '\u0300-\u036f'],
  ['greek', '\u0370-\u03ff'],
  ['cyrillic', '\u0400-\u04ff'],
  ['hebrew', '\u0590-\u05ff'],
  ['arabic', '\u0600-\u06ff'],
  ['thai', '\u0e00-\u0e7f'],
  ['hiragana', '\u3040-\u309f'],
  ['katakana', '\u30a0-\u30ff'],
  ['cjkunifiedideographs', '\u4e00-\u9fff'],
  ['hangulsyllables', '\uac00-\ud7af'],
]);

/** The set that `\p{name}` stands for, or an escape such as `\d`. */
export function namedSet(name: string, unicode: boolean): string {
  const [, prefix = '', bare] = /^(Is|In|\w+=)?(.*)$/s.exec(name) ?? [];
  if (/^(In|blk=|block=)$/.test(prefix)) {
    const block = BLOCKS.get(bare.toLowerCase().replace(/[ _-]/g, ''));
    if (block === undefined) throw new Error(`the Unicode block ${bare} is not supported`);
    return block;
  }
  const forms = SETS.get(bare);
  if (forms) return unicode || prefix === 'Is' ? (forms[1] ?? forms[0]) : forms[0];
  const capitalized = bare.toLowerCase().replace(/(^|_)[a-z]/g, (start) => start.toUpperCase());
  const property = [bare, capitalized, `Script=${capitalized}`].find(isProperty);
  if (property === undefined) throw new Error(`no set of characters is named ${name}`);
  return `\\p{${property}}`;
}

function isProperty(name: string): boolean {
  try {
    return /^[\w=]+$/.test(name) && new RegExp(`\\p{${name}}`, 'u').unicode;
  } catch {
    return false;
  }
}

/** Past the last letter that has two cases, outside a few historic scripts. */
const LAST_CASED = 0xff5a;

/** The other cases of the characters in a range. Java folds only ASCII unless it has the flag `u`. */
export function otherCases(first: number, last: number, unicode: boolean): string {
  let others = '';
  for (let code = first; code <= Math.min(last, unicode ? LAST_CASED : 0x7f); code++) {
    const character = String.fromCharCode(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      if (other !== character && other.length === 1) others += other;
    }
  }
  return others;
}
