// HTTP/1 over TLS.
const { defineLazily } = require("internal/objects");

function request(...values) {
  const { ClientRequest, readRequestArguments } = require("internal/http/request");
  const [options, callback] = readRequestArguments(values);
  return new ClientRequest({ ...options, _defaultAgent: module.exports.globalAgent }, callback);
}

function get(...values) {
  const made = request(...values);
  made.end();
  return made;
}

function createServer(options, listener) {
  return new (require("internal/http/secure_server").Server)(options, listener);
}

module.exports = defineLazily(
  { createServer, get, request },
  {
    Agent: () => require("internal/http/secure_agent").Agent,
    globalAgent: () => require("internal/http/secure_agent").globalAgent,
    Server: () => require("internal/http/secure_server").Server,
  },
);
