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

describe('one mistake is one finding', () => {
  const errorsIn = (files) => findingsIn({ ...files, 'z.ddl': DDL }, { rules: { unchecked: 'off' } });

  test.each([
    [
      'a quote that is not closed',
      ["select 'a from shop.orders;", 'create table t (n int);', "select n, 'b' from t;"],
      'syntax',
    ],
    ['a missing semicolon', ['create table a (n int) create table b (n int);', 'select * from a join b;'], 'syntax'],
    [
      'a column that was not added',
      ['create table t (n int); alter table t add columns (m integr);', 'select m from t; insert into t select 1, 2;'],
      'syntax',
    ],
    [
      'a function that only the cluster has',
      ['create table t as select geo(id) as g from shop.orders;', 'select geo(g), lib.geo(g) from t;'],
      'unknown-function',
    ],
    ['UTF-16', [Buffer.from('select 1;\nselect 2;', 'utf16le').toString()], 'unreadable'],
    ['MySQL', ['create table a (id int(11));', 'lock tables a write; insert ignore a values (1);'], 'other-dialect'],
  ])('%s', async (_, lines, rule) => {
    expect(await errorsIn({ 'a.sql': [...lines].join('\n') })).toEqual([`a.sql:1 ${rule}`]);
  });

  test('and hides no other', async () => {
    const lines = [
      'create table t (n int); alter table t add columns (m integr);',
      'select nope from t;',
      'select sbustr(n, 1) from t;',
      'select sbustr(n, 2) from t;',
      '!connect jdbc:hive2://prod',
      "# It's a comment of beeline.",
      'select nope from t;',
    ];
    expect(await errorsIn({ 'a.sql': lines.join('\n') })).toEqual(
      ['1 syntax', '2 invalid', '3 unknown-function', '4 unknown-function', '7 invalid'].map((end) => `a.sql:${end}`),
    );
  });

  test('two projects may each define a table', async () => {
    const files = {
      'one/ddl/t.hql': 'create table t (a int);',
      'one/jobs/q.hql': 'select a, c from t;',
      'one/migrations/1.hql': 'alter table t add columns (c int);',
      'two/ddl/t.hql': 'create table t (b int);',
      'two/jobs/q.hql': 'select b from t;\nselect a from t;',
    };
    expect(await errorsIn(files)).toEqual(['two/jobs/q.hql:2 invalid']);
  });

  test('a job may read what its last run left', async () => {
    expect(await errorsIn({ 'a.hql': 'select n from t; drop table t; create table t (n int);' })).toEqual([]);
    expect(await errorsIn({ 'a.hql': 'select n from t; create table t (n int);' })).toEqual(['a.hql:1 unknown-table']);
  });

  test("a script is sourced by its path on the cluster, or by a client's options", async () => {
    const files = {
      'a.hql': 'source /opt/etl/lib/use.hql; source /etc/elsewhere.hql; select id from orders;\nsource gone.hql;',
      'lib/use.hql': 'use shop;',
      'run.sh': 'hive --database shop --hivevar c=id -f $HOME/etl/job.hql; hive -d a=1 -f "$1"',
      'job.hql': 'select ${c} from orders;\nselect ${c}x from orders;',
    };
    expect(await errorsIn(files)).toEqual(['a.hql:2 invalid', 'job.hql:2 invalid']);
  });
});

