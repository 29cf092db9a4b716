// Thrift messages, described by values in place of generated code. A `Shape` reads and writes one Thrift type, and a
// struct's shape lists only the fields that are wanted: Thrift numbers its fields, so any other is skipped, and one
// description serves older and newer peers alike.
import { TBinaryProtocol, TFramedTransport, Thrift, type TProtocol } from 'thrift';
import { WireError } from '../failure';

const { Type } = Thrift;
const FRAME_HEADER = 4;

export interface Shape<T> {
  readonly type: Thrift.Type;
  read(input: TProtocol): T;
  write(output: TProtocol, value: T): void;
}

export type ValueOfShape<S> = S extends Shape<infer T> ? T : never;

type NumberedFields = Readonly<Record<string, readonly [id: number, shape: Shape<unknown>]>>;

/** Any field may be missing from a message. */
type StructValue<Fields extends NumberedFields> = { readonly [Name in keyof Fields]?: ValueOfShape<Fields[Name][1]> };

const scalar = <T>(type: Thrift.Type, read: Shape<T>['read'], write: Shape<T>['write']): Shape<T> => ({
  type,
  read,
  write,
});

export const shapes = {
  bool: scalar(
    Type.BOOL,
    (input) => input.readBool(),
    (output, value) => output.writeBool(value),
  ),
  i16: scalar(
    Type.I16,
    (input) => input.readI16(),
    (output, value) => output.writeI16(value),
  ),
  i32: scalar(
    Type.I32,
    (input) => input.readI32(),
    (output, value) => output.writeI32(value),
  ),
  /** It is rounded beyond 2^53, so it suits counts and estimates, and not ids. */
  i64: scalar(
    Type.I64,
    (input) => input.readI64().toNumber(true),
    (output, value) => output.writeI64(value),
  ),
  double: scalar(
    Type.DOUBLE,
    (input) => input.readDouble(),
    (output, value) => output.writeDouble(value),
  ),
  string: scalar(
    Type.STRING,
    (input) => input.readString(),
    (output, value) => output.writeString(value),
  ),

  list<T>(item: Shape<T>): Shape<readonly T[]> {
    return {
      type: Type.LIST,
      read(input): T[] {
        const { etype, size } = input.readListBegin();
        if (size > 0) expectType(etype, item);
        const items: T[] = [];
        while (items.length < size) items.push(item.read(input));
        return items;
      },
      write(output, items): void {
        output.writeListBegin(item.type, items.length);
        for (const value of items) item.write(output, value);
      },
    };
  },

  map<K, V>(key: Shape<K>, value: Shape<V>): Shape<ReadonlyMap<K, V>> {
    return {
      type: Type.MAP,
      read(input): Map<K, V> {
        const { ktype, vtype, size } = input.readMapBegin();
        if (size > 0) expectType(ktype, key);
        if (size > 0) expectType(vtype, value);
        const entries = new Map<K, V>();
        for (let index = 0; index < size; index++) entries.set(key.read(input), value.read(input));
        return entries;
      },
      write(output, entries): void {
        output.writeMapBegin(key.type, value.type, entries.size);
        for (const entry of entries) {
          key.write(output, entry[0]);
          value.write(output, entry[1]);
        }
      },
    };
  },

  struct<const Fields extends NumberedFields>(fields: Fields): Shape<StructValue<Fields>> {
    const byId = new Map(Object.entries(fields).map(([name, [id, shape]]) => [id, { name, shape }]));
    return {
      type: Type.STRUCT,
      read(input): StructValue<Fields> {
        const value: Record<string, unknown> = {};
        for (let next = input.readFieldBegin(); next.ftype !== Type.STOP; next = input.readFieldBegin()) {
          const field = byId.get(next.fid);
          if (field?.shape.type === next.ftype) value[field.name] = field.shape.read(input);
          else input.skip(next.ftype);
        }
        return value as StructValue<Fields>;
      },
      write(output, value): void {
        for (const [id, { name, shape }] of byId) {
          if (value[name] === undefined) continue;
          output.writeFieldBegin(name, shape.type, id);
          shape.write(output, value[name]);
        }
        output.writeFieldStop();
      },
    };
  },
};

function expectType(found: Thrift.Type, { type }: Shape<unknown>): void {
  if (found !== type) throw new WireError(`a collection holds Thrift's type ${found}, and not ${type}`);
}

/** The server could not run a call at all, as opposed to an exception that the call declares. */
export class ApplicationFailure extends Error {
  constructor(
    message: string,
    readonly isUnknownMethod: boolean,
  ) {
    super(message);
  }
}

const APPLICATION_EXCEPTION = shapes.struct({ message: [1, shapes.string], type: [2, shapes.i32] });

export function encodeCall<T>(name: string, parameters: Shape<T>, values: T): Buffer {
  let message: Buffer = Buffer.alloc(0);
  const transport = new TFramedTransport(undefined, (frame) => {
    message = frame?.subarray(FRAME_HEADER) ?? message;
  });
  const output = new TBinaryProtocol(transport);
  output.writeMessageBegin(name, Thrift.MessageType.CALL, 0);
  parameters.write(output, values);
  output.flush();
  return message;
}

export function decodeReply<T>(name: string, outcome: Shape<T>, message: Buffer): T {
  try {
    const input = new TBinaryProtocol(new TFramedTransport(message));
    const { fname, mtype } = input.readMessageBegin();
    if (mtype === Thrift.MessageType.EXCEPTION) {
      const { message: reason = 'no reason was given', type } = APPLICATION_EXCEPTION.read(input);
      throw new ApplicationFailure(reason, type === Thrift.TApplicationExceptionType.UNKNOWN_METHOD);
    }
    if (fname !== name) throw new WireError('it answers another call');
    return outcome.read(input);
  } catch (error) {
    if (error instanceof ApplicationFailure) throw error;
    throw new WireError(`its reply to ${name} cannot be read: ${(error as Error).message}`);
  }
}
