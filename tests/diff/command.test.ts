// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These are HiveQL's variables.
import { expect, test } from 'vitest';
import { lines, workspace } from '../cli/harness';

const FILES = {
  'old.csv': 'id,name,price,day\n1,a,1.50,2024-03-25\n2,b,2.00,2024-03-26\n3,c,3.10,2024-03-27\n,n,1.00,\n',
  'new.csv': 'ID,price,name,stock\n1,1.500,a,1\n2,2.250,B,1\n4,4.000,d,1\n,1.000,n,2\n',
};

function json(space, ...args) {
  const { stdout, stderr, status } = space.run('diff', '--format', 'json', ...args);
  expect(status, stderr).toBeLessThan(2);
  const report = JSON.parse(stdout);
  expect(status).toBe(report.same ? 0 : 1);
  return report;
}

/** The columns that differ between two rows, each given as a select list. */
function changedColumns(a, b, ...args) {
  const { columns } = json(workspace(), `select 1 k, ${a}`, `select 1 k, ${b}`, '--key', 'k', ...args);
  return columns.filter(({ changed }) => changed > 0).map(({ name }) => name);
}

test('with a key, it shows the schema, the columns and the rows that changed, and writes nothing', () => {
  const space = workspace(FILES);
  expect(space.run('diff', 'old.csv', 'new.csv', '--key', 'Id')).toEqual({
    status: 1,
    stderr: '',
    stdout: `--- old.csv (4 rows)
+++ new.csv (4 rows)

Schema
  - day date
  + stock bigint
  ~ order (id, name, price) -> (id, price, name)

Columns
  ~ name: changed in 1 row
  ~ price: changed in 1 row

Examples
  ~ id=2
      name: "b" -> "B"
      price: 2.000 -> 2.250
  - id=3 name="c" price=3.100
  + id=4 name="d" price=4.000

2 rows the same, 1 changed, 1 removed, 1 added.
`,
  });
  expect([space.files(), space.litter()]).toEqual([['new.csv', 'old.csv'], []]);
});

test('without a key, rows and columns are bags', () => {
  const space = workspace({ 'a.csv': 'n,s\n1,x\n1,x\n1,x\n2,y\n3,z\n', 'b.csv': 'n,s\n3,z\n2,Y\n1,x\n' });
  expect(json(space, 'a.csv', 'b.csv', '--examples', '1')).toMatchObject({
    rows: { a: 5, b: 3, same: 2, changed: 0, removed: 3, added: 1 },
    columns: [
      { name: 'n', removed: 2, added: 0 },
      { name: 's', removed: 3, added: 1 },
    ],
    examples: { removed: [{ row: { n: 1, s: 'x' }, count: 2 }], added: [{ row: { n: 2, s: 'Y' }, count: 1 }] },
  });
});

test('a column with too many values to count is named, and the others are still counted', () => {
  const file = (offset) => `id,n\n${lines(70_000, (i) => `${i},${i + offset}`)}`;
  const report = json(workspace({ 'a.csv': file(0), 'b.csv': file(1e6) }), 'a.csv', 'b.csv', '--memory', '16m');
  expect(report.rows).toMatchObject({ removed: 70_000, added: 70_000 });
  expect(report.columns).toEqual([
    { name: 'id', removed: 0, added: 0 },
    { name: 'n', removed: null, added: null },
  ]);
});

test('a key that repeats multiplies nothing', () => {
  const file = (mark) => `k,v\n${lines(20_000, (i) => `1,${i % 2 ? i : mark * i}`)}2,${mark}\n2,0\n`;
  const space = workspace({ 'a.csv': file(1), 'b.csv': file(-1) });
  expect(json(space, 'a.csv', 'b.csv', '-k', 'k')).toMatchObject({
    rows: { same: 10_001, changed: 1, removed: 10_000, added: 10_000 },
    repeatedKeys: 1,
  });
  expect(space.run('diff', 'a.csv', 'b.csv', '-k', 'k').stdout).toContain('The key is not unique');
});

