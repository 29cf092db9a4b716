// Preloaded into hivelet, it makes the FAULT_AT-th call that changes the disk kill the process, or fail with FAULT.
// With FULL_WHILE, every call that needs space also fails for as long as that path exists.
const fs = require('node:fs');

const { FAULT, FAULT_AT, FULL_WHILE } = process.env;
const NEED_SPACE = ['copyFile', 'fsync', 'link', 'mkdir', 'rename', 'symlink', 'writeFile'];
const CALLS = FAULT === 'kill' ? [...NEED_SPACE, 'rm', 'rmdir', 'unlink'] : NEED_SPACE;
let count = 0;
let nested = false;

const noSpace = (syscall) =>
  Object.assign(new Error(`ENOSPC: no space left on device, ${syscall}`), { code: 'ENOSPC', syscall });

for (const name of CALLS) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    if (nested) return real(...args);
    if (FULL_WHILE && NEED_SPACE.includes(name) && fs.existsSync(FULL_WHILE)) throw noSpace(name);
    if (++count === Number(FAULT_AT)) {
      fs.writeSync(2, 'fault\n');
      if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
      throw noSpace(name);
    }
    nested = true;
    try {
      return real(...args);
    } finally {
      nested = false;
    }
  };
}
