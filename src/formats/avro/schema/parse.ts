import { HiveletError } from '../../../errors';
import { LIMITS } from '../../../errors/limits';
import { type LogicalType, PRIMITIVES, type RecordField, type Schema } from './model';

type JsonObject = Readonly<Record<string, unknown>>;

export const isJsonObject = (json: unknown): json is JsonObject =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

/** Strings and comments are matched only so that what is inside them is not. Java's parser allows the comments. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\*[\s\S]*?\*\/|\/\/.*|-?\d[\d.eE+-]*/g;

/** An integer too long for a double becomes a string, so that the default of a long stays exact. */
export function plainJson(text: string): string {
  return text.replace(TOKEN, (token) => (token[0] === '/' ? ' ' : /^-?\d{16,}$/.test(token) ? `"${token}"` : token));
}

export function parseSchema(text: string): Schema {
  let json: unknown;
  try {
    json = JSON.parse(plainJson(text));
  } catch (error) {
    refuse(`is not JSON: ${(error as Error).message}`);
  }
  return new SchemaParser().parse(json, '', 0);
}

function refuse(fault: string): never {
  throw new HiveletError('data', `the Avro schema ${fault}`);
}

const isCount = (json: unknown): json is number => Number.isInteger(json) && (json as number) >= 0;
const isTexts = (json: unknown): json is string[] =>
  Array.isArray(json) && json.every((item) => typeof item === 'string');
const textOf = (json: unknown): string | undefined => (typeof json === 'string' ? json : undefined);
const fullName = (name: string, namespace: string): string =>
  name.includes('.') || namespace === '' ? name : `${namespace}.${name}`;

class SchemaParser {
  private readonly named = new Map<string, Schema>();

  parse(json: unknown, namespace: string, depth: number): Schema {
    if (depth > LIMITS.nesting) refuse(`is nested more than ${LIMITS.nesting} deep`);
    const inner = (part: unknown): Schema => this.parse(part, namespace, depth + 1);
    if (Array.isArray(json)) {
      const branches = json.map(inner);
      if (branches.some(({ kind }) => kind === 'union')) refuse('has a union directly inside a union');
      return { kind: 'union', branches };
    }
    const object = typeof json === 'string' ? { type: json } : json;
    if (!isJsonObject(object)) refuse(`has ${JSON.stringify(json) ?? 'nothing'} where a type should be`);
    const { type } = object;
    if (typeof type !== 'string') return inner(type);
    const primitive = PRIMITIVES.find((kind) => kind === type);
    if (primitive) return { kind: primitive, logical: logicalType(object) };
    if (object === json) {
      if (type === 'array') return { kind: 'array', items: inner(object.items) };
      if (type === 'map') return { kind: 'map', values: inner(object.values) };
      if (['record', 'error', 'enum', 'fixed'].includes(type)) return this.parseNamed(object, namespace, depth);
    }
    return this.named.get(fullName(type, namespace)) ?? this.named.get(type) ?? refuse(`has no type named ${type}`);
  }

  private parseNamed(json: JsonObject, outerNamespace: string, depth: number): Schema {
    const ownName = textOf(json.name) ?? refuse(`has a ${json.type} without a name`);
    const name = fullName(ownName, textOf(json.namespace) ?? outerNamespace);
    const define = (schema: Schema): Schema => {
      this.named.set(name, schema);
      return schema;
    };
    if (json.type === 'enum') {
      if (!isTexts(json.symbols)) refuse(`gives the enum ${name} no list of symbols`);
      return define({ kind: 'enum', name, symbols: json.symbols, default: textOf(json.default) });
    }
    if (json.type === 'fixed') {
      if (!isCount(json.size) || json.size >= 2 ** 31) refuse(`gives the fixed type ${name} no valid size`);
      return define({ kind: 'fixed', name, size: json.size, logical: logicalType(json) });
    }
    if (!Array.isArray(json.fields)) refuse(`gives the record ${name} no list of fields`);
    const fields: RecordField[] = [];
    const record = define({ kind: 'record', name, fields });
    const namespace = name.slice(0, Math.max(0, name.lastIndexOf('.')));
    for (const field of json.fields) {
      if (!isJsonObject(field) || typeof field.name !== 'string') refuse(`has a field without a name in ${name}`);
      fields.push({
        name: field.name,
        schema: this.parse(field.type, namespace, depth + 1),
        aliases: isTexts(field.aliases) ? field.aliases : [],
        doc: textOf(field.doc),
        default: field.default,
      });
    }
    return record;
  }
}

const UNIT_NANOS: Readonly<Record<string, number>> = { millis: 1e6, micros: 1e3, nanos: 1 };

/** As the specification says, one that is unknown or makes no sense is ignored. CHAR and VARCHAR are Hive's own. */
function logicalType(json: JsonObject): LogicalType | undefined {
  const { type, size } = json;
  const kind = textOf(json.logicalType)?.toLowerCase() ?? '';
  const [precision, scale, length] = [json.precision, json.scale ?? 0, json.maxLength].map(Number);
  if (kind === 'decimal' && (type === 'bytes' || type === 'fixed')) {
    const isValid = isCount(precision) && isCount(scale) && precision > 0 && scale <= precision;
    return isValid ? { kind, precision, scale } : undefined;
  }
  if ((kind === 'char' || kind === 'varchar') && type === 'string') {
    return isCount(length) && length > 0 && length <= (kind === 'char' ? 255 : 65_535) ? { kind, length } : undefined;
  }
  if ((kind === 'date' && type === 'int') || (kind === 'uuid' && size === 16)) return { kind };
  const [, local, unit] = /^(local-)?timestamp-(millis|micros|nanos)$/.exec(kind) ?? [];
  return unit && type === 'long' ? { kind: 'timestamp', unitNanos: UNIT_NANOS[unit], isLocal: !!local } : undefined;
}
