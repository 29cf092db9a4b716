// Starts `Cluster.java`: a real metastore, with real Hive and Spark to fill it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { javaProperties, localHiveSettings, storeSettings } from './engines';
import { jdk, launchJava } from './java';

/** Its tables' files go into the folder `tables`. `properties` are further system properties of its JVM. */
export async function startCluster(here, properties = {}) {
  const folder = mkdtempSync(here.path('cluster-'));
  const tables = join(folder, 'tables');
  const classes = ['-cp', `${process.env.SPARK_HOME}/jars/*`, '-d', here.path()];
  execFileSync(jdk('javac'), ['-proc:none', '-nowarn', ...classes, join(import.meta.dirname, 'Cluster.java')]);
  const settings = Object.entries({
    ...storeSettings(folder),
    ...localHiveSettings(here, folder),
    // Hive's column statistics size a hash table by a method that Spark's jars lack.
    'hive.map.aggr': false,
    'log4j.configurationFile': join(folder, 'log4j2.properties'),
    'spark.hadoop.hive.exec.dynamic.partition.mode': 'nonstrict',
    'spark.ui.enabled': false,
    // To compile and adapt a query takes Spark far longer than to run it on a few rows.
    'spark.sql.codegen.wholeStage': false,
    'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
    'spark.sql.adaptive.enabled': false,
    'spark.sql.shuffle.partitions': 1,
    'spark.sql.warehouse.dir': tables,
    ...properties,
  }).map(([key, value]) => `-D${key}=${value}`);
  const main = [...javaProperties(folder), ...settings, 'Cluster'];
  const { child, output } = launchJava(here, main, { SPARK_LOCAL_IP: '127.0.0.1' });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function command(...words: string[]) {
    child.stdin.write(`${words.map((word) => word.replace(/\s+/g, ' ')).join('\t')}\n`);
    const answer: string[] = [];
    for (;;) {
      const { value: line = '#failed' } = await lines.next();
      if (line === '#done') return answer;
      if (line.startsWith('#failed')) throw new Error([words.join(' '), line, output.stderr.slice(-8000)].join('\n'));
      answer.push(line);
    }
  }

  /** Gives the rows of all the script's statements, with tabs between columns. */
  async function run(engine, script: string) {
    const rows: string[] = [];
    for (const statement of script.split(';')) if (statement.trim()) rows.push(...(await command(engine, statement)));
    return rows;
  }

  const [uri] = await command('uri');
  return {
    uri,
    tables,
    hive: (script) => run('hive', script),
    spark: (script) => run('spark', script),
    /** Tells the metastore that the contents of `tables` are now at this URI. */
    relocate: (to) => command('relocate', `file:${tables}`, to),
    /** Every database, table and partition, as text. */
    dump: () => command('dump'),
    /** Serves the same metastore on another port, which it gives, to those with a ticket. */
    serveWithKerberos: async (keytab, principal) => Number(await command('kerberos', keytab, principal)),
  };
}
