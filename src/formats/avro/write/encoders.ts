// Writes the rows of vectors by a schema, which is the table's own or is derived from the columns' types.
import { HiveletError } from '../../../errors';
import type { ByteBuilder } from '../../../memory/bytes';
import { nanosOf, secondsOf, timestampOf } from '../../../time';
import { toInstant } from '../../../time/zone';
import { isUnion, typeName } from '../../../types';
import { addExact, multiplyExact } from '../../../types/exact';
import type { Nanos } from '../../../types/values';
import { FixedVector, type Float64Vector, SpanVector, StructVector, TextVector, type Vector } from '../../../vectors';
import { changeCalendar, daysToHybrid } from '../../columnar/calendar';
import type { Clock } from '../clock';
import { alternativesIn, logicalTypeOf, MAP_KEY, NULL, type Schema, type UnionSchema } from '../schema/model';
import { writeLong } from './primitives';

export type RowEncoder = (row: number) => void;

const WORD = 2 ** 32;

/** Makes the encoders of one batch. */
export class Encoders {
  constructor(
    private readonly out: ByteBuilder,
    private readonly clock: Clock,
  ) {}

  /** `path` names the column in messages. */
  of(schema: Schema, vector: Vector, path: string): RowEncoder {
    const { nulls } = vector;
    const writeNull = this.nullOf(schema, path);
    if (schema.kind === 'null' || vector.type.kind === 'void') return writeNull;
    const writeValue = schema.kind === 'union' ? this.union(schema, vector, path) : this.present(schema, vector, path);
    return nulls ? (row) => (nulls[row] ? writeNull() : writeValue(row)) : writeValue;
  }

  record(schemas: readonly { name: string; schema: Schema }[], vectors: readonly Vector[], prefix = ''): RowEncoder {
    if (schemas.length !== vectors.length) {
      throw new HiveletError('semantic', "the table's columns are not those of its Avro schema");
    }
    const fields = schemas.map(({ name, schema }, index) => this.of(schema, vectors[index], prefix + name));
    return (row) => {
      for (let index = 0; index < fields.length; index++) fields[index](row);
    };
  }

  private nullOf(schema: Schema, path: string): () => void {
    if (schema.kind === 'null') return () => undefined;
    const branch = schema.kind === 'union' ? schema.branches.findIndex(({ kind }) => kind === 'null') : -1;
    if (branch >= 0) return () => writeLong(this.out, branch);
    return () => refuse(path, 'NULL, which its Avro schema does not allow');
  }

  private union(schema: UnionSchema, vector: Vector, path: string): RowEncoder {
    const { out } = this;
    const alternatives = alternativesIn(schema);
    const branchEncoder = (values: Vector, tag: number): RowEncoder => {
      const branch = schema.branches.indexOf(alternatives[tag]);
      const writeValue = this.present(alternatives[tag] ?? NULL, values, path);
      return (row) => {
        writeLong(out, branch);
        writeValue(row);
      };
    };
    if (!(vector instanceof StructVector && isUnion(vector.type))) return branchEncoder(vector, 0);
    const [tags, ...values] = vector.fields.vectors();
    const { words } = tags as FixedVector;
    const encoders = values.map(branchEncoder);
    // Avro has one null for the whole union, so a NULL value loses its tag.
    const writeNull = this.nullOf(schema, path);
    return (row) => (values[words[row]].nulls?.[row] ? writeNull() : encoders[words[row]](row));
  }

  /** For the rows that are not NULL. */
  private present(schema: Schema, vector: Vector, path: string): RowEncoder {
    const encoder =
      vector instanceof FixedVector
        ? this.number(schema, vector)
        : vector instanceof TextVector
          ? this.text(schema, vector, path)
          : this.nested(schema, vector, path);
    return encoder ?? refuse(path, `${typeName(vector.type)}, but its Avro schema says ${schema.kind}`);
  }

  private nested(schema: Schema, vector: Vector, path: string): RowEncoder | undefined {
    if (vector instanceof StructVector) {
      return schema.kind === 'record' ? this.record(schema.fields, vector.fields.vectors(), `${path}.`) : undefined;
    }
    if (!(vector instanceof SpanVector) || schema.kind !== vector.type.kind) return undefined;
    const { out } = this;
    const { starts, ends, children } = vector;
    const writeKey = schema.kind === 'map' ? this.of(MAP_KEY, children[0], `a key of ${path}`) : undefined;
    const items = schema.kind === 'map' ? schema.values : (schema as Schema & { kind: 'array' }).items;
    const writeItem = this.of(items, children[children.length - 1], `an item of ${path}`);
    return (row) => {
      if (starts[row] < ends[row]) writeLong(out, ends[row] - starts[row]);
      for (let item = starts[row]; item < ends[row]; item++) {
        writeKey?.(item);
        writeItem(item);
      }
      out.byte(0);
    };
  }

