// HTTP/1. The client and the server each load on first use.
const { checkInteger } = require("internal/errors");
const { checkName, checkValue } = require("internal/http/fields");
const { defineLazily } = require("internal/objects");

const from = (script, name) => () => require(`internal/http/${script}`)[name];

function request(...values) {
  return new (require("internal/http/request").ClientRequest)(...values);
}

function get(...values) {
  const made = request(...values);
  made.end();
  return made;
}

function createServer(options, listener) {
  return new (require("internal/http/server").Server)(options, listener);
}

module.exports = defineLazily(
  {
    createServer,
    get,
    request,
    validateHeaderName: (name, label) => void checkName(name, label),
    validateHeaderValue: checkValue,
    // No parser is kept once it is idle, so any limit holds.
    setMaxIdleHTTPParsers: most => void checkInteger(most, "max", 1),
    get globalAgent() {
      return require("internal/http/agent").globalAgent;
    },
    set globalAgent(agent) {
      require("internal/http/agent").globalAgent = agent;
    },
    get maxHeaderSize() {
      return require("internal/http/parser").maxHeaderSize;
    },
  },
  {
    _connectionListener: from("server", "serveConnection"),
    Agent: from("agent", "Agent"),
    ClientRequest: from("request", "ClientRequest"),
    IncomingMessage: from("incoming", "IncomingMessage"),
    METHODS: () => require("internal/net/binding").httpMethods().sort(),
    OutgoingMessage: from("outgoing", "OutgoingMessage"),
    Server: from("server", "Server"),
    ServerResponse: from("response", "ServerResponse"),
    STATUS_CODES: () => require("internal/http/status_codes"),
  },
);
