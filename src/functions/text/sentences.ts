import { javaSplit } from '../../text/java-regex';
import { arrayOf, STRING } from '../../types';
import type { Value } from '../../types/values';
import { optional, scalar, sigWith } from '../signature';
import { PRINTED } from './parameters';

// Java's BreakIterator, which Hive uses, differs from Intl.Segmenter: it keeps `well-known` and `10%` whole.

function sentenceBreaks(): RegExp {
  const closer = String.raw`\p{Pe}\p{Pf}"'`;
  const opener = String.raw`[^\p{L}\p{N}\s\p{Pe}\p{Pf}!?.,]`;
  const stop = '!?。！？';
  const endings = [
    String.raw`[${stop}][${stop}.${closer}]*\s*`,
    String.raw`(?<![.．])[.．][.．${closer}]*(?:\s+(?=[^\P{L}\p{Ll}])|\s*(?<!\.(?=["']))(?=${opener}+\p{L}))`,
    String.raw`[।॥]\s*`,
    '\u2029',
  ];
  return new RegExp(endings.join('|'), 'gu');
}

function words(): RegExp {
  const scripts = ['Han', 'Hiragana', 'Katakana'].map((script) => `\\p{Script=${script}}`);
  const letters = String.raw`(?:(?!${scripts.join('|')})[\p{L}\p{M}])+`;
  const word = String.raw`${letters}(?:[\p{Pd}\p{Pc}"'.]${letters})*`;
  const number = String.raw`\p{N}+(?:["',.]\p{N}+)*`;
  const mixed = String.raw`(?:[\p{Sc}#.](?=\p{N}))?(?:${word}|${number})+(?:(?<=\p{N})[%&¢‰])?`;
  return new RegExp([mixed, ...scripts.map((script) => `${script}+`)].join('|'), 'gu');
}

function splitter(): (text: string | null) => Value {
  const [breaks, word] = [sentenceBreaks(), words()];
  const wordsOf = (sentence: string): string[] =>
    (sentence.match(word) ?? []).filter((token) => /^[\p{L}\p{Nd}]/u.test(token));
  return (text) => {
    if (text === null) return null;
    const pieces = javaSplit(text, breaks, -1);
    return (pieces.at(-1) === '' ? pieces.slice(0, -1) : pieces).map(wordsOf);
  };
}

export const sentences = scalar('sentences', {
  usage: 'sentences(str [, language [, country]])',
  doc: 'Splits prose into sentences, each an array of its words. The rules are the same for every language.',
  examples: [["sentences('Bees dance. Who knew?')", '[["Bees","dance"],["Who","knew"]]']],
  signatures: [
    sigWith([PRINTED, optional(PRINTED), optional(PRINTED)], () => ({
      result: arrayOf(arrayOf(STRING)),
      acceptsNulls: true,
      call: splitter(),
    })),
  ],
});
