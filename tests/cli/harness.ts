import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

const executable = resolve('bin/hivelet');

/** A folder with these files in it, in which to run the built program. It has a temp folder of its own. */
export function workspace(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'hivelet-cli-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [cwd, temp] = [join(root, 'work'), join(root, 'temp')];
  for (const folder of [cwd, temp]) mkdirSync(folder);
  const write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const env = { ...process.env, TMPDIR: temp, PATH: `${dirname(executable)}:${process.env.PATH}` };
  const finish = (command, args, input) => {
    const options = { cwd, env, input, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 50_000 };
    const { stdout, stderr, status } = spawnSync(command, args, options);
    return { stdout, stderr, status };
  };
  const launch = (command, args) => {
    const child = spawn(command, args, { cwd, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
  return {
    write,
    read: (path) => readFileSync(join(cwd, path), 'utf8'),
    files: () => readdirSync(cwd).sort(),
    litter: () => readdirSync(temp),
    run: (...args) => finish(executable, args, ''),
    pipe: (input, ...args) => finish(executable, args, input),
    shell: (line) => finish('bash', ['-c', line], ''),
    start: (...args) => launch(executable, args),
    /** util-linux's `script` gives the command a terminal, whose keyboard and screen are the child's pipes. */
    onTerminal: (line) => launch('script', ['--quiet', '--return', '--command', line, '/dev/null']),
  };
}

export const printed = (stdout) => ({ stdout, stderr: '', status: 0 });

export const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i + 1)}\n`).join('');

/** Resolves with all that the stream has given, once that includes `text`. */
export function until(stream, text) {
  return new Promise((done, fail) => {
    let seen = '';
    const listen = (chunk) => {
      seen += chunk;
      if (!seen.includes(text)) return;
      stream.off('data', listen).off('end', giveUp);
      done(seen);
    };
    const giveUp = () => fail(new Error(`ended without ${text}: ${seen}`));
    stream.on('data', listen).once('end', giveUp);
  });
}
