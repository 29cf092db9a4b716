// A file has the schema that it was written with, and a table may have another. Resolving the two decides, once for a
// file, which stored columns make each of the table's: fields are matched by name or alias, one that the file lacks takes
// its default, a number is widened, and each branch of a union finds the alternative that suits it.
import { HiveletError } from '../../../errors';
import type { Allocator } from '../../../memory';
import {
  alternativesOf,
  type DataType,
  type Field,
  isUnion,
  STRING,
  type StructType,
  sameType,
  typeName,
} from '../../../types';
import type { Value } from '../../../types/values';
import {
  ConstantVector,
  Float64Vector,
  Int32Vector,
  Int64Vector,
  SpanVector,
  StructVector,
  TextVector,
  type Vector,
} from '../../../vectors';
import { Batch } from '../../../vectors/batch';
import { vectorOf } from '../../../vectors/builder';
import { withUniqueKeys } from '../../../vectors/map-keys';
import { damaged } from '../../columnar/errors';
import { findField } from '../../columnar/matching';
import { isLeaf, type LeafSchema, leafTypeOf, storedTypeOf } from '../schema/columns';
import { alternativesIn, type EnumSchema, type RecordField, type RecordSchema, type Schema } from '../schema/model';
import { defaultValue } from './defaults';
import { type LeafRules, leafConversion } from './leaves';
import type { StoredColumn } from './program';
import { branchesOf, mergedBranches, type ResolvedBranch, unionOfBranches } from './unions';

/** Makes a vector of the rows that were last read. */
export type Assembler = () => Vector;

export interface ResolutionContext extends LeafRules {
  /** What the stored columns' text lies in. */
  bytes(): Buffer;
  readonly allocator: Allocator;
}

/** What a stored column is to be read as. */
interface Target {
  readonly type: DataType;
  /** The table's schema for it, if the table has one. */
  readonly schema: Schema | undefined;
  /** For messages. */
  readonly path: string;
}

class Mismatch extends HiveletError {
  constructor(stored: Schema, { type, path }: Target) {
    const found = isLeaf(stored) ? typeName(leafTypeOf(stored)) : `an Avro ${stored.kind}`;
    super('data', `the column ${path} is ${found}, which cannot be read as ${typeName(type)}`);
  }
}

export class Resolver {
  constructor(private readonly context: ResolutionContext) {}

  /** `tableSchema` is the table's schema for the record. */
  field(record: StoredColumn, { name, type }: Field, tableSchema: Schema | undefined, path = name): Assembler {
    const { fields } = record.schema as RecordSchema;
    const declared = tableSchema?.kind === 'record' ? findField(tableSchema.fields, name) : undefined;
    const names = declared ? [declared.name, ...declared.aliases] : [name];
    const stored = names.map((each) => findField(fields, each)).find(Boolean);
    if (stored) return this.resolve(record.child(fields.indexOf(stored)), { type, schema: declared?.schema, path });
    return this.constant(record, type, declared ? this.defaultOf(declared, type, path) : null);
  }

  private defaultOf(field: RecordField, type: DataType, path: string): Value {
    if (field.default === undefined) throw damaged(`it lacks ${path}, for which the table's schema has no default`);
    const value = defaultValue(field.default, field.schema, type, this.context, this.context.allocator);
    if (value === undefined) throw damaged(`it lacks ${path}, whose default in the table's schema is of another type`);
    return value;
  }

  /** One value for each row of a column, but NULL where that is. */
  private constant(rows: StoredColumn, type: DataType, value: Value): Assembler {
    const { allocator } = this.context;
    return () => {
      const { length, nulls } = rows;
      if (!nulls || value === null) return new ConstantVector(type, value, length, allocator).flat();
      const choices = allocator.int32s(length);
      choices.set(nulls);
      return vectorOf(type, [value, null], allocator).gather(choices, allocator);
    };
  }

  private resolve(column: StoredColumn, target: Target): Assembler {
    const { schema } = column;
    const { type, path } = target;
    if (schema.kind === 'null') return this.constant(column, type, null);
    if (schema.kind === 'union' || isUnion(type)) return this.union(column, target);
    const declared = target.schema && alternativesIn(target.schema)[0];
    if (schema.kind === 'record' && type.kind === 'struct') return this.struct(column, type, declared, path);
    if (schema.kind === 'array' && type.kind === 'array') {
      const items = declared?.kind === 'array' ? declared.items : undefined;
      return this.collection(column, type, [{ type: type.element, schema: items, path }]);
    }
    if (schema.kind === 'map' && type.kind === 'map') {
      const values = declared?.kind === 'map' ? declared.values : undefined;
      const keys = { type: type.key, schema: undefined, path };
      return this.collection(column, type, [keys, { type: type.value, schema: values, path }]);
    }
    const convert = isLeaf(schema) && leafConversion(schema, type, this.context);
    if (!convert) throw new Mismatch(schema, target);
    const stored = schema.kind === 'enum' ? this.symbols(column, schema, declared, path) : this.leaf(column, schema);
    return () => convert(stored(), this.context.allocator);
  }