test('values of two types are compared without loss', () => {
  const pairs = {
    same_id: ['9007199254740993L', "'9007199254740993'"],
    id_text: ['9007199254740993L', "'9007199254740992'"],
    id_double: ['9007199254740993L', '9007199254740992D'],
    same_double: ['1152921504606846976L', '1152921504606846976D'],
    same_digits: ['0.10BD', '0.1D'],
    decimal_double: ['0.3BD', '0.1D + 0.2D'],
    wide_decimal: ['cast(1 as decimal(38,0))', "cast('1.00000000000000000000000001' as decimal(38,30))"],
    same_number: ['1500', "'1.50e3'"],
    code: ['7', "'007'"],
    no_number: ['cast(null as int)', "'x'"],
    same_float: ['cast(0.1 as float)', '0.1D'],
    same_day: ["date '2024-03-05'", "'2024-03-05 00:00:00'"],
    later: ["date '2024-03-05'", "timestamp '2024-03-05 00:00:01'"],
    same_truth: ['true', "'TRUE'"],
    falsehood: ['true', "'false'"],
    same_char: ["cast('a' as char(3))", "'a'"],
    same_fields: ["named_struct('a', 1, 'b', 'x')", "named_struct('B', 'x', 'a', 1L, 'c', cast(null as int))"],
    nested_id: ['array(9007199254740993L)', "array('9007199254740992')"],
    same_json: ["map('b', 9007199254740993L, 'a', 1L)", `'{"a": 1.0, "b": 9007199254740993}'`],
    json_id: ["map('b', 9007199254740993L)", `'{"b": 9007199254740992}'`],
    same_members: ["map('a', 1, 'b', 2)", "named_struct('b', 2, 'a', 1)"],
    same_bytes: ["binary('a')", "'a'"],
    same_null: ['null', 'cast(null as date)'],
  };
  const [a, b] = [0, 1].map((side) => Object.entries(pairs).map(([name, pair]) => `${pair[side]} ${name}`));
  expect(changedColumns(a, b)).toEqual(Object.keys(pairs).filter((name) => !name.startsWith('same')));
});

test('doubles take a tolerance, and decimals take none', () => {
  const a = '0.3D noise, 100D cent, 0D zero, 100.00BD price';
  const b = '0.1D + 0.2D noise, 100.01D cent, 1e-17D zero, 100.01BD price';
  expect(changedColumns(a, b)).toEqual(['cent', 'zero', 'price']);
  expect(changedColumns(a, b, '--tolerance', '0')).toEqual(['noise', 'cent', 'zero', 'price']);
  expect(changedColumns(a, b, '--tolerance', '1e-3')).toEqual(['zero', 'price']);
  expect(changedColumns(a, b, '--absolute-tolerance', '1e-12')).toEqual(['cent', 'price']);
  const space = workspace({ 'a.csv': 'p\n1.00\n', 'b.csv': 'p\n1.01\n' });
  expect(json(space, 'a.csv', 'b.csv', '--tolerance', '0.1').same).toBe(true);
  expect(space.run('diff', 'select 1', 'select 2', '--tolerance', '0.9').stderr).toContain('applies to no column');
});

test('bags pair by a later double when an earlier one is the same noise in every row', () => {
  const space = workspace({ 'n.csv': `n\n${lines(20_000, String)}` });
  const [a, b] = ['0.3D x, n / 10D y', '0.1D + 0.2D x, n * 0.1D y'].map((list) => `select ${list} from 'n.csv'`);
  expect(json(space, a, b).rows).toMatchObject({ same: 20_000, removed: 0, added: 0 });
});

