// Stands in for the modules of Node's that weft lacks. missing_modules.h lists them.
const { withMissing } = require("internal/errors");

for (const [name, functions] of binding.missingModules()) exports[name] = withMissing(name, functions);

exports.http2.constants = {};
exports.inspector.url = exports["inspector/promises"].url = () => undefined;
Object.assign(exports.cluster, { isPrimary: true, isMaster: true, isWorker: false });
