// Runs scripts on real Hive 2.3 and Spark 3.5, in a site's folder. Each run starts a JVM with an empty metastore, so
// give tables a LOCATION, and put many statements in one script.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { java, jdk, sparkSubmit } from './java';

/** Gives the rows that the script printed, with tabs between columns, or throws if a statement failed. */
export async function hive(here, script, { timeZone = 'UTC' } = {}) {
  const { folder, scriptPath } = prepare(here, script);
  const settings = localHiveSettings(here, folder);
  const main = ['org.apache.hadoop.hive.cli.CliDriver', ...hiveconf(folder, settings), '-S', '-f', scriptPath];
  return printed('Hive', await java(here, [...javaProperties(folder), ...main], { TZ: timeZone }));
}

/** As `hive`, on Spark's SQL shell. */
export async function sparkSql(here, script, { timeZone = 'UTC' } = {}) {
  const { folder, scriptPath } = prepare(here, script);
  const settings = [
    'spark.ui.enabled=false',
    'spark.sql.shuffle.partitions=2',
    `spark.sql.warehouse.dir=${folder}/tables`,
  ];
  const javaOptions = ['-XX:TieredStopAtLevel=1', '-XX:-UsePerfData', '-Xverify:none', `-Djava.io.tmpdir=${folder}`];
  const args = [
    ...['--master', 'local[1]', '--class', 'org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver'],
    ...['--driver-java-options', [...javaOptions, ...javaProperties(folder)].join(' ')],
    ...settings.flatMap((setting) => ['--conf', setting]),
    ...['spark-internal', ...hiveconf(folder), '-S', '-f', scriptPath],
  ];
  const { child, ended } = here.launch(sparkSubmit, args, { SPARK_LOCAL_IP: '127.0.0.1', TZ: timeZone });
  child.stdin.end();
  return printed('Spark', await ended);
}

/** Readies a folder for Hive's work, and gives the settings with which Hive runs from Spark's jars. */
export function localHiveSettings(here, folder) {
  const logging = join(folder, 'log4j2.properties');
  writeFileSync(logging, 'status = off\nrootLogger.level = off\n');
  compileLlapStandIn(here, folder);
  return {
    'hive.log4j.file': logging,
    'hive.exec.log4j.file': logging,
    'hive.async.log.enabled': false,
    // Spark's jars have no Calcite.
    'hive.cbo.enable': false,
    'hive.stats.autogather': false,
    'hive.mapred.mode': 'nonstrict',
    // Every job stays in the one JVM, since there is no `hadoop` command to start another.
    'mapreduce.framework.name': 'local',
    'hive.auto.convert.join': false,
    'hive.exec.submitviachild': false,
    'hive.exec.submit.local.task.via.child': false,
    'hive.exec.counters.pull.interval': 10,
  };
}

function prepare(here, script) {
  const folder = mkdtempSync(here.path('engine-'));
  const scriptPath = join(folder, 'script.hql');
  writeFileSync(scriptPath, script);
  return { folder, scriptPath };
}

export const javaProperties = (folder) => ['-Dfile.encoding=UTF-8', `-Dderby.stream.error.file=${folder}/derby.log`];

export function storeSettings(folder) {
  return {
    'javax.jdo.option.ConnectionURL': 'jdbc:derby:memory:metastore;create=true',
    'datanucleus.schema.autoCreateAll': true,
    'hive.metastore.schema.verification': false,
    'hive.metastore.warehouse.dir': join(folder, 'tables'),
    'hive.exec.scratchdir': join(folder, 'scratch'),
    'hadoop.tmp.dir': join(folder, 'hadoop'),
    'mapreduce.jobtracker.staging.root.dir': join(folder, 'staging'),
  };
}

function hiveconf(folder, more = {}) {
  return Object.entries({ ...storeSettings(folder), ...more }).flatMap(([key, value]) => [
    '--hiveconf',
    `${key}=${value}`,
  ]);
}

/** Spark leaves out Hive's LLAP client, which Hive loads only to learn that it is not running in an LLAP daemon. */
function compileLlapStandIn(here, folder) {
  const sources = {
    LlapIo: 'public interface LlapIo<Row> {}',
    LlapProxy: `public final class LlapProxy {
      public static LlapIo<?> getIo() { return null; }
      public static boolean isDaemon() { return false; }
    }`,
  };
  mkdirSync(join(folder, 'llap'));
  const paths = Object.entries(sources).map(([name, source]) => {
    const path = join(folder, 'llap', `${name}.java`);
    writeFileSync(path, `package org.apache.hadoop.hive.llap.io.api;\n${source}\n`);
    return path;
  });
  // The site's folder is on the classpath.
  execFileSync(jdk('javac'), ['-d', here.path(), ...paths]);
}

function printed(engine, { stdout, stderr, status }) {
  if (status !== 0) throw new Error(`${engine} failed:\n${stderr.slice(-4000)}`);
  return stdout;
}
