// Opens the requests of `fetch`. They have agents of their own, so the global ones do not affect them.
const { coded } = require("internal/errors");

const CONNECT_TIMEOUT = 10_000;
const SILENCE_TIMEOUT = 300_000;
const IDLE_TIMEOUT = 4000;

// Those of other protocols, which a request could be made to pass for: https://fetch.spec.whatwg.org/#port-blocking
const BAD_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);

function checkPort({ port }) {
  if (BAD_PORTS.has(port)) throw new Error("bad port");
  return port;
}

const hostOf = url => url.hostname.replace(/^\[|\]$/g, "");

// What undici's `setGlobalDispatcher` was given.
const globalDispatcher = () => globalThis[Symbol.for("undici.globalDispatcher.1")];

const agents = {};

function limitConnecting(request, socket) {
  if (!socket.connecting) return;
  const giveUp = () => request.destroy(coded(Error, "UND_ERR_CONNECT_TIMEOUT", "Connect Timeout Error"));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT).unref();
  for (const event of ["connect", "close"]) socket.once(event, () => clearTimeout(timer));
}

// Gives a ClientRequest. Its "timeout" says that the server has long been silent.
function openRequest(url, method, headers) {
  const name = url.protocol.slice(0, -1);
  const agent = (agents[name] ??= new (require(name).Agent)({ keepAlive: true, timeout: IDLE_TIMEOUT }));
  const [hostname, port] = [hostOf(url), checkPort(url)];
  const path = url.pathname + (url.search || (url.href.split("#", 1)[0].endsWith("?") ? "?" : ""));
  const request = require(name).request({
    agent,
    hostname,
    port,
    path,
    method,
    headers,
    timeout: SILENCE_TIMEOUT,
  });
  return request.once("socket", socket => limitConnecting(request, socket));
}

module.exports = { checkPort, globalDispatcher, hostOf, openRequest };
