require('./launch.js').load().runWorker();
