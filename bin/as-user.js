require('./launch.js').run('src/server/user-process.ts');
