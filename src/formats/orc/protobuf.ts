// ORC describes itself in Protocol Buffers. A footer holds much that a query never looks at, such as the statistics
// of other columns, so a message only notes where its fields are, and decodes one when it is asked for.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { damaged } from '../columnar/errors';

const MALFORMED = 'its metadata is malformed';

/** A message that has been read. Fields are known by their numbers. */
export class Message {
  private readonly reader: BinaryReader;
  private readonly fields: { readonly number: number; readonly wireType: WireType; readonly position: number }[] = [];

  constructor(bytes: Uint8Array) {
    this.reader = new BinaryReader(bytes);
    this.decoding((reader) => {
      while (reader.pos < reader.len) {
        const [number, wireType] = reader.tag();
        this.fields.push({ number, wireType, position: reader.pos });
        reader.skip(wireType);
      }
    });
  }

  has(field: number): boolean {
    return this.fields.some(({ number }) => number === field);
  }

  /** An unsigned integer or an enumeration. An absent one is 0. */
  number(field: number): number {
    return this.all(field, WireType.Varint, readNumber).at(-1) ?? 0;
  }

  /** Writers may pack a list of numbers into one field, or repeat the field. */
  numbers(field: number): number[] {
    const packed = this.all(field, WireType.LengthDelimited, (reader) => {
      const list = new BinaryReader(reader.bytes());
      const numbers: number[] = [];
      while (list.pos < list.len) numbers.push(readNumber(list));
      return numbers;
    });
    return [...packed.flat(), ...this.all(field, WireType.Varint, readNumber)];
  }

  signed(field: number): bigint | undefined {
    return this.all(field, WireType.Varint, (reader) => BigInt(reader.sint64())).at(-1);
  }

  double(field: number): number | undefined {
    return this.all(field, WireType.Bit64, (reader) => reader.double()).at(-1);
  }

  texts(field: number): string[] {
    return this.all(field, WireType.LengthDelimited, (reader) => reader.string());
  }

  /** The bytes of each string or message in a field, not yet decoded. */
  parts(field: number): Uint8Array[] {
    return this.all(field, WireType.LengthDelimited, (reader) => reader.bytes());
  }

  messages(field: number): Message[] {
    return this.parts(field).map((bytes) => new Message(bytes));
  }

  message(field: number): Message | undefined {
    return this.messages(field).at(-1);
  }

  private all<T>(field: number, expected: WireType, read: (reader: BinaryReader) => T): T[] {
    return this.decoding((reader) => {
      const values: T[] = [];
      for (const { number, wireType, position } of this.fields) {
        if (number !== field || wireType !== expected) continue;
        reader.pos = position;
        values.push(read(reader));
      }
      return values;
    });
  }

  private decoding<T>(action: (reader: BinaryReader) => T): T {
    try {
      return action(this.reader);
    } catch {
      throw damaged(MALFORMED);
    }
  }
}

function readNumber(reader: BinaryReader): number {
  return Number(reader.uint64());
}

/** A message being written. A field whose value is `undefined` is left out. */
export class MessageBuilder {
  private readonly writer = new BinaryWriter();

  number(field: number, value: number | undefined): this {
    if (value !== undefined) writeNumber(this.writer.tag(field, WireType.Varint), value);
    return this;
  }

  numbers(field: number, values: readonly number[]): this {
    if (values.length === 0) return this;
    this.writer.tag(field, WireType.LengthDelimited).fork();
    for (const value of values) writeNumber(this.writer, value);
    this.writer.join();
    return this;
  }

  signed(field: number, value: bigint | number | undefined): this {
    if (value !== undefined) this.writer.tag(field, WireType.Varint).sint64(value);
    return this;
  }

  double(field: number, value: number | undefined): this {
    if (value !== undefined) this.writer.tag(field, WireType.Bit64).double(value);
    return this;
  }

  /** A field of text, bytes or messages, repeated for each part. */
  parts(field: number, parts: readonly (string | Uint8Array | MessageBuilder | undefined)[]): this {
    for (const part of parts) {
      if (part === undefined) continue;
      this.writer.tag(field, WireType.LengthDelimited);
      if (typeof part === 'string') this.writer.string(part);
      else this.writer.bytes(part instanceof MessageBuilder ? part.finish() : part);
    }
    return this;
  }

  part(field: number, part: string | Uint8Array | MessageBuilder | undefined): this {
    return this.parts(field, [part]);
  }

  finish(): Uint8Array {
    return this.writer.finish();
  }
}

function writeNumber(writer: BinaryWriter, value: number): void {
  if (value < 2 ** 32) writer.uint32(value);
  else writer.uint64(value);
}
