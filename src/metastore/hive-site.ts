// Hadoop's configuration files, such as `hive-site.xml`: a list of `<property>` elements, each with a name and a value.
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Element } from '@xmldom/xmldom';
import { HiveletError } from '../errors';
import { localFileSystem } from '../storage';

/** As in Hadoop, this bounds variables that refer to each other. It also stops files that include each other. */
const MAX_DEPTH = 20;

/** The file's settings, with `${name}` and `${env.NAME}` filled in where they are known. */
export function readHiveSite(path: string, environment: NodeJS.ProcessEnv = process.env): Map<string, string> {
  const settings = new Map<string, string>();
  const finals = new Set<string>();
  for (const property of propertiesIn(path, 0)) {
    const [name, value, isFinal] = ['name', 'value', 'final'].map((part) => partOf(property, part));
    if (!name || value === undefined || finals.has(name)) continue;
    settings.set(name, value);
    if (isFinal === 'true') finals.add(name);
  }
  const expand = (text: string, depth: number, within: readonly string[]): string =>
    text.replace(/\$\{([^${}\s]+)\}/g, (reference, name: string) => {
      const [, variable, otherwise] = /^env[.:](\w+)(?::?-(.*))?$/.exec(name) ?? [];
      if (variable) return environment[variable] || (otherwise ?? reference);
      const value = settings.get(name);
      if (value === undefined || depth >= MAX_DEPTH || within.includes(name)) return reference;
      return expand(value, depth + 1, [...within, name]);
    });
  return new Map(Array.from(settings, ([name, value]) => [name, expand(value, 0, [name])]));
}

function* propertiesIn(path: string, depth: number): Generator<Element> {
  if (depth > MAX_DEPTH) throw new HiveletError('usage', `${path} includes itself`);
  for (const element of childrenOf(rootOf(path))) {
    if (element.localName === 'property') yield element;
    if (element.localName !== 'include') continue;
    const href = element.getAttribute('href') ?? '';
    const included = resolve(dirname(path), href.startsWith('file:') ? fileURLToPath(href) : href);
    const isOptional = childrenOf(element).some(({ localName }) => localName === 'fallback');
    if (!isOptional || localFileSystem.stat(included)) yield* propertiesIn(included, depth + 1);
  }
}

function rootOf(path: string): Element {
  const { DOMParser, onErrorStopParsing, ParseError } = require('@xmldom/xmldom') as typeof import('@xmldom/xmldom');
  const text = new TextDecoder().decode(localFileSystem.readAll(resolve(path), path));
  try {
    const root = new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml').documentElement;
    if (root?.localName === 'configuration') return root;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // The parser's own message quotes the text, which may be a password.
    const line = error.locator?.lineNumber;
    throw new HiveletError('usage', `${path} is not well-formed XML${line ? `, near line ${line}` : ''}`);
  }
  throw new HiveletError('usage', `${path} is no Hadoop configuration: its root element is not <configuration>`);
}

const childrenOf = (parent: Element): Element[] => Array.from(parent.children);

/** Each part of a property is a child element or, in the short form, an attribute. */
function partOf(property: Element, part: string): string | undefined {
  const child = childrenOf(property).find(({ localName }) => localName === part);
  const text = child?.textContent ?? property.getAttribute(part) ?? undefined;
  return part === 'value' ? text : text?.trim();
}
