// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of Hive and of the shell.
import { describe, expect, test } from 'vitest';
import { findingsIn } from './harness';

const DDL = 'use shop; create table orders (id bigint, buyer string, total double, tags array<string>);';
const withOrders = (name, lines) => findingsIn({ 'z.ddl': DDL, [name]: [lines].flat().join('\n') });

describe('finding scripts', () => {
  test('goes by extension and .gitignore, and leaves tests alone', async () => {
    const names = ['a.HQL', 'b.sql', 'c.q', 'd.txt', 'e.test.hql', 'out/f.sql', 'sub/g.gen.sql', 'sub/keep.gen.sql'];
    const files = {
      ...Object.fromEntries(names.map((name) => [name, 'nope;'])),
      '.gitignore': 'out/\n*.gen.sql',
      'sub/.gitignore': '!keep*',
    };
    expect(await findingsIn(files)).toEqual(
      ['a.HQL', 'b.sql', 'c.q', 'sub/keep.gen.sql'].map((name) => `${name}:1 syntax`),
    );
  });

  test('a sourced script is checked where it is sourced, and reported once', async () => {
    const main = 'use shop; set hivevar:c=id; source part.hql;';
    const part = 'select ${c} from orders;\nselect nope from orders;';
    expect(await findingsIn({ 'a.hql': main, 'b.hql': main, 'part.hql': part, 'z.ddl': DDL })).toEqual([
      'part.hql:2 invalid',
    ]);
  });

  test('scripts that source each other are an error', async () => {
    expect(await findingsIn({ 'a.hql': 'source b.hql;', 'b.hql': 'source a.hql;' })).toEqual([
      expect.stringMatching(/:1 invalid/),
    ]);
  });
});

describe('order', () => {
  test.each([
    [
      'jobs that need each other',
      'create table a (n int); select m from b;',
      'create table b (m int); select n from a;',
    ],
    [
      'a name that two jobs use',
      'create table t (n int); select * from b; select n from t;',
      'create table t (m int); create table b as select m from t;',
    ],
    [
      'a table that another job drops',
      'create table t (n int); create view v as select n from t; drop table t;',
      'select n from v; select n from t;',
    ],
    [
      'a column that another job adds',
      'select m from t; ',
      'create table t (n int); alter table t add columns (m int);',
    ],
    ['a table that is renamed into place', 'select n from t;', 'create table u (n int); alter table u rename to t;'],
    [
      'a temporary table',
      'create temporary table t (n int); select n from t;',
      'create temporary table t (m int); select m from t;',
    ],
    [
      'partitions that may or may not exist',
      "alter table t add partition (d = '1'); alter table t partition (d = '2') set location '/x';",
      "create table t (n int) partitioned by (d string); alter table t add partition (d = '1'); analyze table t partition (d = '3') compute statistics;",
    ],
    [
      'a database named by a variable',
      'use ${db}; select n from t; select n from ${other}.t;',
      'create table shop.t (n int);',
    ],
  ])('%s', async (_, a, b) => {
    expect(await findingsIn({ 'a.hql': a, 'b.hql': b })).toEqual([]);
  });

  test('a missing or broken table is reported once', async () => {
    const lines = [
      'create table broken (n integr);',
      'create table made as select * from gone join lost;',
      'select n from broken join made join gone;',
      'insert into gone select nope from shop.orders;',
      'create table twice (n int); create table twice (n int);',
    ];
    expect(await findingsIn({ 'a.hql': lines.join('\n'), 'z.ddl': DDL }, { rules: { unchecked: 'off' } })).toEqual([
      'a.hql:1 syntax',
      'a.hql:2 unknown-table',
      'a.hql:2 unknown-table',
      'a.hql:4 invalid',
      'a.hql:5 invalid',
    ]);
  });
});

