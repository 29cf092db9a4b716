// Thrift's compact protocol, in which Parquet keeps its footer and page headers. A structure is described once, as a
// `ThriftType`, which reads it, writes it and gives its TypeScript type. Apache's library for this takes longer to
// load than a small query takes to run, and does not check lengths against its input.
import type { ByteBuilder } from '../../../memory/bytes';
import { damaged } from '../../columnar/errors';

export interface ThriftType<T> {
  /** The number by which the protocol announces a value of this type. */
  readonly code: number;
  read(input: ThriftInput): T;
  write(value: T, out: ByteBuilder): void;
}

export type ValueOf<Type> = Type extends ThriftType<infer T> ? T : never;

const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
];
const LONG_LIST = 15;
const MAX_DEPTH = 32;

export class ThriftInput {
  /** The input ended in the middle of a value, so a longer stretch of the file might do. */
  isExhausted = false;

  constructor(
    readonly bytes: Buffer,
    /** What messages call the input. */
    readonly name: string,
    public offset = 0,
  ) {}

  byte(): number {
    if (this.offset < this.bytes.length) return this.bytes[this.offset++];
    throw this.exhausted();
  }

  varint(): number {
    let value = 0;
    for (let weight = 1; weight < 2 ** 70; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw this.malformed();
  }

  zigzag(): number {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** Passes over that many bytes, and gives the offset of the first. */
  advance(length: number): number {
    if (length > this.bytes.length - this.offset) throw this.exhausted();
    this.offset += length;
    return this.offset - length;
  }

  skip(code: number, depth = 0): void {
    if (depth > MAX_DEPTH) throw this.malformed();
    if (code >= I16 && code <= I64) this.varint();
    else if (code >= TRUE && code <= BYTE) this.byte();
    else if (code === DOUBLE || code === BINARY) this.advance(code === DOUBLE ? 8 : this.varint());
    else if (code === STRUCT) {
      for (let header = this.byte(); header !== 0; header = this.byte()) {
        if (header < 16) this.varint();
        if ((header & 15) > FALSE) this.skip(header & 15, depth + 1);
      }
    } else if (code === LIST || code === SET) {
      const header = this.byte();
      for (let left = this.listLength(header); left > 0; left--) this.skip(header & 15, depth + 1);
    } else if (code === MAP) {
      const size = this.varint();
      const codes = size > 0 ? this.byte() : 0;
      for (let item = 0; item < 2 * size; item++) this.skip(item % 2 === 0 ? codes >> 4 : codes & 15, depth + 1);
    } else throw this.malformed();
  }

  listLength(header: number): number {
    return header >> 4 === LONG_LIST ? this.varint() : header >> 4;
  }

  malformed(): Error {
    return damaged(`${this.name} is damaged`);
  }

  private exhausted(): Error {
    this.isExhausted = true;
    return this.malformed();
  }
}

function writeVarint(value: number, out: ByteBuilder): void {
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) out.byte((rest % 128) | 128);
  out.byte(rest);
}

const integer = (code: number): ThriftType<number> => ({
  code,
  read: (input) => input.zigzag(),
  write: (value, out) => writeVarint(value < 0 ? -2 * value - 1 : 2 * value, out),
});

export const i8: ThriftType<number> = {
  code: BYTE,
  read: (input) => input.byte(),
  write: (value, out) => out.byte(value),
};
export const i32 = integer(I32);
/** Parquet's are counts and offsets, which a double holds exactly. */
export const i64 = integer(I64);

/** As an item of a list. A field that is a boolean has its value in its header. */
export const bool: ThriftType<boolean> = {
  code: TRUE,
  read: (input) => input.byte() === TRUE,
  write: (value, out) => out.byte(value ? TRUE : FALSE),
};

export const binary: ThriftType<Buffer> = {
  code: BINARY,
  read: (input) => input.bytes.subarray(input.advance(input.varint()), input.offset),
  write(value, out): void {
    writeVarint(value.length, out);
    out.binary(value);
  },
};

export const string: ThriftType<string> = {
  code: BINARY,
  read: (input) => input.bytes.toString(undefined, input.advance(input.varint()), input.offset),
  write: (value, out) => binary.write(Buffer.from(value), out),
};

/** An enum whose names are listed by their numbers. A number from a later version of the format is read as itself. */
export function enumOf<const Name extends string>(names: readonly Name[]): ThriftType<Name | `${number}`> {
  return {
    code: I32,
    read(input): Name | `${number}` {
      const number = input.zigzag();
      return names[number] ?? `${number}`;
    },
    write: (name, out) => i32.write(names.indexOf(name as Name), out),
  };
}

export function listOf<T>(item: ThriftType<T>): ThriftType<T[]> {
  return {
    code: LIST,
    read(input): T[] {
      const items: T[] = [];
      for (let left = input.listLength(input.byte()); left > 0; left--) items.push(item.read(input));
      return items;
    },
    write(items, out): void {
      out.byte((Math.min(items.length, LONG_LIST) << 4) | item.code);
      if (items.length >= LONG_LIST) writeVarint(items.length, out);
      for (const value of items) item.write(value, out);
    },
  };
}

/** A value that is only passed over at first, and is read when it is called for. */
export function deferred<T>(type: ThriftType<T>): ThriftType<() => T> {
  return {
    code: type.code,
    read(input): () => T {
      const { bytes, name, offset } = input;
      input.skip(type.code);
      return () => type.read(new ThriftInput(bytes, name, offset));
    },
    write: (value, out) => type.write(value(), out),
  };
}

type Fields<T> = { readonly [Name in keyof T]: readonly [id: number, type: ThriftType<T[Name]>] };

/** A struct, or a union, which is one whose fields are all optional. Fields that are not described are passed over. */
export function structOf<Required, Optional>(
  required: Fields<Required>,
  optional: Fields<Optional>,
): ThriftType<Required & Partial<Optional>> {
  type Struct = Required & Partial<Optional>;
  const fields: { readonly name: string; readonly type: ThriftType<unknown> }[] = [];
  const described: Fields<Record<string, unknown>> = { ...required, ...optional };
  for (const name in described) fields[described[name][0]] = { name, type: described[name][1] };
  return {
    code: STRUCT,
    read(input): Struct {
      const struct: Record<string, unknown> = {};
      for (let id = 0, header = input.byte(); header !== 0; header = input.byte()) {
        id = header < 16 ? input.zigzag() : id + (header >> 4);
        const code = header & 15;
        const field = fields[id];
        if (code === TRUE || code === FALSE) {
          if (field?.type === bool) struct[field.name] = code === TRUE;
        } else if (field?.type.code === code) struct[field.name] = field.type.read(input);
        else input.skip(code);
      }
      for (const name in required) if (struct[name] === undefined) throw input.malformed();
      return struct as Struct;
    },
    write(struct, out): void {
      let lastId = 0;
      fields.forEach(({ name, type }, id) => {
        const value = struct[name as keyof Struct];
        if (value === undefined) return;
        const code = value === false ? FALSE : type.code;
        const isNear = id - lastId < 16;
        out.byte(isNear ? ((id - lastId) << 4) | code : code);
        if (!isNear) i32.write(id, out);
        if (type !== bool) type.write(value, out);
        lastId = id;
      });
      out.byte(0);
    },
  };
}
