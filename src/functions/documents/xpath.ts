import { HiveletError } from '../../errors';
import { arrayOf, BIGINT, BOOLEAN, type DataType, DOUBLE, FLOAT, INT, SMALLINT, STRING } from '../../types';
import { doubleToInt, doubleToLong } from '../../types/exact';
import type { Value } from '../../types/values';
import type { ScalarFunction } from '../definition';
import { rememberLast } from '../remember';
import { type Manual, scalar, sigWith } from '../signature';

// The part of the `xpath` package that we use, which its own declarations leave out.
interface XPathResult {
  stringValue(): string;
  numberValue(): number;
  booleanValue(): boolean;
  nodeset(): { toArray(): { nodeValue: string | null }[] };
}

interface XPath {
  evaluate(options: { node: unknown }): XPathResult;
}

function explained<T>(problem: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new HiveletError('data', `${problem}: ${(error as Error).message.split('\n')[0]}`);
  }
}

/** The parser fetches nothing, and expands no entity that a document declares. */
const parseXml = rememberLast((xml: string): unknown => {
  const { DOMParser, onErrorStopParsing } = require('@xmldom/xmldom') as typeof import('@xmldom/xmldom');
  // Hive does not mind a prefix that is never declared, as in a fragment cut from a larger document.
  const prefixes = Array.from(xml.matchAll(/[<\s](?!xml)([\w.-]+):/g), ([, prefix]) => [prefix, prefix]);
  const xmlns = Object.fromEntries(prefixes);
  const document = explained(`cannot read '${xml.slice(0, 40)}' as XML`, () =>
    new DOMParser({ onError: onErrorStopParsing, locator: false, xmlns }).parseFromString(xml, 'text/xml'),
  );
  // Its paths know no namespaces, and name nodes without their prefixes.
  for (const element of document.getElementsByTagName('*')) {
    const attributes = [...element.attributes].filter(({ name }) => !name.startsWith('xmlns'));
    for (const node of [element, ...attributes]) Object.assign(node, { namespaceURI: null });
  }
  return document;
});

function parsePath(path: string): XPath {
  const { parse } = require('xpath') as { parse(path: string): XPath };
  return explained(`'${path}' is not a valid XPath`, () => parse(path));
}

function xpath(
  name: string,
  result: DataType,
  convert: (found: XPathResult) => Value,
  manual: Omit<Manual, 'usage'>,
): ScalarFunction {
  const signature = sigWith([STRING, STRING], () => {
    const compile = rememberLast(parsePath);
    const call = (xml: string, path: string): Value => {
      if (xml === '' || path === '') return result.kind === 'array' ? [] : null;
      const [node, compiled] = [parseXml(xml), compile(path)];
      return explained(`${name} cannot evaluate '${path}'`, () => convert(compiled.evaluate({ node })));
    };
    return { result, call };
  });
  return scalar(name, { ...manual, usage: `${name}(xml, path)`, signatures: [signature] });
}

function nodeValues(found: XPathResult): Value {
  const nodes = found.nodeset().toArray();
  return nodes.flatMap((node) => node.nodeValue ?? []);
}

export const xpathFunctions = [
  xpath('xpath', arrayOf(STRING), nodeValues, {
    doc: 'The values of the text nodes and attributes that an XPath selects. Elements have none.',
    examples: [["xpath('<a><b>1</b><b>2</b></a>', 'a/b/text()')", '["1","2"]']],
  }),
  xpath('xpath_string', STRING, (found) => found.stringValue(), {
    doc: 'The text of the first node that an XPath selects, or the empty string.',
    examples: [[`xpath_string('<a id="x7"/>', 'a/@id')`, 'x7']],
  }),
  xpath('xpath_boolean', BOOLEAN, (found) => found.booleanValue(), {
    doc: 'Whether an XPath is true, or selects any node.',
    examples: [["xpath_boolean('<a><b/></a>', 'a/c')", 'false']],
  }),
  xpath('xpath_double', DOUBLE, (found) => found.numberValue(), {
    aliases: ['xpath_number'],
    doc: 'The value of an XPath as a DOUBLE, which is NaN if it is no number.',
    examples: [["xpath_double('<a><b>1</b><b>2.5</b></a>', 'sum(a/b)')", '3.5']],
  }),
  xpath('xpath_float', FLOAT, (found) => Math.fround(found.numberValue()), {
    doc: 'The value of an XPath as a FLOAT, which is NaN if it is no number.',
    examples: [["xpath_float('<a>0.1</a>', 'a')", '0.1']],
  }),
  xpath('xpath_long', BIGINT, (found) => doubleToLong(found.numberValue()), {
    doc: 'The value of an XPath as a BIGINT, which is 0 if it is no number.',
    examples: [["xpath_long('<a>5000000000</a>', 'a')", '5000000000']],
  }),
  xpath('xpath_int', INT, (found) => doubleToInt(found.numberValue()), {
    doc: 'The value of an XPath as an INT, which is 0 if it is no number.',
    examples: [["xpath_int('<a><b/><b/></a>', 'count(a/b)')", '2']],
  }),
  xpath('xpath_short', SMALLINT, (found) => (doubleToInt(found.numberValue()) << 16) >> 16, {
    doc: 'The value of an XPath as a SMALLINT, which is 0 if it is no number.',
    examples: [["xpath_short('<a>7.9</a>', 'a')", '7']],
  }),
];
