const { errno, fs, signals } = require("internal/constants");

module.exports = { ...errno, ...signals, ...fs, ...require("internal/crypto/constants") };
