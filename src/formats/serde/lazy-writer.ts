import { displayFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import type { ByteBuilder } from '../../memory/bytes';
import { type QueryContext, setting } from '../../settings';
import { alternativesOf, type DataType, type Field, isText, isUnion, type UnionType } from '../../types';
import { unionParts, type Value } from '../../types/values';
import type { FileWriter } from '../format';
import type { LazyTextSpec } from '../spec';
import { type RowWriter, rowWriter, separated, spelt, type TextWriter, type ValueWriter } from '../write/rows';
import { base64 } from '../write/spelling';
import { transcoding } from '../write/transcoding';
import { withLongDelimiter } from './multi-delimit';
import { flag, separatorAt } from './properties';

const [LETTER_N, LETTER_R, LINE_FEED, CARRIAGE_RETURN] = Buffer.from('nr\n\r');

/** Hive escapes the separators of fields, items and keys wherever they stand. */
const ALWAYS_ESCAPED_DEPTH = 3;

enum Action {
  Copy,
  Escape,
  Refuse,
}

export function lazyTextWriter(spec: LazyTextSpec, fields: readonly Field[], context: QueryContext): FileWriter {
  return { write: lazyRowWriter(spec, fields, context, 'line'), finish: () => undefined };
}

/** What keeps values apart. A container's record may hold line ends, and a cell that is stored alone its delimiter too. */
type Enclosure = 'line' | 'record' | 'cell';

export function lazyRowWriter(
  spec: LazyTextSpec,
  fields: readonly Field[],
  context: QueryContext,
  enclosure: Enclosure,
): RowWriter {
  const checked = setting(context, 'hivelet.text.check.delimiters');
  const cells = fields.map(({ name }) => new CellWriters(spec, name, checked, enclosure === 'line'));
  const harmless = enclosure === 'cell' ? [0] : [];
  const write: RowWriter = rowWriter({
    prefixes: separated(fields.length, Uint8Array.of(spec.separators[0])),
    lineEnd: enclosure === 'line' ? '\n' : '',
    nullText: spec.nullText,
    reserved:
      spec.escape === undefined
        ? [spec.separators[0]]
        : [spec.escape, ...spec.separators.slice(0, ALWAYS_ESCAPED_DEPTH)],
    javaDoubles: true,
    textWriter: (column) => cells[column].text(1, true, harmless),
    valueWriter: (type, column) => cells[column].value(type, 1, harmless),
  });
  const joined = withLongDelimiter(write, spec, fields, checked);
  return transcoding(joined, spec.properties.get('serialization.encoding'));
}

/** Makes the writers of one column, and of what is nested in it. A value at depth n lies between n kinds of separator. */
class CellWriters {
  constructor(
    private readonly spec: LazyTextSpec,
    private readonly column: string,
    private readonly checked: boolean,
    private readonly isInLine: boolean,
  ) {}

  /** `harmless` are the depths whose separator may stand in the value: a map's entry is split at the first one only. */
  value(type: DataType, depth: number, harmless: readonly number[] = []): ValueWriter {
    const write = this.presentValue(type, depth, harmless);
    return (value, out) => (value === null ? out.text(this.spec.nullText) : write(value, out));
  }

  text(depth: number, escapable: boolean, harmless: readonly number[] = []): TextWriter {
    const { spec } = this;
    const actions = this.actions(depth, escapable, harmless);
    return ({ bytes }, start, end, out) => {
      out.reserve(2 * (end - start));
      for (let at = start; at < end; at++) {
        const byte = bytes[at];
        if (actions[byte] === Action.Refuse) throw this.unreadable(byte);
        if (actions[byte] === Action.Copy) out.bytes[out.length++] = byte;
        else {
          out.bytes[out.length++] = spec.escape ?? 0;
          out.bytes[out.length++] = byte === LINE_FEED ? LETTER_N : byte === CARRIAGE_RETURN ? LETTER_R : byte;
        }
      }
    };
  }

  private presentValue(type: DataType, depth: number, harmless: readonly number[]): ValueWriter {
    switch (type.kind) {
      case 'array': {
        const element = this.value(type.element, depth + 1, harmless);
        const writeAll = this.joined<Value>(depth, (item, out) => element(item, out));
        return (elements, out) => writeAll(elements as Value[], out);
      }
      case 'struct': {
        if (isUnion(type)) return this.union(type, depth, harmless);
        const fields = type.fields.map((field) => this.value(field.type, depth + 1, harmless));
        const writeAll = this.joined<Value>(depth, (item, out, index) => fields[index](item, out));
        return (values, out) => writeAll(values as Value[], out);
      }
      case 'map': {
        const keySeparator = separatorAt(this.spec, depth + 1);
        const writeKey = this.value(type.key, depth + 2, harmless);
        const writeValue = this.value(type.value, depth + 2, [...harmless, depth + 1]);
        const writeAll = this.joined<[Value, Value]>(depth, ([key, value], out) => {
          writeKey(key, out);
          out.byte(keySeparator);
          writeValue(value, out);
        });
        return (map, out) => writeAll(map as Map<Value, Value>, out);
      }
      default: {
        const spell = type.kind === 'binary' ? base64 : displayFormatter(type);
        return spelt(spell, this.text(depth, isText(type), harmless));
      }
    }
  }

  private union(type: UnionType, depth: number, harmless: readonly number[]): ValueWriter {
    const separator = separatorAt(this.spec, depth);
    const alternatives = alternativesOf(type).map((inner) => this.value(inner, depth + 1, [...harmless, depth]));
    return (union, out) => {
      const [tag, value] = unionParts(union);
      out.text(String(tag));
      out.byte(separator);
      alternatives[tag](value, out);
    };
  }

  private joined<Item>(
    depth: number,
    write: (item: Item, out: ByteBuilder, index: number) => void,
  ): (items: Iterable<Item>, out: ByteBuilder) => void {
    const separator = separatorAt(this.spec, depth);
    return (items, out) => {
      let index = 0;
      for (const item of items) {
        if (index > 0) out.byte(separator);
        write(item, out, index++);
      }
    };
  }

  /** What to do with each byte. Only strings are unescaped when read, so only they can be escaped. */
  private actions(depth: number, escapable: boolean, harmless: readonly number[]): Uint8Array {
    const { spec, checked, isInLine } = this;
    const actions = new Uint8Array(256);
    const lineEnds = [LINE_FEED, CARRIAGE_RETURN];
    if (escapable && spec.escape !== undefined) {
      const separators = spec.separators.slice(0, Math.max(depth, ALWAYS_ESCAPED_DEPTH));
      const escapesLineEnds = (checked && isInLine) || flag(spec, 'serialization.escape.crlf');
      for (const byte of [spec.escape, ...separators, ...(escapesLineEnds ? lineEnds : [])])
        actions[byte] = Action.Escape;
    } else if (checked) {
      const separators = spec.separators.filter((_, level) => level < depth && !harmless.includes(level));
      for (const byte of [...separators, ...(isInLine ? lineEnds : [])]) actions[byte] = Action.Refuse;
    }
    return actions;
  }

  private unreadable(byte: number): HiveletError {
    const spelling = byte > 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`;
    const culprit = byte === LINE_FEED || byte === CARRIAGE_RETURN ? 'a line end' : `the delimiter '${spelling}'`;
    return new HiveletError(
      'data',
      `a value of ${this.column} holds ${culprit}, so a text table could not read it back`,
      {
        hint: 'use STORED AS PARQUET or ESCAPED BY; SET hivelet.text.check.delimiters=false writes it anyway, as Hive does',
      },
    );
  }
}
