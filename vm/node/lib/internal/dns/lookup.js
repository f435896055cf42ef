// Names and addresses as the system resolves them. Each function checks its arguments, and gives one that does the work
// and calls back.
const { lookupError } = require("internal/dns/errors");
const { checkNumber, checkOneOf, checkType, invalidType, invalidValue, isGiven } = require("internal/errors");
const { checkPort, isIP } = require("internal/net/addresses");
const network = require("internal/net/binding");
const { startMeasure } = require("internal/performance/watched");

const HINTS = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
const ORDERS = ["verbatim", "ipv4first", "ipv6first"];

let usualOrder = binding.option("--dns-result-order").at(-1) ?? "verbatim";

function readOptions(options) {
  if (typeof options === "number")
    return { family: checkOneOf(options, "family", [0, 4, 6]), hints: 0, order: usualOrder };
  if (options !== undefined && typeof options !== "object")
    throw invalidType("options", "of type object or integer", options);
  const { hints, family, all, verbatim, order } = options ?? {};
  const read = { family: 0, hints: 0, all: false, order: usualOrder };
  if (isGiven(hints)) read.hints = checkNumber(hints, "options.hints") >>> 0;
  if (read.hints & ~(HINTS.ADDRCONFIG | HINTS.ALL | HINTS.V4MAPPED)) throw invalidValue("hints", read.hints);
  if (isGiven(family))
    read.family = family === "IPv4" ? 4 : family === "IPv6" ? 6 : checkOneOf(family, "options.family", [0, 4, 6]);
  if (isGiven(all)) read.all = checkType(all, "options.all", "boolean");
  if (isGiven(verbatim)) read.order = checkType(verbatim, "options.verbatim", "boolean") ? "verbatim" : "ipv4first";
  if (isGiven(order)) read.order = checkOneOf(order, "options.order", ORDERS);
  return read;
}

function sorted(hosts, order) {
  const places = hosts.map(address => ({ address, family: address.includes(":") ? 6 : 4 }));
  return order === "verbatim"
    ? places
    : places.sort((a, b) => (order === "ipv4first" ? a.family - b.family : b.family - a.family));
}

// The callback gets an address and its family in an object, or with `all` a list of those.
function prepareLookup(hostname, options) {
  if (hostname && checkType(hostname, "hostname", "string").includes("\0")) {
    throw invalidValue("hostname", hostname, "must be a string without null bytes");
  }
  const { family, hints, all, order } = readOptions(options);
  return callback => {
    const answer = places => callback(null, all ? places : places[0]);
    if (!hostname) return process.nextTick(answer, all ? [] : [{ address: null, family: family === 6 ? 6 : 4 }]);
    if (isIP(hostname)) return process.nextTick(answer, [{ address: hostname, family: isIP(hostname) }]);
    const endMeasure = startMeasure("dns", "lookup");
    const finish = hosts => {
      if (typeof hosts === "number") return callback(lookupError(hosts, "getaddrinfo", hostname));
      endMeasure?.({ hostname, family, hints, verbatim: order === "verbatim", order, addresses: hosts });
      return answer(sorted(hosts, order));
    };
    const failure = network.lookUpHost(hostname, family, hints, finish);
    if (failure < 0) process.nextTick(finish, failure);
  };
}

function prepareServiceLookup(address, port) {
  if (!isIP(address)) throw invalidValue("address", address);
  const number = checkPort(port);
  return callback => {
    const endMeasure = startMeasure("dns", "lookupService");
    const finish = names => {
      if (typeof names === "number") return callback(lookupError(names, "getnameinfo", address));
      const [hostname, service] = names;
      endMeasure?.({ host: address, port: number, hostname, service });
      return callback(null, { hostname, service });
    };
    const failure = network.lookUpService(`${address}`, number, finish);
    if (failure < 0) process.nextTick(finish, failure);
  };
}

module.exports = {
  getDefaultResultOrder: () => usualOrder,
  HINTS,
  prepareLookup,
  prepareServiceLookup,
  setDefaultResultOrder(order) {
    usualOrder = checkOneOf(order, "dnsOrder", ORDERS);
  },
};
