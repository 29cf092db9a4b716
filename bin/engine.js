require('./launch.js').run('src/server/engine/main.ts');
