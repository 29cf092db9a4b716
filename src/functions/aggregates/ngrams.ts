import { arrayOf, type DataType, DOUBLE, isText, STRING, structOf } from '../../types';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import type { AggregateBinding, Fold } from '../definition';
import { aggregate, type CallSite } from '../signature';

type Words = (string | null)[];

/** Each n-gram with its count, by its JSON. */
type Counts = Map<string, [ngram: Words, count: number]>;

const WORDS = arrayOf(STRING);
const RESULT = arrayOf(
  structOf([
    { name: 'ngram', type: WORDS },
    { name: 'estfrequency', type: DOUBLE },
  ]),
);
const FEWEST_KEPT = 1000;

const isWords = (type: DataType): boolean => type.kind === 'array' && isText(type.element);

/** Counts the n-grams that `find` gives for each sentence, forgetting the rarest whenever there are too many. */
function bindEstimator(site: CallSite, find: (sentence: Words) => Words[]): AggregateBinding {
  const isNested = (type: DataType): boolean => type.kind === 'array' && isWords(type.element);
  const text = site.expect(0, (type) => isWords(type) || isNested(type), 'an array of words, or an array of those');
  const wanted = site.positiveConstant(2);
  const precision = site.args.length > 3 ? site.positiveConstant(3) : 1;
  const kept = wanted * Math.max(precision, Math.floor(FEWEST_KEPT / wanted));
  const compare = comparatorFor(WORDS);
  // Among equally frequent n-grams Hive keeps the last in alphabetical order, and then lists the first first.
  const commonest = (counts: Counts, size: number): Counts =>
    new Map([...counts].sort(([, a], [, b]) => b[1] - a[1] || compare(b[0], a[0])).slice(0, size));
  const tally = (counts: Counts, ngram: Words, count: number): Counts => {
    const key = JSON.stringify(ngram);
    counts.set(key, [ngram, (counts.get(key)?.[1] ?? 0) + count]);
    return counts.size > 2 * kept ? commonest(counts, kept) : counts;
  };
  const fold: Fold<Counts> = {
    start: () => new Map(),
    add(counts, [value]) {
      const sentences = (isNested(text) ? (value ?? []) : [value]) as (Words | null)[];
      return sentences.flatMap((words) => find(words ?? [])).reduce((all, ngram) => tally(all, ngram, 1), counts);
    },
    merge: (counts, later) => [...later.values()].reduce((all, entry) => tally(all, ...entry), counts),
    finish: (counts): Value =>
      counts.size === 0
        ? null
        : [...commonest(counts, wanted).values()].sort((a, b) => b[1] - a[1] || compare(a[0], b[0])),
  };
  return { parameters: site.types, result: RESULT, fold, ordered: true };
}

/** Every run of `size` words, last first, as Hive visits them. */
function runsOf(words: Words, size: number): Words[] {
  const count = Math.max(words.length - size + 1, 0);
  return Array.from({ length: count }, (_, at) => words.slice(at, at + size)).reverse();
}

function bindNgrams(site: CallSite): AggregateBinding {
  site.arity(3, 4);
  const size = site.positiveConstant(1);
  return bindEstimator(site, (words) => runsOf(words, size));
}

function bindContextNgrams(site: CallSite): AggregateBinding {
  site.arity(3, 4);
  site.expect(1, isWords, 'an array of words and NULLs');
  const context = (site.constant(1) ?? []) as Words;
  if (!context.includes(null)) site.refuse('needs a NULL in its context, to mark the word to look for');
  return bindEstimator(site, (words) =>
    runsOf(words, context.length)
      .filter((run) => context.every((word, at) => word === null || word === run[at]))
      .map((run) => run.filter((_, at) => context[at] === null)),
  );
}

export const ngramAggregates = [
  aggregate('ngrams', {
    usage: 'ngrams(words, n, k [, precision])',
    doc: 'Estimates the k commonest runs of n words, in an array of words or in what `sentences` gives. A higher precision uses more memory.',
    examples: [["select ngrams(sentences('to be or not to be'), 2, 1)", '[{"ngram":["to","be"],"estfrequency":2.0}]']],
    bind: bindNgrams,
  }),
  aggregate('context_ngrams', {
    usage: 'context_ngrams(words, context, k [, precision])',
    doc: 'Estimates the k commonest ways to fill the NULLs in a constant array of words.',
    examples: [
      [
        "select context_ngrams(sentences('to be or not to be'), array(null, 'to'), 1)",
        '[{"ngram":["not"],"estfrequency":1.0}]',
      ],
    ],
    bind: bindContextNgrams,
  }),
];
