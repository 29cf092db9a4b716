// Queries with one right answer: nothing in them depends on the order in which rows arrive.
import { type Column, Expressions } from './expressions';
import type { Random } from './random';
import { COLUMNS, NESTED, ROWS, type Values } from './tables';

interface Relation {
  readonly sql: string;
  readonly columns: readonly Column[];
  /** Roughly the most rows that it can have. */
  readonly rows: number;
}

export interface Query {
  readonly sql: string;
  /** The order of its rows is part of the answer. */
  readonly isOrdered: boolean;
}

const MAX_ROWS = 400;
const COUNT = { name: 'count(*)', type: 'bigint' };
const JOINS = ['', '', 'left', 'right', 'full', 'left semi', 'left anti'];
const SET_OPERATIONS = ['union all', 'union', 'intersect', 'intersect all', 'except', 'except all'];
/** A sum of wider decimals can overflow part of the way, and so depends on the order of its rows. */
const SUM_TYPES = {
  int: 'bigint',
  bigint: 'bigint',
  double: 'double',
  'decimal(9,2)': 'decimal(19,2)',
  'decimal(18,4)': 'decimal(28,4)',
  'decimal(19,0)': 'decimal(29,0)',
};

const isSortable = ({ type }: Column) => !type.includes('map<');
const isScalar = ({ type }: Column) => !type.includes('<');
const names = (columns: readonly Column[]) => columns.map(({ name }) => name).join(', ');

export class Queries {
  private namesMade = 0;

  constructor(
    private readonly random: Random,
    private readonly values: Values,
  ) {}

  next(): Query {
    this.namesMade = 0;
    const relation = this.step(1 + this.random.below(3));
    return this.random.oneIn(4) ? { ...this.sorted(relation), isOrdered: true } : { ...relation, isOrdered: false };
  }

  private step(depth: number): Relation {
    const steps = [
      this.project,
      this.join,
      this.join,
      this.group,
      this.group,
      this.distinct,
      this.window,
      this.setOperation,
      this.lateralView,
      this.subquery,
      this.totals,
      this.groupsTwice,
      this.star,
    ];
    return this.random.pick(steps).call(this, () => this.input(depth - 1));
  }

  private input(depth: number): Relation {
    if (depth === 0) return this.table();
    const relation = this.step(depth);
    return relation.rows > MAX_ROWS || this.random.oneIn(8) ? this.sorted(relation) : relation;
  }

  private table(): Relation {
    const name = this.random.oneIn(40) ? 'vacant' : this.random.pick(['large', 'large', 'medium', 'medium', 'small']);
    return this.select(COLUMNS, `${name}${this.random.oneIn(4) ? this.where(COLUMNS) : ''}`, ROWS[name]);
  }

  private project(input: () => Relation): Relation {
    const source = input();
    const over = this.over(source.columns);
    const items = [...this.random.several(2, 5, () => over.any()), { name: over.arithmetic(), type: 'derived' }];
    return this.select(
      items,
      this.from(source) + (this.random.oneIn(2) ? this.where(source.columns) : ''),
      source.rows,
    );
  }

  private join(input: () => Relation): Relation {
    const { random } = this;
    const [left, right] = [input(), input()];
    const both = [...left.columns, ...right.columns];
    const kind = random.pick(JOINS);
    const keys = random.several(1, random.oneIn(4) ? 2 : 1, () => this.equality(left, right, isSortable));
    const residual = random.oneIn(3) ? [this.over(both).condition()] : [];
    const on = (random.oneIn(12) && residual.length > 0 ? residual : [...keys, ...residual]).join(' and ');
    const visible = kind.startsWith('left ') ? left.columns : both;
    const where = random.oneIn(3) ? this.where(visible) : '';
    const from = `${this.from(left)} ${kind} join ${this.from(right)} on ${on}${where}`;
    return this.select(this.some(visible), from, visible === both ? (left.rows * right.rows) / 4 : left.rows);
  }

  private equality(left: Relation, right: Relation, canBeKey): string {
    const { random } = this;
    const pairs = left.columns.filter(canBeKey).flatMap((a) => right.columns.map((b) => [a, b]));
    const isExact = ({ type }) => /^(int|bigint|decimal)/.test(type);
    const mixesTypes = random.oneIn(5);
    const usable = pairs.filter(([a, b]) => (mixesTypes ? isExact(a) && isExact(b) : a.type === b.type));
    if (usable.length === 0) return `${this.over(left.columns).of('int')} = ${this.over(right.columns).of('int')}`;
    const [a, b] = random.pick(usable);
    return `${a.name} ${random.oneIn(5) ? '<=>' : '='} ${b.name}`;
  }

  private group(input: () => Relation): Relation {
    const { random } = this;
    const source = input();
    const keys = [...new Set(random.several(0, 2, () => random.pick(source.columns)))];
    const aggregates = random.several(1, 4, () => this.aggregate(source.columns, random.oneIn(4) ? 'distinct ' : ''));
    const collected = random.pick(source.columns.filter(isSortable));
    if (collected && random.oneIn(3)) {
      const name = `sort_array(${random.pick(['collect_list', 'collect_set'])}(${collected.name}))`;
      aggregates.push({ name, type: `array<${collected.type}>` });
    }
    const by =
      keys.length > 0 ? ` group by ${names(keys)}${random.pick(['', '', '', ' with rollup', ' with cube'])}` : '';
    const having = by && random.oneIn(5) ? ' having count(*) > 1' : '';
    return this.select([...keys, ...aggregates], this.from(source) + by + having, source.rows);
  }