  private text(schema: Schema, vector: TextVector, path: string): RowEncoder | undefined {
    const { out } = this;
    const { starts, ends } = vector;
    if (schema.kind === 'enum') {
      const codes = new Map<unknown, number>(schema.symbols.map((symbol, code) => [symbol, code]));
      return (row) => {
        const symbol = vector.get(row);
        writeLong(out, codes.get(symbol) ?? refuse(path, `'${symbol}', which is no symbol of the enum ${schema.name}`));
      };
    }
    if (schema.kind !== 'string' && schema.kind !== 'bytes' && schema.kind !== 'fixed') return undefined;
    const size = schema.kind === 'fixed' ? schema.size : undefined;
    return (row) => {
      const length = ends[row] - starts[row];
      if (size === undefined) writeLong(out, length);
      else if (length !== size) refuse(path, `${length} bytes long, but its Avro schema says ${size}`);
      out.slice(vector, starts[row], ends[row]);
    };
  }

  private number(schema: Schema, vector: FixedVector): RowEncoder | undefined {
    const { out, clock } = this;
    const { words, type } = vector;
    const { values } = vector as Float64Vector;
    const logical = logicalTypeOf(schema);
    switch (`${type.kind} as ${schema.kind}`) {
      case 'boolean as boolean':
        return (row) => out.byte(words[row]);
      case 'date as int':
        return (row) => writeLong(out, clock.isHybrid ? daysToHybrid(words[row]) : words[row]);
      case 'tinyint as int':
      case 'smallint as int':
      case 'int as int':
        return (row) => writeLong(out, words[row]);
      case 'bigint as long':
        return (row) => writeLong(out, words[2 * row], words[2 * row + 1]);
      case 'float as float':
        return (row) => {
          out.reserve(4);
          out.view.setFloat32(out.length, values[row], true);
          out.length += 4;
        };
      case 'double as double':
        return (row) => {
          out.reserve(8);
          out.view.setFloat64(out.length, values[row], true);
          out.length += 8;
        };
      case 'decimal as bytes':
        return logical?.kind === 'decimal' && logical.scale === (type as typeof logical).scale
          ? this.decimal(vector)
          : undefined;
      case 'timestamp as long':
        return logical?.kind === 'timestamp' ? this.timestamp(vector, logical.unitNanos) : undefined;
      default:
        return undefined;
    }
  }

  /** Two's complement with the highest byte first, less the bytes that only repeat the sign. */
  private decimal({ words, stride }: FixedVector): RowEncoder {
    const { out } = this;
    const bytes = new Int8Array(words.buffer, words.byteOffset, words.byteLength);
    return (row) => {
      const lowest = 4 * stride * row;
      let highest = lowest + 4 * stride - 1;
      while (highest > lowest && bytes[highest] === bytes[highest - 1] >> 7) highest--;
      writeLong(out, highest - lowest + 1);
      for (; highest >= lowest; highest--) out.byte(bytes[highest]);
    };
  }

  /** As in Hive, what is finer than the unit is dropped. */
  private timestamp(vector: FixedVector, unitNanos: number): RowEncoder {
    const { out } = this;
    const { zone, isHybrid } = this.clock;
    return (row) => {
      const time = vector.get(row) as Nanos;
      const onClock = isHybrid ? changeCalendar(secondsOf(time), daysToHybrid) : secondsOf(time);
      const seconds = zone ? secondsOf(toInstant(timestampOf(onClock), zone)) : onClock;
      const units = addExact(multiplyExact(seconds, 1e9 / unitNanos), Math.floor(nanosOf(time) / unitNanos));
      if (typeof units === 'number') writeLong(out, units | 0, Math.floor(units / WORD));
      else writeLong(out, Number(BigInt.asIntN(32, units)), Number(units >> 32n));
    };
  }
}

function refuse(path: string, fault: string): never {
  throw new HiveletError('data', `${path} is ${fault}`);
}
