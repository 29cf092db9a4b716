// Preloaded into hivelet, it makes the FAULT_AT-th call that changes the disk kill the process, or fail with FAULT.
const fs = require('node:fs');

const { FAULT, FAULT_AT } = process.env;
const NEED_SPACE = ['copyFile', 'fsync', 'link', 'mkdir', 'rename', 'symlink', 'writeFile'];
const CALLS = FAULT === 'kill' ? [...NEED_SPACE, 'rm', 'rmdir', 'unlink'] : NEED_SPACE;
let count = 0;
let nested = false;

for (const name of CALLS) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    if (nested) return real(...args);
    if (++count === Number(FAULT_AT)) {
      fs.writeSync(2, 'fault\n');
      if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
      throw Object.assign(new Error(`${FAULT}: no space left on device, ${name}`), { code: FAULT, syscall: name });
    }
    nested = true;
    try {
      return real(...args);
    } finally {
      nested = false;
    }
  };
}
