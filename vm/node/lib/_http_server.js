const { _connectionListener, Server, ServerResponse, STATUS_CODES } = require("http");
const { checker } = require("internal/http/server");

module.exports = { _connectionListener, kConnectionsCheckingInterval: checker, Server, ServerResponse, STATUS_CODES };
