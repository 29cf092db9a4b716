require('./launch.js').load().runAsUser();
