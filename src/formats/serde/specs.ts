// What the properties of Hive's text SerDes mean.

import { HiveletError } from '../../errors';
import { setting } from '../../settings';
import type { Field } from '../../types';
import { isTrue } from '../describing';
import type { TableDeclaration } from '../format';
import { OPENX_SERDE } from '../scan/format';
import type { LazyTextSpec, LineSpec, OpenxOptions, TextSpec } from '../spec';

type Properties = TableDeclaration['properties'];

/** `kind` is the short name of the table's SerDe. */
export function textSpecOf(kind: string, table: TableDeclaration): TextSpec {
  const { properties, fields } = table;
  checkSupported(kind, table);
  const lines = lineSpec(properties);
  switch (kind) {
    case 'json':
      return {
        kind,
        ...lines,
        bare: false,
        timestampFormats: properties.get('timestamp.formats'),
        ignoreMalformed: isTrue(properties.get('ignore.malformed.json')),
        openx: table.serde === OPENX_SERDE ? openxOptions(properties) : undefined,
      };
    case 'opencsv': {
      const char = (key: string, otherwise: string): string => properties.get(key)?.[0] ?? otherwise;
      const [separator, quote, escapeChar] = [
        char('separatorChar', ','),
        char('quoteChar', '"'),
        char('escapeChar', '"'),
      ];
      return { kind, ...lines, separator, quote, escape: escapeChar };
    }
    case 'sparkcsv':
      return sparkCsvSpec(properties, lines);
    case 'regex': {
      const pattern = properties.get('input.regex');
      if (pattern === undefined) throw new HiveletError('semantic', 'RegexSerDe needs the SerDe property input.regex');
      return { kind, ...lines, pattern, ignoreCase: isTrue(properties.get('input.regex.case.insensitive')) };
    }
    case 'multidelimit':
      return multiDelimitSpec(lazyTextSpec(withSessionProperties(table), fields));
    default:
      return lazyTextSpec(withSessionProperties(table), fields);
  }
}

/** MultiDelimitSerDe's rows are first written with this between their fields. No UTF-8 text has it. */
const DELIMITER_STAND_IN = 0xff;
const LINE_FEED = 10;
const RECORD_DELIMITER = 'textinputformat.record.delimiter';

/** Refuses the properties that would give other rows in Hive. */
function checkSupported(kind: string, { properties, settings }: TableDeclaration): void {
  if (properties.get(RECORD_DELIMITER) ?? settings.get(RECORD_DELIMITER)) {
    throw new HiveletError('unsupported', `${RECORD_DELIMITER} is not supported: a row of a text table is a line`, {
      hint: 'turn the delimiter into a line end first, and remove the property or the setting',
    });
  }
  if (kind === 'json' && !/^base64$/i.test(properties.get('json.binary.format') ?? 'base64')) {
    throw new HiveletError('unsupported', 'json.binary.format supports only base64', {
      hint: 'declare the column as STRING',
    });
  }
}

function sparkCsvSpec(properties: Properties, lines: LineSpec): TextSpec {
  const separator = (properties.get('sep') ?? ',').replaceAll('\\t', '\t');
  const [quote, escapeChar] = [properties.get('quote') ?? '"', properties.get('escape') ?? '\\'];
  if (separator === '' || quote.length > 1 || escapeChar.length !== 1) {
    throw new HiveletError('semantic', 'sep cannot be empty, and quote and escape must be one character each');
  }
  const header = properties.get('header') ?? 'false';
  if (!/^(true|false)$/i.test(header))
    throw new HiveletError('semantic', `header must be true or false, not '${header}'`);
  const nullText = properties.get('nullValue') ?? '';
  return {
    kind: 'sparkcsv',
    ...lines,
    headerLines: isTrue(header) ? 1 : 0,
    separator,
    quote,
    escape: escapeChar,
    nullText,
  };
}

const MAPPING = 'mapping.';

function openxOptions(properties: Properties): OpenxOptions {
  const mappings = [...properties].filter(([name]) => name.startsWith(MAPPING));
  return {
    mappings: new Map(mappings.map(([name, key]) => [name.slice(MAPPING.length).toLowerCase(), key])),
    caseSensitive: !isTrue(properties.get('case.insensitive') ?? 'true'),
    dotsInKeys: isTrue(properties.get('dots.in.keys')),
  };
}

export function lineSpec(properties: Properties): LineSpec {
  const count = (key: string): number => {
    const text = properties.get(key) ?? '0';
    if (/^\d+$/.test(text)) return Number(text);
    throw new HiveletError('semantic', `${key} must be a whole number, not '${text}'`);
  };
  const lineDelimiter = properties.get('line.delim');
  return {
    headerLines: count('skip.header.line.count'),
    footerLines: count('skip.footer.line.count'),
    lineDelimiter: delimiterByte(lineDelimiter, LINE_FEED) === LINE_FEED ? undefined : lineDelimiter,
  };
}

// The separators of the fourth level of nesting and below: control bytes with no other use, then those above ASCII.
const DEEP_SEPARATORS = [4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31];

export function lazyTextSpec(properties: Properties, fields: readonly Field[]): LazyTextSpec {
  const either = (key: string, other: string): string | undefined => properties.get(key) ?? properties.get(other);
  const escapeText = properties.get('escape.delim');
  return {
    kind: 'text',
    ...lineSpec(properties),
    separators: [
      delimiterByte(either('field.delim', 'serialization.format'), 1),
      delimiterByte(either('colelction.delim', 'collection.delim'), 2),
      delimiterByte(properties.get('mapkey.delim'), 3),
      ...DEEP_SEPARATORS,
      ...Array.from({ length: 128 }, (_, i) => 128 + i),
    ],
    nullText: properties.get('serialization.null.format') ?? '\\N',
    escape: escapeText === undefined ? undefined : delimiterByte(escapeText, 0x5c),
    properties,
    fields,
  };
}

/** This SerDe takes its delimiter as it is written, even if that is a number. */
function multiDelimitSpec(spec: LazyTextSpec): LazyTextSpec {
  const delimiter = spec.properties.get('field.delim');
  if (!delimiter || /[\r\n]/.test(delimiter)) {
    throw new HiveletError('semantic', 'MultiDelimitSerDe needs the SerDe property field.delim, without a line end');
  }
  return { ...spec, longDelimiter: delimiter, separators: [DELIMITER_STAND_IN, ...spec.separators.slice(1)] };
}

/** Hive reads a delimiter as a signed byte's number if it can, and otherwise takes its first character's low byte. */
function delimiterByte(text: string | undefined, otherwise: number): number {
  if (!text) return otherwise;
  const isByte = /^[+-]?\d+$/.test(text) && Number(text) >= -128 && Number(text) <= 127;
  return (isByte ? Number(text) : text.charCodeAt(0)) & 0xff;
}

/** Hive takes this one property of a text table from the session too. */
export function withSessionProperties(table: TableDeclaration): Properties {
  const name = 'hive.lazysimple.extended_boolean_literal';
  return setting(table, name) ? new Map([...table.properties, [name, 'true']]) : table.properties;
}
