require('./launch.js').run('src/cli/watchdog.ts');