test("a file's guessed types are no change of schema, and lose nothing", () => {
  const space = workspace({
    'export.csv': 'id,zip,amount,day,note\n1,1.50,0.30,3/25/2024,NA\n2,2.00,0.10,3/26/2024,5\n',
  });
  space.run(`create table t (id int, zip string, amount double, day string, note string);
    insert into t values (1, '1.50', 0.1D + 0.2D, '3/25/2024', 'NA'), (2, '2.00', 0.1D, '3/26/2024', '5')`);
  expect(json(space, 't', 'export.csv').same).toBe(true);
  expect(json(space, 'default.t', 'select bigint(id) id, zip, amount, day, note from t')).toMatchObject({
    same: false,
    schema: { retyped: [{ name: 'id', a: 'int', b: 'bigint' }] },
    rows: { same: 2 },
  });
});

test('a value beyond the sample widens its column, also in a pipe', () => {
  const file = (last) => `id,v\n${lines(5000, (i) => `${i},${i}`)}0,${last}\n`;
  const { stdout } = workspace({ 'a.csv': file('oops') }).pipe(file('2.5'), 'diff', 'a.csv', '-', '-k', 'id');
  expect(stdout).toContain('v: "oops" -> "2.5"');
  expect(stdout).toContain('5,000 rows the same, 1 changed, 0 removed, 0 added.');
});

test('a query is evaluated once', () => {
  const space = workspace({ 'count.sh': 'echo run >> runs; cat' });
  expect(json(space, "select transform('a') using 'sh count.sh' as (s)", "select 'b' s").rows.removed).toBe(1);
  expect(space.read('runs')).toBe('run\n');
});

test('any name can be a column, and no text reaches the terminal as a command', () => {
  const file = (cell) => `"a,b",x.y,\`q\`,\${v},\x1b[2J\n1,2,3,4,${cell}\n`;
  const space = workspace({ 'a.csv': file('a'), 'b.csv': file('\u009b31m\u202e') });
  const { stdout, status } = space.run('diff', 'a.csv', 'b.csv', '-k', '`a,b`,x.y,```q```', '-k', '${v}', '-d', 'v=1');
  expect(status).toBe(1);
  expect(stdout).toContain('~ a,b=1 x.y=2 `q`=3 ${v}=4\n      \\u001b[2J: "a" -> "\\u009b31m\\u202e"\n');
});

test('--ignore and --where narrow both sides', () => {
  const args = ['old.csv', 'new.csv', '--ignore', 'day,stock,name', '--where', 'id < ${n}'];
  expect(json(workspace(FILES), ...args, '-d', 'n=2')).toMatchObject({ same: true, rows: { a: 1, b: 1 } });
  expect(json(workspace(FILES), ...args, '-d', 'n=0')).toMatchObject({ same: true, rows: { a: 0, b: 0 } });
});

test('an argument that is both a table and a path must be spelt as one', () => {
  const space = workspace({ 'sales/part.csv': 'n\n1\n' });
  space.run('create table sales as select 1 n');
  expect(space.run('diff', 'sales', 'sales')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('sales is both a table and a file or folder'),
  });
  expect(json(space, '`sales`', './sales').same).toBe(true);
});

test.each([
  [['old.csv', 'gone.csv'], 'error: cannot read gone.csv'],
  [['old.csv', 'gone'], 'error: no table named gone'],
  [['old.csv', "select nmae from 'old.csv'"], '<b>:1:8: error: no column named nmae'],
  [['old.csv', 'new.csv', '--where', 'stock = 1'], '<where>:1:1: error: no column named stock'],
  [['old.csv', 'new.csv', '--key', 'day'], '--key names day, which the second side does not have'],
  [['old.csv', 'new.csv', '--ignore', 'nmae'], 'did you mean name?'],
  [['old.csv', "from 'old.csv' insert overwrite directory 'out' select *"], 'must be one query, which writes nothing'],
  [['old.csv', 'daily.hql'], 'daily.hql is a script'],
  [['old.csv', 'select 1 id from stdin'], 'stdin is empty'],
  [['old.csv', 'new.csv', '--tolerance', '5%'], 'Expected a fraction'],
])('trouble exits with 2: %j', (args, message) => {
  expect(workspace(FILES).run('diff', ...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
