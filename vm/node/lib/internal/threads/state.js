// What a worker has been given by its parent, before any script of the program's runs.

exports.state = { parentPort: null, workerData: null, resourceLimits: {}, threadName: "" };
exports.environmentData = new Map();
exports.DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 };
exports.SHARE_ENV = Symbol.for("nodejs.worker_threads.SHARE_ENV");
