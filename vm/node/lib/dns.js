// Lookups and queries, with callbacks.
const { CODES } = require("internal/dns/errors");
const { getDefaultResultOrder, HINTS, prepareLookup, prepareServiceLookup, setDefaultResultOrder } = require("internal/dns/lookup");
const { defineResolver } = require("internal/dns/resolver");
const { checkType, missingArguments } = require("internal/errors");
const { customPromisify, defineLazily } = require("internal/objects");

const checkCallback = callback => checkType(callback, "callback", "function");

function lookup(hostname, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  const start = prepareLookup(hostname, options);
  checkCallback(callback);
  start((error, found) => {
    if (error) callback(error);
    else if (Array.isArray(found)) callback(null, found);
    else callback(null, found.address, found.family);
  });
  return {};
}

function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw missingArguments("address", "port", "callback");
  const start = prepareServiceLookup(address, port);
  checkCallback(callback);
  start((error, found) => (error ? callback(error) : callback(null, found.hostname, found.service)));
  return {};
}

for (const action of [lookup, lookupService]) {
  Object.defineProperty(action, customPromisify, { get: () => require("dns/promises")[action.name] });
}

module.exports = defineLazily(
  {
    lookup,
    lookupService,
    getDefaultResultOrder,
    setDefaultResultOrder,
    ...defineResolver((start, callback) => start(checkCallback(callback))),
    ...HINTS,
    ...CODES,
  },
  { promises: () => require("dns/promises") },
);
