// Beside its Hive jobs, a repository often holds the SQL of the databases that they load from or export to.

const SIGNS: Readonly<Record<string, RegExp>> = {
  MySQL: /\bengine\s*=\s*(innodb|myisam)|\bauto_increment\b|\bint\(\d+\)|\bdefault charset\b|^delimiter |\/\*!\d{5}/im,
  PostgreSQL: /\bplpgsql\b|\w (big)?serial\b|\bcharacter varying\b|\bpg_catalog\b|^\\(copy|connect|c|i|set) /im,
  Oracle: /\bvarchar2\b|\bnumber\s*\(\d|\bdbms_\w+\./i,
  'SQL Server': /^go\s*$|\bnvarchar\b|\bidentity\s*\(\d|\[dbo\]/im,
  SQLite: /\bautoincrement\b|^pragma /im,
  ClickHouse: /\bengine\s*=\s*\w*MergeTree/i,
  'Doris or StarRocks': /\bdistributed by hash\b/i,
  Flink: /'connector(\.type)?'\s*=|\bwatermark for\b/i,
};

const SIGN_OF_HIVE =
  /\b(stored as|row format|lateral view|insert overwrite|external table|tblproperties|inpath|set hive\.)/i;

/** The database that a script was written for, if it has a sign of another one and no sign of Hive. */
export function otherDialectOf(name: string, sql: string): string | undefined {
  if (!/\.(sql|ddl)$/i.test(name)) return undefined;
  const code = sql.replace(/--.*/g, '');
  return SIGN_OF_HIVE.test(code) ? undefined : Object.keys(SIGNS).find((dialect) => SIGNS[dialect].test(code));
}