  private aggregate(columns: readonly Column[], distinct = '', window = ''): Column {
    const { random } = this;
    const summed = random.pick(Object.keys(SUM_TYPES));
    const { name, type } = random.pick(columns.filter(isSortable)) ?? { name: '1', type: 'int' };
    const argument = this.over(columns).of(summed);
    // Integers are averaged as doubles, which round differently in different orders.
    const averages = summed.startsWith('decimal') ? [{ name: `avg(${distinct}${argument})`, type: 'derived' }] : [];
    const call = random.pick([
      COUNT,
      { name: `count(${distinct}${name})`, type: 'bigint' },
      { name: `${random.pick(['min', 'max'])}(${name})`, type },
      { name: `sum(${distinct}${argument})`, type: SUM_TYPES[summed] },
      ...averages,
    ]);
    return { ...call, name: call.name + window };
  }

  private distinct(input: () => Relation): Relation {
    const source = input();
    const items = this.random.several(1, 3, () => this.over(source.columns).any());
    return this.select(items, this.from(source), source.rows, 'distinct ');
  }

  /** Rows that tie on every selected column are alike, so it does not matter which of them gets which place. */
  private window(input: () => Relation): Relation {
    const { random } = this;
    const source = this.sortable(input());
    const { columns } = source;
    const calls = random.several(1, 3, () => {
      const partition = random.oneIn(4) ? '' : `partition by ${random.pick(columns).name}`;
      const tied = `${partition} order by ${this.sortKey(random.pick(columns.filter(isScalar)) ?? columns[0])}`;
      const ranking = () => ({ name: `${random.pick(['rank', 'dense_rank'])}() over (${tied})`, type: 'int' });
      return random.pick([ranking, () => this.aggregate(columns, '', ` over (${random.pick([partition, tied])})`)])();
    });
    const total = `partition by ${random.pick(columns).name} order by ${columns.map((column) => this.sortKey(column))}`;
    const frame = `rows between ${random.pick(['unbounded', 1, 3])} preceding and ${random.pick(['current row', '2 following', 'unbounded following'])}`;
    const { name, type } = random.pick(columns);
    const positional = random.pick([
      { name: `row_number() over (${total})`, type: 'int' },
      { name: `${random.pick(['lag', 'lead'])}(${name}, ${1 + random.below(2)}) over (${total})`, type },
      { name: `${random.pick(['first_value', 'last_value'])}(${name}) over (${total} ${frame})`, type },
      this.aggregate(columns, '', ` over (${total} ${frame})`),
    ]);
    const result = this.select([positional, ...columns, ...calls], this.from(source), source.rows);
    if (!positional.name.startsWith('row_number') || random.oneIn(2)) return result;
    return this.select(result.columns, `${this.from(result)} where ${result.columns[0].name} <= 2`, result.rows);
  }

  private setOperation(input: () => Relation): Relation {
    const [left, right] = [input(), input()];
    const known = left.columns.filter(({ type }) => COLUMNS.some((column) => column.type === type));
    const items =
      known.length > 0 ? this.random.several(1, 2, () => this.random.pick(known)) : [{ name: '1', type: 'int' }];
    const first = this.select(items, this.from(left), left.rows);
    const others = first.columns.map(({ name, type }) => `${this.over(right.columns).of(type, 0)} as ${name}`);
    const sql = `${first.sql} ${this.random.pick(SET_OPERATIONS)} select ${others} from ${this.from(right)}`;
    return { ...first, sql, rows: left.rows + right.rows };
  }

  private lateralView(input: () => Relation): Relation {
    const { random } = this;
    const source = input();
    const [type, shape] = random.pick(Object.entries(NESTED).filter(([, { kind }]) => kind !== 'struct'));
    const element = NESTED[shape.element];
    const [generator, ...types] =
      shape.kind === 'map'
        ? ['explode', shape.key, shape.value]
        : random.pick([
            ['explode', shape.element],
            ['posexplode', 'int', shape.element],
            ...(element?.kind === 'struct' ? [['inline', ...Object.values(element.fields)]] : []),
          ]);
    const made = types.map((part) => ({ name: this.name('c'), type: part }));
    const call = `${random.pick(['', 'outer '])}${generator}(${this.over(source.columns).of(type)})`;
    const where = random.oneIn(3) ? this.where([...source.columns, ...made]) : '';
    const from = `${this.from(source)} lateral view ${call} ${this.name('t')} as ${names(made)}${where}`;
    return this.select([...this.some(source.columns), ...made], from, source.rows * 2);
  }