describe('what only the cluster knows', () => {
  const java = "add jar /gone.jar; create temporary function f as 'com.example.F';";
  test.each([
    "select COLUMN from shop.orders where id = '${id}' and total > ${least} limit ${hiveconf:most}",
    "select COLUMN, date '{{ ds }}' from shop.orders where buyer in ({{ params.names | join(\"','\") }})",
    'select COLUMN from shop.orders where id > 0 ${more} order by id limit 1${zeros}',
    'select COLUMN from shop.orders {% if a %} where id = 1 {% else %} where id = 2 {% endif %} {# why; #}',
    'create table t_${day} as select COLUMN, ${x} as x from shop.orders',
    'set hivevar:n=${n}; select COLUMN from shop.orders limit ${n}',
    `${java} select COLUMN, f(id).a[1] + 1, upper(f()) from shop.orders where f(buyer)`,
    `${java} select COLUMN, f(total) from shop.orders group by buyer`,
    `${java} select COLUMN, k, v from shop.orders lateral view f(tags) t as k, v`,
    `${java} select COLUMN, k from shop.orders lateral view explode(f(tags)) t as k`,
    `${java} create table t as select f(COLUMN) as m from shop.orders`,
    "create function shop.g as 'com.example.G' using jar 'hdfs:///g.jar'; select shop.g(COLUMN) from shop.orders",
    "create table t (buyer string) row format serde 'com.example.S' stored as inputformat 'a.I' outputformat 'a.O'; select COLUMN from t",
    "create table t (buyer string) stored by 'a.H' with serdeproperties ('k' = ':key,f(1)'); insert into t select COLUMN from t",
  ])('%s', async (sql) => {
    expect(await withOrders('a.hql', sql.replace('COLUMN', 'buyer'))).toEqual([]);
    expect(await withOrders('a.hql', sql.replace('COLUMN', 'nope'))).toEqual(['a.hql:1 invalid']);
  });

  test('placeholders in a partition hide no fault of the insert', async () => {
    const insert = "insert into p partition (d = '${day}', h = '{{ hour }}') select id";
    const lines = [
      'create table p (n bigint) partitioned by (d date, h int);',
      `${insert} from shop.orders;`,
      `${insert}, id from shop.orders;`,
    ];
    expect(await withOrders('a.hql', lines)).toEqual(['a.hql:3 invalid']);
  });

  test.each([
    'create table t (${columns}); select n from t',
    'create table t as select ${columns} from shop.orders; select n from t',
    'select n from (select ${columns} from shop.orders) t',
  ])('a placeholder may stand for several columns: %s', async (sql) => {
    expect(new Set(await withOrders('a.hql', sql))).toEqual(new Set(['a.hql:1 unchecked']));
  });

  test('a column that a Java function made may be of any type', async () => {
    const lines = [
      `${java} create table t as select f(id) as m from shop.orders;`,
      "select m['k'] from t;",
      'select n from t;',
    ];
    expect(await withOrders('a.hql', lines)).toEqual(['a.hql:2 unchecked', 'a.hql:3 invalid']);
  });

  test('a statement that hivelet cannot run is no error', async () => {
    expect(await withOrders('a.hql', 'grant select on table shop.orders to user ann')).toEqual(['a.hql:1 unchecked']);
  });
});

describe('SQL in a shell script', () => {
  test.each([
    [['db=shop', 'hive -S -e "select id,', "nope from $db.orders where buyer = '$1'\""], 3],
    [
      [
        "# don't",
        'a="select id from shop.orders;"',
        "b='select nope from shop.orders;'",
        'case $1 in',
        'all) $HIVE_HOME/bin/hive -e "$a$b" ;;',
        'esac',
      ],
      3,
    ],
    [['n=$(beeline -u "$URL" \\', '  -e "select \\`nope\\` from shop.orders where buyer = \'`date +%F`\'")'], 2],
    [['cat <<END', "it's hive -e nothing", 'END', 'hive <<END', 'select nope from shop.orders limit $n;', 'END'], 5],
    [
      [
        'sql=$(cat <<-END',
        'select nope from shop.orders',
        '\tEND',
        ')',
        'echo hive -e "no"; hive -e "${sql}" | tee log',
      ],
      2,
    ],
    [['n=$((1 << shift))', 'hive -e "select nope from shop.orders limit $n"'], 2],
  ])('%j', async (lines, line) => {
    expect(await withOrders('a.sh', lines)).toEqual([`a.sh:${line} invalid`]);
  });
});

test('a comment silences one rule on one statement', async () => {
  const wrong = 'select id as date from shop.orders';
  const lines = [
    '-- hivelet: ignore reserved-word',
    `${wrong};`,
    `${wrong}; -- hivelet: ignore syntax, reserved-word`,
    `${wrong};`,
    `${wrong} -- hivelet: ignore syntax`,
  ];
  expect(await withOrders('a.hql', lines)).toEqual(['a.hql:4 reserved-word', 'a.hql:5 reserved-word']);
});
