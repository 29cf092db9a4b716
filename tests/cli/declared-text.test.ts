// Declared tables over files as other programs save them. Hive 2.3 prints the same, where it has the SerDe.
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { printed, workspace } from './harness';

const SERDES = 'org.apache.hadoop.hive.serde2';
const OPENX = "row format serde 'org.openx.data.jsonserde.JsonSerDe'";
const bytes = (text) => Buffer.from(text, 'latin1');
const rows = (...lines) => printed(lines.map((line) => `${line.replaceAll(' | ', '\t')}\n`).join(''));

/** Runs a script in which `HERE` is the location of the folder `t`. */
function run(files, script, zone = 'UTC') {
  const folder = workspace({ ...files, 'a.hql': script.replaceAll('HERE', `location '\${hiveconf:here}/t'`) });
  return folder.shell(`TZ=${zone} hivelet --temp --format hive --hiveconf here="$PWD" -f a.hql`);
}

describe('a byte order mark', () => {
  test.each([
    ["row format delimited fields terminated by ','", '1,a\n'],
    [`row format serde '${SERDES}.OpenCSVSerde'`, '"1","a"\n'],
    [`row format serde '${SERDES}.RegexSerDe' with serdeproperties ('input.regex' = '(.),(.)')`, '1,a\n'],
    [`${OPENX} with serdeproperties ('ignore.malformed.json' = 'true')`, '{"n":1,"s":"a"}\n'],
  ])('is dropped from each file under %s', (format, line) => {
    const marked = `\ufeff${line}`;
    const files = { 't/a': marked, 't/b.gz': gzipSync(marked), 't/c': '\ufeff', headed: `\ufeffn,s\n${line}` };
    const script = `
      create external table t (n int, s string) ${format} HERE; select * from t;
      alter table t set tblproperties ('serialization.encoding' = 'ISO-8859-1'); select * from t;
      create table h (n int, s string) ${format} tblproperties ('skip.header.line.count' = '1');
      load data local inpath 'headed' into table h; select * from h;
      create table l (n int, s string) ${format}; load data local inpath 't/a' into table l; select * from l;`;
    expect(run(files, script)).toEqual(rows(...Array(6).fill('1 | a')));
  });

  test('is text anywhere else', () => {
    const script = 'create external table t (s string) HERE; select hex(s) from t';
    expect(run({ 't/a': '\ufeff\ufeffx\n\ufeffy\n' }, script)).toEqual(rows('EFBBBF78', 'EFBBBF79'));
  });
});

describe('serialization.encoding', () => {
  const declare = (name) =>
    `create external table t (s string) HERE tblproperties ('serialization.encoding'='${name}')`;

  test.each([
    ['ISO-8859-1', '\x80Ð¤'],
    ['ISO8859_1', '\x80Ð¤'],
    ['ISO-8859-9', '\x80Ğ¤'],
    ['ISO-8859-11', '\x80ะค'],
    ['windows-1252', '€Ð¤'],
  ])('%s is its own set in a table, in encode and in decode', (name, text) => {
    const script = `${declare(name)}; insert into t select * from t; select * from t;
      select decode(unhex('80D0A4'), '${name}'), hex(encode(s, '${name}')) from t limit 1`;
    expect(run({ 't/a': bytes('\x80\xd0\xa4\n') }, script)).toEqual(rows(text, text, `${text} | 80D0A4`));
  });

  test.each(['US-ASCII', 'TIS-620'])('%s has no euro sign', (name) => {
    expect(run({ 't/a': bytes('\x80\n') }, `${declare(name)}; select * from t`).stderr).toMatch(/is not .* text/);
    expect(run({}, `${declare(name)}; insert into t values ('€')`).stderr).toMatch(/has no '€'/);
  });

  test('UTF-16 goes by the mark of each file', () => {
    const little = Buffer.from('\ufeffé\n', 'utf16le');
    const files = { 't/a': little, 't/b': Buffer.from(little).swap16() };
    expect(run(files, `${declare('UTF-16')}; select * from t`)).toEqual(rows('é', 'é'));
  });
});

