// Each query has one right order, so that outputs can be compared row by row. A pair is HiveQL and DuckDB's spelling.

/** On the declared tables, in whichever format they are. */
export const tableQueries = {
  filter: "select sum(units * price) from sales where day >= date '2023-01-01' and units < 5",
  like: "select count(*) from sales where note like '%fragile%café%'",
  group: 'select channel, units, count(*), avg(price) from sales group by channel, units order by channel, units',
  'many groups': 'select customer, sum(units) as n from sales group by customer order by n desc, customer limit 10',
  join: "select country, sum(price) from sales join customers c on customer = c.id where since < date '2021-01-01' group by country order by country",
  'anti join':
    "select count(*) from customers c where not exists (select * from sales where customer = c.id and channel = 'app')",
  'event users': 'select visitor, count(*) as n from events group by visitor order by n desc, visitor limit 10',
  'event hours': [
    "select from_unixtime(epoch, 'yyyy-MM-dd HH') as h, count(*) from events group by from_unixtime(epoch, 'yyyy-MM-dd HH') order by h",
    "select strftime(epoch_ms(epoch * 1000), '%Y-%m-%d %H') as h, count(*) from events group by h order by h",
  ],
  'event json': [
    "select sum(cast(get_json_object(props, '$.position') as int)) from events",
    "select sum((props ->> '$.position')::int) from events",
  ],
  'event urls': "select max(regexp_extract(url, 'source=([a-z]+)', 1)) from events where url like '%/gift/%'",
};

export const csvQueries = {
  filter: "select * from 'sales.csv' where price > 980",
  distinct: "select count(distinct customer), count(distinct note) from 'sales.csv'",
  sort: "select id, price from 'sales.csv' order by price desc, id",
  window:
    "select sum(id) from (select id, row_number() over (partition by customer order by day, id) as n from 'sales.csv') t where n = 1",
};
