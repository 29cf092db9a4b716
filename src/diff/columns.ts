// Matches the columns of the two sides by name, and decides how each is compared.
import { didYouMean, HiveletError } from '../errors';
import { losslessType } from '../functions/diff/conversion';
import { hasPart, type Tolerance } from '../functions/diff/nearness';
import { type DataType, DOUBLE, type Field, isFloating, typeName } from '../types';

export interface SideColumn extends Field {
  /** The type was guessed from a file's text. */
  readonly isGuessed: boolean;
}

export interface ColumnOptions {
  readonly key: readonly string[];
  readonly ignore: readonly string[];
  readonly tolerance: Partial<Tolerance>;
}

/** A column that both sides have. */
export interface ComparedColumn {
  readonly name: string;
  readonly a: SideColumn & { readonly index: number };
  readonly b: SideColumn & { readonly index: number };
  /** The type to which both are converted. */
  readonly type: DataType;
  readonly isKey: boolean;
  /** Absent if its values must be equal. */
  readonly tolerance?: Tolerance;
}

export interface SchemaChanges {
  readonly added: readonly Field[];
  readonly removed: readonly Field[];
  readonly retyped: readonly { readonly name: string; readonly a: DataType; readonly b: DataType }[];
  /** The names that both sides have, in the order of each, if the orders differ. */
  readonly reordered?: { readonly a: readonly string[]; readonly b: readonly string[] };
}

/** Each is well above the error of summing in another order, and well below a change that someone would mean. */
const DEFAULT_TOLERANCE = { double: 1e-9, float: 1e-6 };

const folded = (name: string): string => name.toLowerCase();

export function matchColumns(
  sideA: readonly SideColumn[],
  sideB: readonly SideColumn[],
  options: ColumnOptions,
): { columns: ComparedColumn[]; schema: SchemaChanges } {
  const [allA, allB] = [byName(sideA), byName(sideB)];
  const keys = new Set(options.key.map(folded));
  for (const name of options.ignore) {
    checkKnown('--ignore', name, new Map([...allA, ...allB]), 'neither side has');
    if (keys.has(folded(name))) throw new HiveletError('usage', `${name} is in both --key and --ignore`);
  }
  for (const name of options.key) {
    checkKnown('--key', name, allA, 'the first side does not have');
    checkKnown('--key', name, allB, 'the second side does not have');
  }
  for (const name of options.ignore) for (const side of [allA, allB]) side.delete(folded(name));

  const columns = [...allA].flatMap(([name, a]) => {
    const b = allB.get(name);
    return b ? [compared(a, b, keys.has(name), options.tolerance)] : [];
  });
  const inOrderOfB = columns.toSorted((x, y) => x.b.index - y.b.index);
  const namesOf = (list: readonly ComparedColumn[]): string[] => list.map(({ name }) => name);
  const schema: SchemaChanges = {
    added: [...allB].flatMap(([name, column]) => (allA.has(name) ? [] : [column])),
    removed: [...allA].flatMap(([name, column]) => (allB.has(name) ? [] : [column])),
    // A file of text has no types, so what was guessed for it cannot have changed.
    retyped: columns
      .filter(({ a, b }) => !a.isGuessed && !b.isGuessed && !sameButForCase(a.type, b.type))
      .map(({ name, a, b }) => ({ name, a: a.type, b: b.type })),
    reordered: columns.some((column, i) => column !== inOrderOfB[i])
      ? { a: namesOf(columns), b: namesOf(inOrderOfB) }
      : undefined,
  };
  return { columns, schema };
}

function sameButForCase(a: DataType, b: DataType): boolean {
  return folded(typeName(a)) === folded(typeName(b));
}

/** A query may give two columns one name. The second is then `name_2`. */
function byName(columns: readonly SideColumn[]): Map<string, ComparedColumn['a']> {
  const written = new Set(columns.map(({ name }) => folded(name)));
  const named = new Map<string, ComparedColumn['a']>();
  columns.forEach((column, index) => {
    let { name } = column;
    for (let n = 2; named.has(folded(name)) || (name !== column.name && written.has(folded(name))); n++) {
      name = `${column.name}_${n}`;
    }
    named.set(folded(name), { ...column, name, index });
  });
  return named;
}

function checkKnown(option: string, name: string, columns: ReadonlyMap<string, unknown>, lack: string): void {
  if (columns.has(folded(name))) return;
  throw new HiveletError('usage', `${option} names ${name}, which ${lack}`, { hint: didYouMean(name, columns.keys()) });
}

function compared(
  a: ComparedColumn['a'],
  b: ComparedColumn['b'],
  isKey: boolean,
  { relative, absolute }: Partial<Tolerance>,
): ComparedColumn {
  // Whether `0.30` in a file is a DECIMAL or a DOUBLE is only a guess. It yields to the other side, or to a tolerance.
  const mayBeDouble = ({ type, isGuessed }: SideColumn): boolean =>
    isFloating(type) || (isGuessed && type.kind === 'decimal' && type.scale > 0);
  const wantsDouble = isFloating(a.type) !== isFloating(b.type) || (relative ?? 0) + (absolute ?? 0) > 0;
  const isDouble = !isKey && wantsDouble && mayBeDouble(a) && mayBeDouble(b);
  const type = isDouble && !(isFloating(a.type) && isFloating(b.type)) ? DOUBLE : losslessType(a.type, b.type);
  const hasFloat = [a, b].some((side) => hasPart(side.type, ({ kind }) => kind === 'float'));
  const tolerance = { relative: relative ?? DEFAULT_TOLERANCE[hasFloat ? 'float' : 'double'], absolute: absolute ?? 0 };
  return { name: a.name, a, b, type, isKey, tolerance: !isKey && hasPart(type, isFloating) ? tolerance : undefined };
}