  private struct(column: StoredColumn, type: StructType, declared: Schema | undefined, path: string): Assembler {
    const fields = type.fields.map((field) => this.field(column, field, declared, `${path}.${field.name}`));
    return () => {
      const vectors = fields.map((assemble) => assemble());
      return new StructVector(type, new Batch(column.length, vectors), column.nulls);
    };
  }

  private collection(column: StoredColumn, type: DataType, targets: readonly Target[]): Assembler {
    const children = targets.map((target, index) => this.resolve(column.child(index), target));
    return () => {
      const vectors = children.map((assemble) => assemble());
      return withUniqueKeys(SpanVector.of(type, vectors, ...column.spans(), column.nulls), this.context.allocator);
    };
  }

  private leaf(column: StoredColumn, schema: LeafSchema): Assembler {
    const type = storedTypeOf(schema);
    return () => {
      const { words, length, nulls } = column;
      switch (schema.kind) {
        case 'boolean':
        case 'int':
          return new Int32Vector(type, column.int32s(), nulls);
        case 'long':
          return new Int64Vector(type, new BigInt64Array(words.buffer, words.byteOffset, length), nulls);
        case 'float':
        case 'double':
          return new Float64Vector(type, new Float64Array(words.buffer, words.byteOffset, length), nulls);
        default:
          return new TextVector(type, this.context.bytes(), ...column.spans(), nulls);
      }
    };
  }

  /** A symbol that the table's enum lacks is read as that enum's default. */
  private symbols(column: StoredColumn, stored: EnumSchema, declared: Schema | undefined, path: string): Assembler {
    const { allocator } = this.context;
    const known = declared?.kind === 'enum' ? declared : stored;
    const knownSymbols = new Set(known.symbols);
    const symbols = stored.symbols.map((symbol) => (knownSymbols.has(symbol) ? symbol : (known.default ?? null)));
    return () => {
      const { length, nulls } = column;
      const [stores, codes] = [column.int32s(), allocator.int32s(length)];
      for (let row = 0; row < length; row++) {
        codes[row] = nulls?.[row] ? symbols.length : stores[row];
        if (symbols[codes[row]] !== null) continue;
        throw damaged(`${path} has the symbol ${stored.symbols[codes[row]]}, which the table's schema lacks`);
      }
      return vectorOf(STRING, nulls ? [...symbols, null] : symbols, allocator).gather(codes, allocator);
    };
  }

  /** Either side may be a plain type, which is as a union of one. A branch that suits nothing is an error once it is met. */
  private union(column: StoredColumn, target: Target): Assembler {
    const { type, schema, path } = target;
    const declared = schema && alternativesIn(schema);
    const types = isUnion(type) ? alternativesOf(type) : [type];
    const targets = types.map((each, tag): Target => ({ type: each, schema: declared?.[tag], path }));
    const stored = branchesOf(column);
    const branches = stored.map((branch, place): ResolvedBranch | Error => {
      for (const tag of byLikeness(branch.schema, targets, stored.length === targets.length ? place : -1)) {
        try {
          return { column: branch, tag, assemble: this.resolve(branch, targets[tag]) };
        } catch (error) {
          if (!(error instanceof Mismatch)) throw error;
        }
      }
      return new Mismatch(branch.schema, target);
    });
    const resolved = branches.filter((branch): branch is ResolvedBranch => !(branch instanceof Error));
    const { allocator } = this.context;
    return () => {
      for (const [place, branch] of branches.entries()) {
        const { nulls, length } = stored[place];
        if (branch instanceof Error && (nulls ? nulls.includes(0) : length > 0)) throw branch;
      }
      const combine = isUnion(type) ? unionOfBranches : mergedBranches;
      return combine(type, resolved, column.length, allocator);
    };
  }
}

/** The tags of the targets, with the likeliest for a branch first: by its name, then its type, and then its place. */
function byLikeness(stored: Schema, targets: readonly Target[], place: number): number[] {
  const shortName = (schema?: Schema): string | undefined =>
    schema && 'name' in schema ? schema.name.split('.').at(-1) : undefined;
  const scores = targets.map(({ type, schema }, tag) => {
    const isNamesake = shortName(stored) !== undefined && shortName(stored) === shortName(schema);
    const isSameType = isLeaf(stored) ? sameType(leafTypeOf(stored), type) : hasSameFields(stored, type);
    // Hive converts a number to a string, but Avro would rather widen it.
    const isLastResort = isLeaf(stored) && (leafTypeOf(stored).kind === 'string') !== (type.kind === 'string');
    return 8 * Number(isNamesake) + 4 * Number(isSameType) - 2 * Number(isLastResort) + Number(tag === place);
  });
  return [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
}

function hasSameFields(stored: Schema, type: DataType): boolean {
  if (stored.kind !== 'record' || type.kind !== 'struct') return false;
  return stored.fields.length === type.fields.length && type.fields.every(({ name }) => findField(stored.fields, name));
}
