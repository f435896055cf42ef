// Lookups and queries, with promises. A wrong argument is thrown, as in Node.
const { CODES } = require("internal/dns/errors");
const { getDefaultResultOrder, prepareLookup, prepareServiceLookup, setDefaultResultOrder } = require("internal/dns/lookup");
const { defineResolver } = require("internal/dns/resolver");
const { missingArguments } = require("internal/errors");

const promiseOf = start => new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));

module.exports = {
  lookup: (hostname, options) => promiseOf(prepareLookup(hostname, options)),
  lookupService(address, port) {
    if (arguments.length !== 2) throw missingArguments("address", "port");
    return promiseOf(prepareServiceLookup(address, port));
  },
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...defineResolver(promiseOf),
  ...CODES,
};
