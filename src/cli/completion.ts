import { KEYWORDS, quoteIdentifier } from '../parser';

/** What the word at the end of the line could become, and that word, as `readline` wants them. */
export function complete(line: string, names: readonly string[]): [string[], string] {
  const word = /`[^`]*$|\w*$/.exec(line.replace(/`[^`]*`/g, ' '))?.[0] ?? '';
  if (word === '') return [[], word];
  const keywords = word === word.toUpperCase() ? KEYWORDS : KEYWORDS.map((keyword) => keyword.toLowerCase());
  const candidates = word.startsWith('`')
    ? names.map((name) => `\`${name.replaceAll('`', '``')}\``)
    : [...keywords, ...names.map(quoteIdentifier)];
  const matches = candidates
    .filter((candidate) => candidate.toLowerCase().startsWith(word.toLowerCase()))
    .map((candidate) => word + candidate.slice(word.length));
  return [[...new Map(matches.map((match) => [match.toLowerCase(), match])).values()].sort(), word];
}
