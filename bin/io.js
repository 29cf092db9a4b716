const { run } = require('./launch.js');
run('src/storage/blocking/answering.ts').answerCalls(run);
