// Typed expressions whose value depends on nothing but their row.
import type { Random } from './random';
import { NESTED, SCALAR_TYPES, TYPES, type Values } from './tables';

export interface Column {
  readonly name: string;
  readonly type: string;
}

export const DECIMALS = SCALAR_TYPES.filter((type) => type.startsWith('decimal'));
const EXACT = ['int', 'bigint', ...DECIMALS];
const COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', '<=>'];

export class Expressions {
  constructor(
    private readonly random: Random,
    private readonly values: Values,
    private readonly columns: readonly Column[],
  ) {}

  /** An expression of any type, most often a column as it is. */
  any(): Column {
    const { random } = this;
    if (random.oneIn(2)) return random.pick(this.columns);
    const type = random.pick(TYPES);
    return { name: this.of(type, 2), type };
  }

  /** Arithmetic whose result keeps the type that Hive derives for it. */
  arithmetic(depth = 1): string {
    const operand = () => this.of(this.random.pick(EXACT), depth);
    const decimal = this.of(this.random.pick(DECIMALS), depth);
    return this.random.pick([
      () => `(${decimal} ${this.random.pick(['+', '-', '*', '/', '%'])} ${operand()})`,
      () => `(${operand()} ${this.random.pick(['+', '-', '*'])} ${operand()})`,
      () => `round(${decimal}, ${this.random.below(6) - 2})`,
      () => `${this.random.pick(['floor', 'ceil', 'abs', '-'])}(${decimal})`,
    ])();
  }

  of(type: string, depth = 1): string {
    const { random } = this;
    if (depth <= 0 || random.oneIn(3)) return this.leaf(type);
    const of = (other) => this.of(other, depth - 1);
    const general = [
      () => `if(${of('boolean')}, ${of(type)}, ${of(type)})`,
      () => `coalesce(${of(type)}, ${of(type)})`,
      () => `case when ${of('boolean')} then ${of(type)} end`,
      ...this.parts(type, of),
    ];
    const own = this.makers(type, of, depth - 1);
    return random.pick(own.length > 0 && !random.oneIn(4) ? own : general)();
  }

  condition(): string {
    return this.random.pick(this.makers('boolean', (type) => this.of(type, 1), 1))();
  }

  private leaf(type: string): string {
    const columns = this.columns.filter((column) => column.type === type);
    if (columns.length > 0 && (NESTED[type] || !this.random.oneIn(6))) return this.random.pick(columns).name;
    return NESTED[type] ? this.constructed(type, (part) => this.leaf(part)) : this.values.literal(type);
  }

  private constructed(type: string, of): string {
    const shape = NESTED[type];
    if (shape.kind === 'array') return `array(${this.random.several(1, 3, () => of(shape.element))})`;
    if (shape.kind === 'map') return `map(${this.values.literal(shape.key)}, ${of(shape.value)})`;
    return `named_struct(${Object.entries(shape.fields).map(([name, field]) => `'${name}', ${of(field)}`)})`;
  }

  /** The ways to take a value of this type out of a nested one. */
  private parts(type: string, of) {
    return Object.entries(NESTED).flatMap(([whole, shape]) => {
      if (shape.kind === 'array')
        return shape.element === type ? [() => `(${of(whole)})[${this.random.below(3)}]`] : [];
      if (shape.kind === 'map') return shape.value === type ? [() => `(${of(whole)})[${of(shape.key)}]`] : [];
      const names = Object.keys(shape.fields).filter((name) => shape.fields[name] === type);
      return names.map((name) => () => `(${of(whole)}).${name}`);
    });
  }

  private makers(type: string, of, depth: number): (() => string)[] {
    const { random } = this;
    const exact = () => of(random.pick(EXACT));
    const cast = (from) => `cast(${from} as ${type})`;
    if (NESTED[type]) {
      const others = {
        'array<bigint>': [() => `sort_array(${of(type)})`, () => `map_keys(${of('map<bigint,array<string>>')})`],
        'array<string>': [() => `split(${of('string')}, ' ')`],
      };
      return [() => this.constructed(type, of), ...(others[type] ?? [])];
    }
    if (DECIMALS.includes(type)) {
      return [() => cast(this.arithmetic(depth)), () => cast(exact()), () => cast(`cast(${exact()} as string)`)];
    }
    const scalar = random.pick(SCALAR_TYPES);
    const extreme = () => `${random.pick(['greatest', 'least'])}(${of(type)}, ${of(type)})`;
    const integers = [
      () => `(${of(type)} ${random.pick(['+', '-', '*', '%', '&', '^'])} ${of(type)})`,
      () => cast(exact()),
      extreme,
    ];
    return {
      boolean: [
        () => `(${of(scalar)} ${random.pick(COMPARISONS)} ${of(scalar)})`,
        () => `(${of(scalar)} ${random.pick(COMPARISONS)} ${this.values.literal(scalar)})`,
        () => `(${exact()} ${random.pick(COMPARISONS)} ${exact()})`,
        () =>
          `(${of(scalar)} ${random.pick(['', 'not '])}in (${random.several(1, 5, () => this.values.literal(scalar))}))`,
        () => `(${of(scalar)} ${random.pick(['', 'not '])}between ${of(scalar)} and ${of(scalar)})`,
        () => `(${random.pick(this.columns).name} is ${random.pick(['', 'not ', 'not '])}null)`,
        () => `(${of(type)} ${random.pick(['and', 'or', 'or', 'or not'])} ${of(type)})`,
        () => `(${of('string')} like '${random.pick(['a%', '%z', '%a%', '_'])}')`,
        () => `array_contains(${of('array<bigint>')}, ${of('bigint')})`,
      ],
      int: [
        ...integers,
        () => `size(${of(random.pick(TYPES.filter((other) => /^(array|map)/.test(other))))})`,
        () => `length(${of('string')})`,
        () => `hash(${of(scalar === 'timestamp' ? 'bigint' : scalar)})`,
        () => `${random.pick(['year', 'second'])}(${of('timestamp')})`,
      ],
      bigint: [...integers, () => `(${of(type)} div ${of(type)})`, () => cast(of('timestamp'))],
      // A product could be -0.0, which equals 0.0 and prints differently.
      double: [() => `(${of(type)} ${random.pick(['+', '-'])} ${of(type)})`, () => cast(of('int'))],
      string: [
        () => `concat(${of(type)}, ${of(type)})`,
        () => `substr(${of(type)}, ${random.below(5) - 2}, 3)`,
        () => `upper(${of(type)})`,
        () => cast(of(scalar)),
        () => cast(this.arithmetic(depth)),
        () => `concat_ws('-', ${of('array<string>')})`,
      ],
      date: [() => cast(of('timestamp')), extreme],
      timestamp: [() => cast(of('date')), () => cast(`cast(${of(type)} as string)`), extreme],
    }[type];
  }
}
