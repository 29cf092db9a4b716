import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Server, site } from '../server/harness';
import { python } from './python';

const here = site(afterAll);
let server: Server;
beforeAll(async () => {
  server = await here.serve();
});

const run = async (code) =>
  (await python(here, `import sys\nport = int(sys.argv[1])\n${code}`, server.port)).trim().split('\n');

test.each([
  ['sasl', "auth_mechanism='PLAIN', password='x'"],
  ['nosasl', "auth_mechanism='NOSASL'"],
  ['http', "auth_mechanism='PLAIN', password='x', use_http_transport=True, http_path='cliservice'"],
])('impyla creates, fills, lists and queries a table over %s', async (name, transport) => {
  const lines = await run(`
from impala.dbapi import connect
from impala.error import Error
connection = connect(host='127.0.0.1', port=port, user='ann', ${transport})
cursor = connection.cursor()
cursor.execute('create database ${name}')
cursor.execute('use ${name}')
cursor.execute('create table pets (id bigint, name string, weight decimal(5,2), born timestamp)')
cursor.execute('insert into pets values (%s, %s, 4.5, %s), (2, null, null, null)', (2**62, 'Zoë', '2024-02-29 01:02:03'))
cursor.get_tables('${name}')
print([row[2] for row in cursor.fetchall()])
print(cursor.table_exists('pets', '${name}'), cursor.table_exists('nope', '${name}'), cursor.database_exists('${name}'))
print(cursor.get_table_schema('pets', '${name}')[:2])
cursor.execute('select * from pets order by id')
for row in cursor: print(*row)
try:
    cursor.execute('select * from nope')
except Error as error:
    print(error)
cursor.close()
connection.close()
`);
  expect(lines).toEqual([
    "['pets']",
    'True False True',
    "[('id', 'BIGINT'), ('name', 'STRING')]",
    '2 None None None',
    '4611686018427387904 Zoë 4.50 2024-02-29 01:02:03',
    expect.stringContaining('Table not found nope'),
  ]);
});

test('PyHive creates, fills, lists and queries a table, and reads logs and error codes', async () => {
  const lines = await run(`
from pyhive import hive
from TCLIService.ttypes import TOperationState
cursor = hive.connect('127.0.0.1', port, username='ann').cursor()
cursor.execute('create database pyhive')
cursor.execute('use pyhive')
cursor.execute('create table pets (id int, name string, tame boolean)')
for pet in (1, "O'Malley"), (2, None): cursor.execute('insert into pets values (%d, %s, true)', pet)
cursor.execute('show tables')
print(cursor.fetchall())
cursor.execute('select * from pets order by id', async_=True)
while cursor.poll().operationState == TOperationState.RUNNING_STATE: pass
print(cursor.fetchall())
cursor.execute('add file data/absent.py')
print(cursor.fetch_logs())
try:
    cursor.execute('select * from nope')
except hive.OperationalError as error:
    print(error.args[0].status.errorCode, error.args[0].status.sqlState)
`);
  expect(lines).toEqual([
    "[('pets',)]",
    `[(1, "O'Malley", True), (2, None, True)]`,
    expect.stringContaining('absent.py'),
    '10001 42S02',
  ]);
});

test('SQLAlchemy and pandas create, fill, list and query tables', async () => {
  const lines = await run(`
import pandas
from sqlalchemy import Column, Integer, MetaData, String, Table, create_engine, inspect, select
engine = create_engine(f'hive://ann@127.0.0.1:{port}/default')
metadata = MetaData()
pets = Table('pets', metadata, Column('id', Integer), Column('name', String))
print([inspect(engine).has_table('pets', schema) for schema in (None, 'default')])
metadata.create_all(engine)
metadata.create_all(engine)
with engine.begin() as connection:
    connection.execute(pets.insert().values([{'id': 1, 'name': 'Rex'}, {'id': 2, 'name': None}]))
    print(connection.execute(select(pets).order_by(pets.c.id)).all())
frame = pandas.DataFrame({'city': ['Köln', None], 'people': [2**40, 7], 'share': [0.25, 0.5]})
for mode in ('fail', 'replace', 'append'):
    frame.to_sql('cities', engine, index=False, if_exists=mode, method='multi')
print(inspect(engine).get_table_names())
print([column['name'] for column in inspect(engine).get_columns('cities')])
print(pandas.read_sql('select count(city), sum(people), max(share) from cities', engine).to_csv(header=False, index=False))
`);
  expect(lines).toEqual([
    '[False, False]',
    "[(1, 'Rex'), (2, None)]",
    "['cities', 'pets']",
    "['city', 'people', 'share']",
    `2,${2 * (2 ** 40 + 7)},0.5`,
  ]);
});
