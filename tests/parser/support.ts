import { HiveletError } from '../../src/errors';
import { parseExpression, parseStatement } from '../../src/parser';
import { typeName } from '../../src/types';

/** The tree without spans, with names as plain strings, so that an expectation can be read. */
export function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object') return value;
  if ('quoted' in value) return value.text;
  if (value.kind === 'column') return value.name.text;
  const entries = Object.entries(value).filter(([key, child]) => key !== 'span' && child !== undefined);
  if (value.name && entries.every(([key]) => key === 'name' || key === 'database')) {
    return [value.database?.text, value.name.text].filter(Boolean).join('.');
  }
  return Object.fromEntries(entries.map(([key, child]) => [key, plain(child)]));
}

export const statement = (text) => plain(parseStatement(text));
export const query = (text) => statement(text).query;

/** An expression in prefix form, such as `(+ a (* b 2))`. */
export const shape = (text) => prefixForm(parseExpression(text));

function prefixForm(node) {
  const form = (head, ...operands) =>
    `(${[node.negated ? `not-${head}` : head, ...operands.map(prefixForm)].join(' ')})`;
  const forms = {
    column: () => node.name.text,
    number: () => node.text + (node.suffix ?? ''),
    string: () => JSON.stringify(node.value),
    boolean: () => String(node.value),
    date: () => `date:${node.text}`,
    timestamp: () => `timestamp:${node.text}`,
    star: () => (node.table ? `${plain(node.table)}.*` : '*'),
    interval: () => form(`interval-${node.unit}`, node.value),
    member: () => form(`.${node.name.text}`, node.object),
    subscript: () => form('[]', node.object, node.index),
    unary: () => form(node.operator, node.operand),
    binary: () => form(node.operator, node.left, node.right),
    and: () => form('and', ...node.operands),
    or: () => form('or', ...node.operands),
    is: () => form(`is-${node.test}`, node.operand),
    like: () => form('like', node.operand, node.pattern),
    rlike: () => form('rlike', node.operand, node.pattern),
    between: () => form('between', node.operand, node.low, node.high),
    inList: () => form('in', node.operand, ...node.values),
    inSubquery: () => form('in-query', node.operand),
    cast: () => form(`cast-${typeName(node.type)}`, node.operand),
    call: () => form(plain(node.name) + (node.distinct ? '-distinct' : ''), ...node.args),
  };
  return forms[node.kind]?.() ?? node.kind;
}

export function failure(text) {
  try {
    parseStatement(text);
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    const { span, hint } = error.details;
    return { kind: error.kind, message: error.message, hint, at: span && text.slice(span.start, span.end) };
  }
  throw new Error(`parsed: ${text.slice(0, 100)}`);
}

/** Sound statements that between them use most of the grammar. */
export const SAMPLES = [
  "select distinct a.b, -c[0] * 2 as d, case when e is not null then 'x' else f || 'y' end from db.t a where g between 1 and 2",
  'with c as (select 1 n) select * from c left outer join d on c.n <=> d.n, e where n not in (select m from f) limit 1, 2',
  'select sum(a) over (partition by b order by c desc nulls last rows between 1 preceding and current row) from t',
  'select a, count(*) from t tablesample (bucket 1 out of 2 on a) group by a, b grouping sets ((a, b), ()) having a > 1',
  "select cast(a as decimal(5, 2)), date '2020-01-01' + interval '1' day, extract(year from d), floor(d to day) from 'f.csv'",
  '(select 1) union all select k from t lateral view outer explode(m) x as k, v order by 1',
  "from t insert overwrite table a partition (p = 1, q) select b insert overwrite local directory 'd' map c using 'cat' as e",
  "insert into t (a, b) values (1, 'x'), (null, 2.5bd)",
  `create external table if not exists t (a array<struct<b:int>> comment 'c', d int not null default 1, primary key (d))
     partitioned by (p string) clustered by (d) sorted by (d) into 2 buckets skewed by (d) on (1, 2)
     row format delimited fields terminated by ',' stored as textfile location 'x' tblproperties ('k' = 'v')`,
  'create or replace view v (a) as select 1',
  'create temporary macro m(x int) x + 1',
  'alter table t partition (p = 1) change column a b varchar(3) after c cascade',
  "alter table t drop if exists partition (p > 1), partition (p = 'a')",
  "load data local inpath 'x' overwrite into table t partition (p = 'a')",
  "show tables in db like 'a*'",
  'describe formatted db.t partition (p = 1) c.$elem$',
  'explain analyze select /*+ mapjoin(b) */ 1 from a join b using (k) where exists (select 1)',
  'set a.b = c',
];
