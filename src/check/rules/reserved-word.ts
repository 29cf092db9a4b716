import type { Identifier } from '../../parser/ast';
import type { CheckRule } from '../rule';

/** Those that hivelet takes as names. */
const RESERVED_IN_HIVE_2 = `alter array authorization bigint binary boolean both char column commit conf constraint cube
  current cursor database date decimal delete describe double drop exchange extended external extract fetch float floor
  following for foreign function grant grouping if import int integer interval less local macro map more none of only out
  partialscan percent preceding precision preserve primary procedure range reads reduce references revoke rollback rollup
  row rows set smallint start timestamp to transform trigger truncate unbounded uniquejoin update user values varchar`;
const RESERVED_WORDS = {
  hive2: new Set(RESERVED_IN_HIVE_2.split(/\s+/)),
  hive3: new Set([...RESERVED_IN_HIVE_2.split(/\s+/), 'numeric', 'sync', 'time']),
  spark: new Set<string>(),
};

const NEEDS_QUOTES = /^_|\P{ASCII}/u;

export const reservedWord: CheckRule = {
  name: 'reserved-word',
  group: 'refused',
  reason:
    'Hive takes a reserved word, or a word that starts with `_` or has letters beyond ASCII, as a name only in back-quotes. Spark reserves none of these words.',
  examples: {
    wrong: [
      'select buyer as user from orders',
      'create table log (date string)',
      'select 1 as größe',
      'select 1 as _one',
    ],
    right: ['select buyer as `user`, if(items > 1, date(buyer), null) from orders'],
  },
  *check({ parts, nodes, dialect, cluster, textOf }) {
    const reserved = RESERVED_WORDS[dialect];
    const needsQuotes = (text: string): boolean =>
      NEEDS_QUOTES.test(dialect === 'spark' ? text.replace(/^_+/, '') : text);
    for (const name of parts as Identifier[]) {
      if (name.quoted !== false || !(reserved.has(name.text.toLowerCase()) || needsQuotes(name.text))) continue;
      if (textOf(name.span) !== name.text || nodes('call').some((call) => call.name.name === name)) continue;
      const { text, span } = name;
      const hint = `write \`${text}\``;
      if (reserved.has(text.toLowerCase())) yield { span, hint, message: `${text} is a reserved word in ${cluster}` };
      else yield { span, hint, message: `${cluster} needs back-quotes around ${text}` };
    }
  },
};