  private subquery(input: () => Relation): Relation {
    const { random } = this;
    const [outer, inner] = [input(), this.table()];
    const type = random.pick(['int', 'bigint', 'decimal(38,10)', 'string', 'timestamp']);
    const [a, b] = [outer, inner].map(({ columns }) => this.over(columns).of(type, 0));
    const correlated = `${this.from(inner)} where ${this.equality(outer, inner, isScalar)}`;
    const not = random.pick(['', 'not ']);
    const condition = random.pick([
      `${a} ${not}in (select ${b} from ${this.from(inner)}${this.where(inner.columns)})`,
      `${not}exists (select 1 from ${correlated})`,
      `${a} <= (select max(${b}) from ${correlated})`,
    ]);
    return this.select(this.some(outer.columns), `${this.from(outer)} where ${condition}`, outer.rows);
  }

  /** Several totals of the same tables, each with a filter of its own. */
  private totals(): Relation {
    const { random } = this;
    const table = random.pick(['large', 'medium', 'vacant']);
    const joined = random.oneIn(2) ? `${table}, (select id as partner from small) s` : table;
    const link = joined === table ? 'true' : 'id % 8 = partner';
    const parts = random.several(2, 4, () => {
      const calls = random.several(1, 2, () => (random.oneIn(3) ? COUNT : this.aggregate(COLUMNS)));
      const where = random.oneIn(4) ? '' : ` and (${this.over(COLUMNS).condition()})`;
      return this.select(calls, `${joined}${link === 'true' && !where ? '' : ` where ${link}${where}`}`, 1);
    });
    const columns = parts.flatMap((part) => part.columns);
    return this.select(columns, parts.map((part) => this.from(part)).join(' cross join '), 1);
  }

  /** The same groups on both sides of a join. */
  private groupsTwice(): Relation {
    const key = this.random.pick(COLUMNS.filter(isScalar));
    const from = `large${this.where(COLUMNS)} group by ${key.name}`;
    const [a, b] = [0, 1].map(() => this.select([key, this.aggregate(COLUMNS)], from, ROWS.large));
    const on = `${a.columns[0].name} <=> ${b.columns[0].name}`;
    const where = this.random.oneIn(2) ? this.where(a.columns) : '';
    return this.select([...a.columns, ...b.columns], `${this.from(a)} join ${this.from(b)} on ${on}${where}`, a.rows);
  }

  /** A run of joins for the planner to order, with an outer join and an IN among them. */
  private star(): Relation {
    const { random } = this;
    const tables = random.several(3, 5, () => this.table());
    const idOf = ({ columns }: Relation) => columns[COLUMNS.findIndex(({ name }) => name === 'id')].name;
    const joins = tables.slice(1).map((table, index) => {
      const partner = idOf(random.pick(tables.slice(0, index + 1)));
      return `${random.pick(['', '', 'left'])} join ${this.from(table)} on ${partner} = ${idOf(table)}`;
    });
    const inner = this.table();
    const where = ` where ${idOf(random.pick(tables))} in (select ${idOf(inner)} from ${this.from(inner)})`;
    const columns = this.some(tables.flatMap((table) => table.columns));
    return this.select(columns, `${this.from(tables[0])} ${joins.join(' ')}${where}`, tables[0].rows);
  }

  private sorted(relation: Relation): Relation {
    const source = this.sortable(relation);
    const rows = this.random.pick([1, 7, 60, 200]);
    const limit = `${this.random.oneIn(4) ? '3, ' : ''}${rows}`;
    const keys = source.columns.map((column) => this.sortKey(column));
    return { ...source, sql: `select * from ${this.from(source)} order by ${keys} limit ${limit}`, rows };
  }

  /** Maps have no order, so they are left out. */
  private sortable(source: Relation): Relation {
    const columns = source.columns.filter(isSortable);
    const items =
      columns.length > 0 ? this.some(columns) : [{ name: `${source.columns[0].name} is null`, type: 'boolean' }];
    return this.select(items, this.from(source), source.rows);
  }

  private sortKey({ name }: Column): string {
    return `${name}${this.random.pick(['', ' desc'])}${this.random.pick(['', '', ' nulls first', ' nulls last'])}`;
  }

  /** Every column gets a name of its own, so none needs qualifying. A `derived` type is whatever Hive makes it. */
  private select(items: readonly Column[], from: string, rows: number, modifier = ''): Relation {
    const columns = items.map(({ type }) => {
      const name = this.name('c');
      return { name, type: type === 'derived' ? `decimal of ${name}` : type };
    });
    const list = items.map(({ name }, index) => `${name} as ${columns[index].name}`).join(', ');
    return { sql: `select ${modifier}${list} from ${from}`, columns, rows };
  }

  private some(columns: readonly Column[]): Column[] {
    return [...new Set(this.random.several(3, 8, () => this.random.pick(columns)))];
  }

  private from({ sql }: Relation): string {
    return `(${sql}) ${this.name('t')}`;
  }

  private where(columns: readonly Column[]): string {
    return ` where ${this.over(columns).condition()}`;
  }

  private over(columns: readonly Column[]): Expressions {
    return new Expressions(this.random, this.values, columns);
  }

  private name(prefix: string): string {
    return `${prefix}${this.namesMade++}`;
  }
}
