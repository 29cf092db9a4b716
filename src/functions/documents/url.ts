import { javaRegex, nextMatch } from '../../text/java-regex';
import { STRING } from '../../types';
import type { Value } from '../../types/values';
import type { TableBinding } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, optional, scalar, sigWith, table } from '../signature';
import { bindTuple } from './tuple';
import { urlKernel } from './url-kernel';

type UrlParts = ReadonlyMap<string, string | undefined>;

const URL_SYNTAX = /^(?:url:)?(https?|ftp|file|jar|mailto):(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
const AUTHORITY_SYNTAX = /^(?:([^@]*)@)?(\[[\da-f:.]+\]|[^:@[]*)(?::\+?\d*)?$/i;

/** Cuts a URL as `java.net.URL` does. JavaScript's `URL` would also normalise and escape the parts. */
const parseUrl = rememberLast((url: string): UrlParts | undefined => {
  const [, protocol, authority, path, query, reference] = URL_SYNTAX.exec(url.trim()) ?? [];
  const server = AUTHORITY_SYNTAX.exec(authority ?? '');
  if (protocol === undefined || server === null) return undefined;
  return new Map([
    ['PROTOCOL', protocol.toLowerCase()],
    ['AUTHORITY', authority],
    ['USERINFO', server[1]],
    ['HOST', server[2]],
    ['PATH', path],
    ['QUERY', query],
    ['FILE', query === undefined ? path : `${path}?${query}`],
    ['REF', reference],
  ]);
});

/** Hive reads the key as a regular expression. */
const keyPattern = (key: string): RegExp => javaRegex(`(&|^)${key}=([^&]*)`);

function urlPart(url: string, part: string, key?: RegExp): string | null {
  const text = parseUrl(url)?.get(part);
  if (text === undefined || key === undefined) return text ?? null;
  return part === 'QUERY' ? (nextMatch(text, key)?.[2] ?? null) : null;
}

/** `QUERY:k` names the parameter `k`. */
const partAndKey = (name: string): [part: string, key?: string] =>
  name.startsWith('QUERY:') ? ['QUERY', name.slice('QUERY:'.length)] : [name];

function bindUrlTuple(site: CallSite): TableBinding {
  const compilers = site.args.map(() => rememberLast(keyPattern));
  const extract = (url: string, name: string | null, index: number): Value => {
    const [part, key] = partAndKey(name ?? '');
    return urlPart(url, part, key === undefined ? undefined : compilers[index](key));
  };
  return bindTuple(
    site,
    (url, names) => names.map((name, index) => extract(url, name, index)),
    (name, index) => urlKernel((url) => extract(url, name, index), ...partAndKey(name)),
  );
}

export const urlFunctions = [
  scalar('parse_url', {
    usage: 'parse_url(url, part [, key])',
    doc: "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF of a URL or, with 'QUERY' and a key, one parameter. Nothing is decoded.",
    examples: [
      ["parse_url('https://example.org/a?q=bee#top', 'HOST')", 'example.org'],
      ["parse_url('https://example.org/a?q=bee#top', 'QUERY', 'q')", 'bee'],
    ],
    signatures: [
      sigWith([STRING, STRING, optional(STRING)], ({ args }) => {
        const compile = rememberLast(keyPattern);
        const call = (url: string, part: string, key?: string): Value =>
          urlPart(url, part, key === undefined ? undefined : compile(key));
        const [, part, key] = args.map(({ constant }) => (typeof constant === 'string' ? constant : ''));
        return { result: STRING, call, vectorized: urlKernel((url) => call(url, part, key), part, key) };
      }),
    ],
  }),
  table('parse_url_tuple', {
    usage: 'parse_url_tuple(url, part, ...)',
    doc: 'One row with several parts of a URL. They are those of `parse_url`, and `QUERY:key` for one parameter.',
    examples: [["select parse_url_tuple('https://example.org/a?q=bee', 'PATH', 'QUERY:q')", '/a\tbee']],
    bind: bindUrlTuple,
  }),
];
