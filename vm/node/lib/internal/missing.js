// Stands in for the modules of Node's that weft lacks. missing_modules.h lists them.
const { withMissing } = require("internal/errors");
const { defineLazily } = require("internal/objects");

for (const [name, functions] of binding.missingModules()) exports[name] = withMissing(name, functions);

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
