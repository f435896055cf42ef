// The modules of Node's that weft lacks, with their functions. The loader has the same names.
const { withMissing } = require("internal/errors");
const { defineLazily } = require("internal/objects");

const WEB = "createServer get request Server";
const DNS = "lookup resolve resolve4 resolve6 Resolver reverse";
const FUNCTIONS = {
  "cluster": "fork setupPrimary",
  "dgram": "createSocket Socket",
  "dns": DNS,
  "dns/promises": DNS,
  "domain": "create Domain",
  "http": `${WEB} ClientRequest IncomingMessage OutgoingMessage ServerResponse`,
  "http2": "connect createSecureServer createServer",
  "https": WEB,
  "inspector": "close open Session",
  "inspector/promises": "close open Session",
  "net": "connect createConnection createServer Server Socket",
  "repl": "REPLServer start",
  "stream/web": "ReadableStream TransformStream WritableStream",
  "test": "after afterEach before beforeEach describe it run suite test",
  "test/reporters": "dot junit spec tap",
  "tls": "connect createSecureContext createServer Server TLSSocket",
  "trace_events": "createTracing",
  "wasi": "WASI",
  "worker_threads": "BroadcastChannel MessageChannel MessagePort receiveMessageOnPort Worker",
};

for (const [name, functions] of Object.entries(FUNCTIONS)) exports[name] = withMissing(name, functions);

// What packages use while they load, although they may never connect.
const web = () => require("internal/web_names");
for (const target of [exports.http, exports.https])
  defineLazily(target, { Agent: () => web().Agent, globalAgent: () => new (web().Agent)() });
defineLazily(exports.http, { METHODS: () => web().METHODS, STATUS_CODES: () => web().STATUS_CODES });
exports.http2.constants = {};
for (const name of ["isIP", "isIPv4", "isIPv6"]) exports.net[name] = text => web()[name](text);

exports.inspector.url = exports["inspector/promises"].url = () => undefined;
exports.test = Object.assign(exports.test.test, exports.test);
Object.assign(exports.cluster, { isPrimary: true, isMaster: true, isWorker: false });
Object.assign(exports.worker_threads, { isMainThread: true, threadId: 0, parentPort: null, workerData: null });
