// TCP and Unix sockets. The classes load on first use, since many programs only ask `isIP`.
const { checkType } = require("internal/errors");
const { isIP, isIPv4, isIPv6, readPlace } = require("internal/net/addresses");
const defaults = require("internal/net/defaults");
const { defineLazily } = require("internal/objects");

const socketClass = () => require("internal/net/socket").Socket;
const serverClass = () => require("internal/net/server").Server;

function connect(...values) {
  const [options, callback] = readPlace(values);
  const socket = new (socketClass())(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options, ...(callback ? [callback] : []));
}

function createServer(options, listener) {
  return new (serverClass())(options, listener);
}

module.exports = defineLazily(
  {
    connect,
    createConnection: connect,
    createServer,
    isIP,
    isIPv4,
    isIPv6,
    getDefaultAutoSelectFamily: () => defaults.autoSelectFamily,
    setDefaultAutoSelectFamily(value) {
      defaults.autoSelectFamily = checkType(value, "value", "boolean");
    },
    getDefaultAutoSelectFamilyAttemptTimeout: () => defaults.attemptTimeout,
    setDefaultAutoSelectFamilyAttemptTimeout(value) {
      defaults.attemptTimeout = defaults.readAttemptTimeout(value, "value");
    },
  },
  {
    BlockList: () => require("internal/net/block_list").BlockList,
    Server: serverClass,
    Socket: socketClass,
    SocketAddress: () => require("internal/net/block_list").SocketAddress,
    Stream: socketClass,
  },
);