describe('what only the cluster knows', () => {
  const java = "add jar /gone.jar; create temporary function f as 'com.example.F';";
  test.each([
    "select COLUMN from shop.orders where id = '${id}' and total > ${least} limit ${hiveconf:most}",
    "select COLUMN, date '{{ ds }}' from shop.orders where buyer in ({{ params.names | join(\"','\") }})",
    'select COLUMN from shop.orders where id > 0 ${more} order by 1 limit 1${zeros}',
    'select COLUMN from shop.orders {% if a %} where id = 1 {% else %} where id = 2 {% endif %} {# why; #}',
    "{{ config(a={'b': {'c': 1}}) }}{% set q = \"it's 100%\" %}{#it's#} select COLUMN from shop.orders",
    '{% macro m(x) %} x; y {% endmacro %} select COLUMN from shop.orders where buyer in ({{ "\';\'".join(x) }})',
    'select {% if a %}{% if b %} COLUMN {% else %} ! {% endif %}{% elif c %}{% if d %} ! {% endif %} ! {% endif %} from shop.orders',
    '{% for t in ts %} select COLUMN from shop.orders {% if not loop.last %} union all {% endif %}{% endfor %}',
    'select COLUMN from {db}.orders where id in ($LOW, #{a}, %(b)s, @c@, :d, ?, ${e:${f}}) and id {{ op }} 1',
    'select COLUMN, date_add(buyer, -${days}) from shop.orders',
    'create table t (buyer string) clustered by (buyer) into ${n} buckets stored as ${format}; select COLUMN from t',
    'create table t (buyer string) partitioned by spec (bucket(4, buyer)) stored by iceberg; select COLUMN from t',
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
    'create table t as select {% for c in cs %} id as x_{{ c }}, {% endfor %} id from shop.orders; select n from t',
    `${java} select a, b from (select f(id) from shop.orders) t`,
    "create table t stored by 'a.H'; select n from t",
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

describe('beside a table whose columns are unknown', () => {
  const wrongLines = (sql) =>
    findingsIn({ 'a.hql': sql, 'z.ddl': DDL }, { rules: { unchecked: 'off', 'unknown-table': 'off' } });

  test.each([
    'select o.COLUMN, g.any, other from shop.orders o join gone g on o.id = g.id',
    'select 1 from gone join shop.orders o on true group by o.COLUMN',
    'select COLUMN, input__file__name from (select a as buyer from gone) g',
    'create table t as select a as buyer, count(*) from gone group by a; select COLUMN, `_c1` from t',
    'create view v (buyer) as select a, b from gone; create table t as select * from v; select COLUMN from t',
  ])('a wrong name is found: %s', async (sql) => {
    expect(await wrongLines(sql.replace('COLUMN', 'buyer'))).toEqual([]);
    expect(await wrongLines(sql.replace('COLUMN', 'nope'))).toEqual(['a.hql:1 invalid']);
  });

  test('the width of an insert is checked', async () => {
    const inserts = ['a, b', 'a, b, c, d', '*', '${columns}'].map(
      (list) => `insert into shop.orders select ${list} from gone;`,
    );
    expect(await wrongLines(inserts.join('\n'))).toEqual(['a.hql:1 invalid']);
  });

  test.each([
    'select key, value from (select explode(m) from gone) g',
    'select a from (select `(dt)?+.+` from gone) g',
    'select a from (select ${columns} from gone) g',
    "select transform(a) using 'cat' as b from (select a from gone) g sort by b",
    'create table t as select a from gone; alter table t add columns (b int); select b from t',
    'import table t from "/x"; select a from t',
    'merge into gone g using lost l on g.id = l.id when not matched then insert values (l.id)',
  ])('a name that may be right is left alone: %s', async (sql) => {
    expect(await wrongLines(sql)).toEqual([]);
  });
});

describe('for Spark', () => {
  const rulesFor = (sql) => findingsIn({ 'a.hql': sql, 'z.ddl': DDL }, { dialect: 'spark' });

  test.each([
    'select buyer as b from shop.orders group by b',
    'select first(id), last(id) from shop.orders',
    'select left(buyer, 1) from shop.orders',
    "select to_date(buyer, 'yyyyMMdd') from shop.orders",
    'insert overwrite shop.orders select * from shop.orders',
  ])('what only Spark has is no error: %s', async (sql) => {
    expect(await rulesFor(sql)).toEqual(['a.hql:1 unchecked']);
  });

  test('a number in GROUP BY is a position, and other mistakes are still found', async () => {
    const lines = [
      'select buyer from shop.orders group by 1;',
      'select nope as nope from shop.orders;',
      'select , left(a, 1);',
    ];
    expect(await rulesFor(lines.join('\n'))).toEqual(['a.hql:2 invalid', 'a.hql:3 syntax']);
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
    [['hive --hiveconf hive.root.logger=OFF --database shop -e"select nope from orders" >log 2>&1'], 1],
    [['b="beeline -u jdbc:hive2://prod:10000/shop -e"', '$b "select nope from orders"'], 2],
    [['beeline -e "use shop" \\', "  --hivevar c=nope -e 'select ${c} from orders'"], 2],
    [['cat <<END | hive -S', 'select nope from shop.orders', 'END'], 2],
    [["read -r -d '' q <<END", 'select nope from shop.orders', 'END', 'echo "$q" | hive'], 2],
    [["sudo -u etl hive <<< $'select id,\\nnope from shop.orders'"], 1],
    [['su - hive -c "hive -e \'select nope from shop.orders\'"'], 1],
    [['hive -e "select \\\r', 'nope from shop.orders"\r'], 2],
    [['case $1 in', 'a) q="select nope from shop.orders";;', 'b) q="select 1";;', 'esac', 'hive -e "$q"'], 2],
    [['f=$(mktemp)', 'cat >"$f" <<END', 'use shop;', 'END', 'echo "select nope from orders" >>$f', 'hive -f $f'], 5],
    [['with_retry 3 hive -e "select nope from shop.orders"'], 1],
    [['log() { echo "$1"; }', 'hive -e "select nope from shop.orders limit $1"', 'log "all done"'], 2],
  ])('%j', async (lines, line) => {
    expect(await withOrders('a.sh', lines)).toEqual([`a.sh:${line} invalid`]);
  });

  test('may pass through a function', async () => {
    const lines = ['run() {', '  hive -e "use shop; $1"', '}', 'run "select nope from orders"'];
    expect(await withOrders('a.sh', lines)).toEqual(['a.sh:2 unchecked', 'a.sh:4 invalid']);
  });

  test('may use the variables and functions of a script that it sources', async () => {
    const files = {
      'lib/env.sh': 'db=shop\nrun() {\n  echo "$1"; hive -e "$2"\n}',
      'a.sh': '. "$(dirname "$0")/lib/env.sh"\nrun first "select nope from $db.orders"',
      'other.ddl': 'create table other.orders (nope int);',
      'z.ddl': DDL,
    };
    expect(await findingsIn(files, { rules: { unchecked: 'off' } })).toEqual(['a.sh:2 invalid']);
  });

  test("is not another program's", async () => {
    const lines = [
      'sudo -u hive psql -e x',
      'mysql -u hive -e x',
      'grep hive -e x',
      'cat >$HIVE_CONF <<END',
      'x',
      'END',
    ];
    expect(await withOrders('a.sh', lines)).toEqual([]);
  });
});

test('a comment silences one rule on one statement', async () => {
  const wrong = 'select id as date from shop.orders';
  const lines = [
    '-- hivelet: ignore reserved-word',
    `${wrong};`,
    `${wrong}; -- hivelet: ignore syntax, reserved-word`,
    `${wrong};`,
    `/* hivelet: ignore reserved-word */ ${wrong};`,
    `${wrong} -- hivelet: ignore syntax`,
  ];
  expect(await withOrders('a.hql', lines)).toEqual(['a.hql:4 reserved-word', 'a.hql:6 reserved-word']);
});
