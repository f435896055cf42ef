// The modules of Node's that weft lacks, with their functions. The loader has the same names.
const { withMissing } = require("internal/errors");

const WEB = "Agent createServer get request Server";
const DNS = "lookup resolve resolve4 resolve6 Resolver reverse";
const FUNCTIONS = {
  "async_hooks": "AsyncLocalStorage AsyncResource createHook executionAsyncId",
  "cluster": "fork setupPrimary",
  "dgram": "createSocket Socket",
  "dns": DNS,
  "dns/promises": DNS,
  "domain": "create Domain",
  "http": `${WEB} ClientRequest IncomingMessage OutgoingMessage ServerResponse`,
  "http2": "connect createSecureServer createServer",
  "https": WEB,
  "inspector": "close open Session url",
  "inspector/promises": "close open Session url",
  "net": "connect createConnection createServer isIP isIPv4 isIPv6 Server Socket",
  "repl": "REPLServer start",
  "stream/web": "ReadableStream TransformStream WritableStream",
  "test": "after afterEach before beforeEach describe it run suite test",
  "test/reporters": "dot junit spec tap",
  "tls": "connect createSecureContext createServer Server TLSSocket",
  "trace_events": "createTracing",
  "v8": "deserialize getHeapStatistics serialize setFlagsFromString writeHeapSnapshot",
  "wasi": "WASI",
  "worker_threads": "BroadcastChannel MessageChannel MessagePort receiveMessageOnPort Worker",
};

for (const [name, functions] of Object.entries(FUNCTIONS)) exports[name] = withMissing(name, functions);

exports.test = Object.assign(exports.test.test, exports.test);
Object.assign(exports.cluster, { isPrimary: true, isMaster: true, isWorker: false });
Object.assign(exports.worker_threads, { isMainThread: true, threadId: 0, parentPort: null, workerData: null });
