import {
  arrayOf,
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  type Field,
  isComplex,
  isNumeric,
  isText,
  isUnion,
  MAX_PRECISION,
  mapOf,
  STRING,
  sameType,
  structOf,
  TIMESTAMP,
} from '.';

type Unifier = (a: DataType, b: DataType) => DataType | undefined;

/** Each of these converts implicitly to those after it. */
const NUMERIC_ORDER: readonly DataType['kind'][] = [
  'tinyint',
  'smallint',
  'int',
  'bigint',
  'decimal',
  'float',
  'double',
];

const rank = ({ kind }: DataType): number => NUMERIC_ORDER.indexOf(kind);

export const isDateOrTimestamp = ({ kind }: DataType): boolean => kind === 'date' || kind === 'timestamp';

export const isInstant = ({ kind }: DataType): boolean => kind === 'timestamplocaltz';

const isTime = (type: DataType): boolean => isDateOrTimestamp(type) || isInstant(type);

/** Whether Hive passes `from` to a function that wants `to` without being asked. Lengths and precisions do not count. */
export function implicitlyConvertible(from: DataType, to: DataType): boolean {
  if (from.kind === 'void') return true;
  if (isComplex(from) || isComplex(to)) {
    return unify(from, to, (a, b) => (implicitlyConvertible(a, b) ? b : undefined)) !== undefined;
  }
  if (from.kind === to.kind) return true;
  if (isText(to)) return isText(from) || isNumeric(from) || isTime(from);
  if (isText(from)) return to.kind === 'double' || to.kind === 'decimal';
  return isNumeric(from) && rank(from) < rank(to);
}

/** The DECIMAL that Hive takes a type to be when it meets one. */
export function asDecimal(type: DataType): DecimalType {
  switch (type.kind) {
    case 'decimal':
      return type;
    case 'void':
      return decimal(1, 0);
    case 'tinyint':
      return decimal(3, 0);
    case 'smallint':
      return decimal(5, 0);
    case 'int':
      return decimal(10, 0);
    case 'bigint':
      return decimal(19, 0);
    default:
      return decimal(MAX_PRECISION, 18);
  }
}

/** The type of CASE, COALESCE or `array()` over values of both types. */
export function commonType(a: DataType, b: DataType): DataType | undefined {
  return unify(a, b, (x, y) => {
    const printable = implicitlyConvertible(x, STRING) && implicitlyConvertible(y, STRING);
    return withinFamily(x, y) ?? (printable && (isText(x) || isText(y)) ? STRING : undefined);
  });
}

/** The type in which the two are compared. */
export function comparisonType(a: DataType, b: DataType): DataType | undefined {
  return unify(a, b, (x, y) => withinFamily(x, y) ?? textYields(x, y) ?? textYields(y, x) ?? lastResort(x, y));
}

/** The type of a UNION's column. Hive does not mix numbers, text and times there. */
export function unionType(a: DataType, b: DataType): DataType | undefined {
  return unify(a, b, withinFamily);
}

/** Text that is compared with a time is read as one. */
function textYields(text: DataType, other: DataType): DataType | undefined {
  return isText(text) && isTime(other) ? other : undefined;
}

function lastResort(...types: DataType[]): DataType | undefined {
  const convertsToDouble = (type: DataType): boolean =>
    isNumeric(type) || isText(type) || type.kind === 'boolean' || type.kind === 'timestamp';
  if (types.every(convertsToDouble)) return DOUBLE;
  return types.every((type) => implicitlyConvertible(type, STRING)) ? STRING : undefined;
}

function withinFamily(a: DataType, b: DataType): DataType | undefined {
  if (isNumeric(a) && isNumeric(b)) {
    const wider = rank(a) > rank(b) ? a : b;
    return wider.kind === 'decimal' ? commonDecimal(asDecimal(a), asDecimal(b)) : wider;
  }
  if (a.kind === b.kind && 'length' in a && 'length' in b) return a.length > b.length ? a : b;
  if (isText(a) && isText(b)) return STRING;
  if (!isTime(a) || !isTime(b)) return undefined;
  return [a, b].find(isInstant) ?? TIMESTAMP;
}

/** Where 38 digits cannot hold both, the decimals give way. */
function commonDecimal(a: DecimalType, b: DecimalType): DecimalType {
  const whole = Math.max(a.precision - a.scale, b.precision - b.scale);
  const scale = Math.min(Math.max(a.scale, b.scale), MAX_PRECISION - whole);
  return decimal(whole + scale, scale);
}

/** Walks two types of one shape, and asks `primitives` wherever they differ. */
function unify(a: DataType, b: DataType, primitives: Unifier): DataType | undefined {
  if (b.kind === 'void' || sameType(a, b)) return a;
  if (a.kind === 'void') return b;
  if (a.kind === 'array' && b.kind === 'array') {
    const element = unify(a.element, b.element, primitives);
    return element && arrayOf(element);
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const key = unify(a.key, b.key, primitives);
    const value = unify(a.value, b.value, primitives);
    return key && value && mapOf(key, value);
  }
  if (isUnion(a) || isUnion(b)) return undefined;
  if (a.kind === 'struct' && b.kind === 'struct') return unifyFields(a.fields, b.fields, primitives);
  return isComplex(a) || isComplex(b) ? undefined : primitives(a, b);
}

function unifyFields(a: readonly Field[], b: readonly Field[], primitives: Unifier): DataType | undefined {
  if (a.length !== b.length) return undefined;
  const fields = a.flatMap(({ name, type }, i) => {
    const unified = name.toLowerCase() === b[i].name.toLowerCase() && unify(type, b[i].type, primitives);
    return unified ? [{ name, type: unified }] : [];
  });
  return fields.length === a.length ? structOf(fields) : undefined;
}
