// Tables whose values crowd around the edges of each type. All tables of a seed draw from the same few values of each
// type, so that joins match and groups have several rows.
import type { Random } from './random';

const SIGNS = ['', '-'];
const decimals = (precision, scale) => (random: Random) => {
  const whole = precision - scale;
  const spell = (integer, fraction) => `${random.pick(SIGNS)}${integer}${scale > 0 ? `.${fraction}` : ''}`;
  return random.pick([
    '0',
    '1',
    spell('9'.repeat(whole), '9'.repeat(scale)),
    spell(random.digits(whole), random.digits(scale)),
    spell(random.digits(1 + random.below(whole)), random.digits(scale)),
    spell(random.digits(1), '5'),
    spell('1', `${'0'.repeat(Math.max(0, scale - 1))}1`),
  ]);
};

const DAYS = ['1970-01-01', '1969-12-31', '2024-02-29', '1900-03-01', '2262-04-12', '9999-12-31', '1677-09-20'];

/** Each gives one value, spelt as in a text file. */
const SCALARS: Record<string, (random: Random) => string> = {
  boolean: (random) => random.pick(['true', 'false']),
  int: (random) => (random.oneIn(5) ? random.pick(['2147483647', '-2147483648']) : `${random.below(12) - 3}`),
  bigint: (random) =>
    random.pick([
      `${random.below(8) - 2}`,
      `${random.pick(SIGNS)}${2n ** 53n + BigInt(random.below(4) - 1)}`,
      `${2n ** 32n * BigInt(random.below(3)) + 1n}`,
      `${2n ** 63n - BigInt(1 + random.below(2))}`,
      `${-(2n ** 63n) + BigInt(random.below(2))}`,
      `${random.pick(SIGNS)}${random.digits(18)}`,
    ]),
  // Quarters add up exactly, so a sum does not depend on the order of its rows.
  double: (random) => `${(random.below(60) - 20) / 4}`,
  'decimal(9,2)': decimals(9, 2),
  'decimal(18,4)': decimals(18, 4),
  'decimal(19,0)': decimals(19, 0),
  'decimal(38,10)': decimals(38, 10),
  'decimal(38,0)': decimals(38, 0),
  string: (random) =>
    random.pick(['a', 'A', 'ab', 'a b', 'é', '日本', '😀', '7', 'a long shared prefix, ', 'x'.repeat(70)]) +
    random.pick(['', '', '1', 'z']),
  date: (random) => random.pick(DAYS),
  timestamp: (random) =>
    `${random.pick(DAYS)} ${random.pick(['00:00:00', '23:59:59'])}${random.pick(['', '.5', '.000000001', '.000001', '.123456789', '.123456788', '.999999999'])}`,
};

type Shape =
  | { kind: 'array'; element: string }
  | { kind: 'map'; key: string; value: string }
  | { kind: 'struct'; fields: Record<string, string> };

const PAIR = 'struct<n:bigint,s:string>';
export const NESTED: Record<string, Shape> = {
  'array<bigint>': { kind: 'array', element: 'bigint' },
  'array<string>': { kind: 'array', element: 'string' },
  'array<array<bigint>>': { kind: 'array', element: 'array<bigint>' },
  [PAIR]: { kind: 'struct', fields: { n: 'bigint', s: 'string' } },
  [`array<${PAIR}>`]: { kind: 'array', element: PAIR },
  'map<string,decimal(38,10)>': { kind: 'map', key: 'string', value: 'decimal(38,10)' },
  'map<bigint,array<string>>': { kind: 'map', key: 'bigint', value: 'array<string>' },
  [`struct<t:timestamp,p:${PAIR},l:array<bigint>>`]: {
    kind: 'struct',
    fields: { t: 'timestamp', p: PAIR, l: 'array<bigint>' },
  },
  'struct<d:decimal(18,4),m:map<string,decimal(38,10)>>': {
    kind: 'struct',
    fields: { d: 'decimal(18,4)', m: 'map<string,decimal(38,10)>' },
  },
};

export const SCALAR_TYPES = Object.keys(SCALARS);
export const TYPES = [...SCALAR_TYPES, ...Object.keys(NESTED)];

/** Every table has a unique `id`, and then a column of each type. */
export const COLUMNS = [{ name: 'id', type: 'int' }, ...TYPES.map((type, index) => ({ name: `v${index}`, type }))];
export const ROWS = { large: 150, medium: 50, small: 8, vacant: 0 };

const POOL_SIZE = 14;
/** Every seed has these: two ids that are one double, and the ends of the type. */
const BIGINT_EDGES = [2n ** 53n + 1n, 2n ** 53n, 2n ** 63n - 1n, -(2n ** 63n)].map(String);

export class Values {
  private readonly pools: Map<string, string[]>;

  constructor(private readonly random: Random) {
    const poolOf = (type) => random.several(POOL_SIZE, POOL_SIZE, () => SCALARS[type](random));
    this.pools = new Map(SCALAR_TYPES.map((type) => [type, poolOf(type)]));
    this.pools.get('bigint').splice(0, BIGINT_EDGES.length, ...BIGINT_EDGES);
  }

  literal(type: string): string {
    const text = `'${this.random.pick(this.pools.get(type))}'`;
    return type === 'string' ? text : `cast(${text} as ${type})`;
  }

  /** A table's file, with Hive's default separators. */
  file(rows: number): string {
    const line = (id) => `${[id, ...TYPES.map((type) => this.cell(type, 1))].join('\x01')}\n`;
    return this.random.several(rows, rows, line).join('');
  }

  private cell(type: string, depth: number): string {
    const { random } = this;
    if (random.oneIn(8)) return '\\N';
    const shape = NESTED[type];
    if (!shape) return type === 'string' && depth === 1 && random.oneIn(12) ? '' : this.scalar(type, depth);
    const [separator, keySeparator] = [1, 2].map((step) => String.fromCharCode(depth + step));
    if (shape.kind === 'array') return random.several(0, 3, () => this.cell(shape.element, depth + 1)).join(separator);
    if (shape.kind === 'struct') {
      return Object.values(shape.fields)
        .map((field) => this.cell(field, depth + 1))
        .join(separator);
    }
    // Equal maps list their keys in one order, so it does not matter which of them stands for a group.
    const keys = [...new Set(random.several(0, 2, () => this.scalar(shape.key, depth + 2)))].sort();
    return keys.map((key) => `${key}${keySeparator}${this.cell(shape.value, depth + 2)}`).join(separator);
  }

  /** Inside a collection there are fewer values still, or no two collections would be equal. */
  private scalar(type: string, depth: number): string {
    return this.random.pick(this.pools.get(type).slice(0, depth === 1 ? POOL_SIZE : 3));
  }
}
