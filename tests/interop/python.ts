const { PYTHON } = process.env;
if (!PYTHON) throw new Error('set PYTHON, or run .ci/with-interop npm run test:interop');

/** Runs Python code in a site's folder, with `args` as `sys.argv[1:]`. Gives what it printed, or throws its traceback. */
export async function python(here, code, ...args) {
  const { child, ended } = here.launch(PYTHON, ['-', ...args.map(String)], { PYTHONUTF8: '1' });
  child.stdin.end(code);
  const { stdout, stderr, status } = await ended;
  if (status !== 0) throw new Error(`Python failed:\n${stderr}`);
  return stdout;
}