describe('OpenX', () => {
  const table = (columns, properties = "'a' = 'b'") =>
    `create external table t (${columns}) ${OPENX} with serdeproperties (${properties}) HERE;`;

  test('maps names to keys at any depth, when it reads and when it writes', () => {
    const declared = table('at bigint, p struct<at:int>', "'mapping.at' = 'TimeStamp'");
    const script = `${declared} insert into t select * from t; select * from t; select at from t`;
    const line = '{"timestamp":17,"at":1,"p":{"TIMESTAMP":2}}\n';
    expect(run({ 't/a': line }, script)).toEqual(rows('17 | {"at":2}', '17 | {"at":2}', '17', '17'));
  });

  test('can read two columns from one key', () => {
    const script = `${table('n int, s string', "'mapping.s' = 'n'")} select * from t`;
    expect(run({ 't/a': '{"n":7}\n' }, script)).toEqual(rows('7 | 7'));
  });

  test.each([
    [
      "'case.insensitive' = 'FALSE', 'mapping.big' = 'URL'",
      '{"url":1,"URL":2,"N":3,"m":{"K":4}}',
      '1 | 2 | NULL | {"K":4}',
    ],
    ["'case.insensitive' = 'true'", '{"URL":1,"Big":2,"N":3,"m":{"K":4}}', '1 | 2 | 3 | {"k":4}'],
  ])('with %s', (properties, line, row) => {
    const script = `${table('url int, big int, n int, m map<string,int>', properties)} select * from t`;
    expect(run({ 't/a': line }, script)).toEqual(rows(row));
  });

  test('reads a dot as an underscore if asked', () => {
    const script = `${table('a_b int, p struct<c_d:int>', "'dots.in.keys' = 'true'")} select a_b, p.c_d from t`;
    expect(run({ 't/a': '{"a.b":1,"p":{"c.d":2}}' }, script)).toEqual(rows('1 | 2'));
  });

  test('takes an array for a row, a single value for an array, and a blank line for NULLs', () => {
    const script = `${table('n int, a array<string>')} select * from t`;
    expect(run({ 't/a': '[1,["x"]]\n\n{"a":"y"}\n' }, script)).toEqual(
      rows('1 | ["x"]', 'NULL | NULL', 'NULL | ["y"]'),
    );
  });

  test('turns a time with an offset into local time', () => {
    const files = { 't/a': '{"at":"2024-03-25T14:30:00Z"}\n{"at":"2024-03-25T14:30:00.5+02:00"}\n' };
    const script = `${table('at timestamp')} select * from t`;
    expect(run(files, script, 'Asia/Tokyo')).toEqual(rows('2024-03-25 23:30:00', '2024-03-25 21:30:00.5'));
  });
});

test("Hive's JsonSerDe reads the key _col1 as the second column", () => {
  const script = 'create external table t (a int, b int) stored as jsonfile HERE; select b from t';
  expect(run({ 't/a': '{"_col0":1,"_col1":2}\n' }, script)).toEqual(rows('2'));
});

describe('bytes that are not UTF-8', () => {
  const files = { 't/a': bytes('a\xe9b\x01\xff\x02x\na\xe8b\x01\xc3\na\xe9b\x01\\N\n') };
  const declared = 'create external table t (s string, a array<string>) HERE;';

  test('are grouped, sorted, joined and copied as they are', () => {
    const script = `${declared}
      select hex(s), count(*) from (select * from t) u group by s order by 1;
      select count(distinct s), hex(min(s)), hex(max(s)), size(collect_set(s)) from t;
      select count(*) from t join t u on t.s = u.s;
      select count(*) from t where s = cast(unhex('61E862') as string);
      create table copied row format delimited escaped by '\\\\' as select * from t;
      select hex(s), hex(a[0]) from (select * from copied order by s limit 1) u;`;
    expect(run(files, script)).toEqual(
      rows('61E862 | 1', '61E962 | 2', '2 | 61E862 | 61E962 | 2', '5', '1', '61E862 | C3'),
    );
  });

  test("are U+FFFD in a partition's name, so that a folder is one partition", () => {
    const script = `${declared} create table p (n int) partitioned by (k string);
      insert into p partition (k) select 1, s from t; select hex(k), count(*) from p group by k`;
    expect(run(files, script)).toEqual(rows('61EFBFBD62 | 3'));
  });

  test('are printed as they are', () => {
    const line = `hivelet --temp --format hive "create external table t (s string) location '$PWD/t'; select * from t"`;
    expect(workspace({ 't/a': bytes('a\xe9b\n') }).shell(`${line} | cmp - t/a`)).toEqual(printed(''));
  });

  test('are kept by the functions that keep them in Hive', () => {
    const answers = {
      'hex(cast(cast(s as binary) as string))': '61E962',
      "hex(coalesce(if(s is null, '', s), ''))": '61E962',
      "hex(named_struct('x', map(1, array(s))).x[1][0])": '61E962',
      "hex(greatest(elt(1, s), ''))": '61E962',
      'hex(reverse(repeat(s, 2)))': '62E96162E961',
      "hex(encode(s, 'UTF-8'))": '61EFBFBD62',
      'length(s)': '3',
      'md5(s)': '4d590992eb3bbe2a50aafbe2343cbe8f',
      'crc32(s)': '2589208788',
      'hash(s)': '92602',
      "base64(aes_encrypt(s, '1234567890123456'))": 'ue8e1xJ6sd21TnhGrMPMMA==',
    };
    const script = `${declared} select ${Object.keys(answers)} from t limit 1`;
    expect(run(files, script)).toEqual(rows(Object.values(answers).join(' | ')));
  });
});
