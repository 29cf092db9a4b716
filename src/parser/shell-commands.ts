import { HiveletError, type Span } from '../errors';
import type { ShellCommand } from './ast';
import { skipSpaceAndComments } from './text/scan';

const COMMAND =
  /!|(?:set|reset|source|dfs|add|list|reload|quit|exit|delete(?=\s+(?:jar|file|archive)s?\b))(?![^\s;])/iy;

function commandAt(text: string, start: number): string | undefined {
  COMMAND.lastIndex = start;
  return COMMAND.exec(text)?.[0].toLowerCase();
}

export function startsShellCommand(text: string, start: number): boolean {
  return commandAt(text, start) !== undefined;
}

/** Reads a command of Hive's shell, whose arguments are free text rather than tokens. Undefined if `text` is SQL. */
export function parseShellCommand(text: string): ShellCommand | undefined {
  const start = skipSpaceAndComments(text, 0);
  const command = commandAt(text, start);
  if (command === undefined) return undefined;
  const span = { start, end: text.trimEnd().length };
  const rest = text
    .slice(start + command.length, span.end)
    .replace(/\n[ \t]*--.*/g, '')
    .replace(/(?<!\\);$/, '')
    .replaceAll('\\;', ';')
    .trim();
  switch (command) {
    case '!':
      // Beeline's way to leave.
      if (/^(quit|exit)$/i.test(rest)) return { kind: 'quit', span };
      return { kind: 'shell', command: required(rest, 'a command after !', span), span };
    case 'set':
      return parseSet(rest, span);
    case 'reset':
      return { kind: 'reset', keys: splitWords(rest).filter((word) => word !== '-d'), span };
    case 'source':
      return { kind: 'source', path: unquoted(required(rest, 'a file after SOURCE', span)), span };
    case 'dfs':
      return { kind: 'dfs', args: splitWords(required(rest, 'a command such as -ls after dfs', span)), span };
    case 'add':
    case 'list':
    case 'delete':
      return parseResource(command, splitWords(rest), span);
    case 'reload':
      return { kind: 'reload', span };
    default:
      return { kind: 'quit', span };
  }
}

function expected(what: string, span: Span): HiveletError {
  return new HiveletError('syntax', `expected ${what}`, { span });
}

function required(text: string, what: string, span: Span): string {
  if (text === '') throw expected(what, span);
  return text;
}

const unquoted = (word: string): string => /^(['"])(.*)\1$/s.exec(word)?.[2] ?? word;

const splitWords = (text: string): string[] => (text.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map(unquoted);

function parseSet(text: string, span: Span): ShellCommand {
  const equals = text.indexOf('=');
  if (equals >= 0) {
    const key = required(text.slice(0, equals).trim(), 'the name of a setting before =', span);
    return { kind: 'set', key, value: text.slice(equals + 1).trim(), span };
  }
  if (/^role\s/i.test(text)) throw new HiveletError('unsupported', 'SET ROLE is not supported', { span });
  return { kind: 'showSettings', key: text === '' || text === '-v' ? undefined : text, span };
}

function parseResource(action: 'add' | 'list' | 'delete', [word = '', ...paths]: string[], span: Span): ShellCommand {
  const type = (['file', 'jar', 'archive'] as const).find((name) => name === word.toLowerCase().replace(/s$/, ''));
  if (type === undefined) throw expected(`FILE, JAR or ARCHIVE after ${action.toUpperCase()}`, span);
  if (action === 'add' && paths.length === 0) throw expected('a path to add', span);
  return { kind: 'resource', action, type, paths, span };
}
