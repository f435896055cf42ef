// For `module.constructor`.
exports.constructor = require("module");
