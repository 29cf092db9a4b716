import { once } from 'node:events';
import { createServer } from 'node:net';

const { JAVA_HOME, SPARK_HOME } = process.env;
if (!JAVA_HOME || !SPARK_HOME)
  throw new Error('set JAVA_HOME and SPARK_HOME, or run .ci/with-interop npm run test:interop');

export const jdk = (tool) => `${JAVA_HOME}/bin/${tool}`;
export const sparkSubmit = `${SPARK_HOME}/bin/spark-submit`;

/** Runs a class that has Hive's jars, and keeps all its files in the site. */
export function launchJava(here, args, env = {}) {
  const folders = [`-Duser.home=${here.path()}`, `-Djava.io.tmpdir=${here.path()}`];
  const quick = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData', '-Xverify:none'];
  return here.launch(jdk('java'), [...quick, ...folders, '-cp', `${SPARK_HOME}/jars/*:.`, ...args], env);
}

/** As `launchJava`, for a class that reads no input. It gives what the class printed. */
export function java(here, args, env = {}) {
  const { child, ended } = launchJava(here, args, env);
  child.stdin.end();
  return ended;
}

export async function beeline(here, url, args, { properties = [], env = {} } = {}) {
  const quiet = ['--silent=true', '--outputformat=csv2', '--showHeader=false', '--incremental=true'];
  const result = await java(
    here,
    [...properties, 'org.apache.hive.beeline.BeeLine', '-u', url, ...quiet, ...args],
    env,
  );
  // It prints its prompt even when it has no terminal.
  return { ...result, stdout: result.stdout.replace(/^0: jdbc:\S+> /gm, '') };
}

/** For a program that cannot be told to take any port. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
