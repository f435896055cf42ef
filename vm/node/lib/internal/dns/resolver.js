// Questions to name servers. `dns` and `dns/promises` each make a Resolver class of this.
const { lookupError, queryError } = require("internal/dns/errors");
const { KINDS, readAnswer } = require("internal/dns/records");
const { errno } = require("internal/constants");
const { checkArray, checkInt32, checkType, coded, invalidValue } = require("internal/errors");
const { checkPort, isIP } = require("internal/net/addresses");
const network = require("internal/net/binding");
const { startMeasure } = require("internal/performance/watched");

const USUAL_PORT = 53;

function readServer(text, index) {
  if (isIP(checkType(text, `servers[${index}]`, "string"))) return [text, USUAL_PORT];
  const [, host, port = USUAL_PORT] = /^\[(.+)\](?::(\d+))?$/.exec(text) ?? /^([\d.]+):(\d+)$/.exec(text) ?? [];
  if (!isIP(host)) throw coded(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${text}`);
  return [host, checkPort(port)];
}

function showServer([host, port]) {
  if (port === 0 || port === USUAL_PORT) return host;
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

// The name under which an address has its PTR record.
function reverseName(address) {
  if (isIP(address) === 4) return `${address.split(".").reverse().join(".")}.in-addr.arpa`;
  const digits = require("internal/net/block_list")
    .numberOf({ address, family: "ipv6" })
    .toString(16)
    .padStart(32, "0");
  return `${[...digits].reverse().join(".")}.ip6.arpa`;
}

// Each line of /etc/hosts has an address and then its names.
function namesInHostsFile(address) {
  const wanted = reverseName(address); // An IPv6 address has many spellings, but one such name.
  const names = new Set();
  for (const line of network.readHostsFile().split("\n")) {
    const [first, ...rest] = line.split("#", 1)[0].trim().split(/\s+/);
    if (isIP(first) && reverseName(first) === wanted) for (const name of rest) names.add(name);
  }
  return [...names];
}

// It has a channel of c-ares open only while queries wait. So when idle it holds no descriptor, and can be collected.
class Questioner {
  #timeout;
  #tries;
  #servers = null; // For the system's.
  #localAddresses = [];
  #channel = 0;
  #waiting = new Map();
  #lastNumber = 0;

  constructor(options) {
    const { timeout = -1, tries = 4 } = { ...options };
    this.#timeout = checkInt32(timeout, "options.timeout", -1);
    this.#tries = checkInt32(tries, "options.tries", 1);
  }

  #open() {
    if (this.#channel > 0) return;
    const id = network.openChannel(this.#timeout, this.#tries, (...answer) => this.#receive(...answer));
    if (id < 0) throw queryError(-id, "init");
    this.#channel = id;
    if (this.#servers)
      network.setNameServers(
        id,
        this.#servers.map(([host]) => host),
        this.#servers.map(([, port]) => port),
      );
    for (const address of this.#localAddresses) network.setQueryAddress(id, address);
  }

  #closeIfIdle() {
    if (this.#waiting.size > 0) return;
    binding.cancel(this.#channel);
    this.#channel = 0;
  }

  #receive(number, status, answer) {
    const finish = this.#waiting.get(number);
    this.#waiting.delete(number);
    this.#closeIfIdle();
    finish(status, answer);
  }

  #ask(name, type, options, syscall, subject, callback) {
    const endMeasure = startMeasure("dns", syscall);
    const ascii = /^[\0-\x7f]*$/.test(name) ? name : require("url").domainToASCII(name);
    if (ascii.includes("\0")) throw invalidValue("name", name, "must be a string without null bytes");
    this.#open();
    this.#waiting.set(++this.#lastNumber, (status, answer) => {
      const result = status || readAnswer(answer, type, options);
      if (typeof result === "number") return callback(queryError(result, syscall, subject));
      endMeasure?.({ host: subject, ttl: Boolean(options?.ttl), result });
      return callback(null, result);
    });
    network.askNameServer(this.#channel, ascii, KINDS[type].number, this.#lastNumber);
  }

  query(name, type, options, callback) {
    this.#ask(name, type, options, `query${type[0]}${type.slice(1).toLowerCase()}`, name, callback);
  }

  reverse(address, callback) {
    if (!isIP(address)) throw lookupError(-errno.EINVAL, "getHostByAddr", address);
    const names = namesInHostsFile(address);
    if (names.length === 0) {
      this.#ask(reverseName(address), "PTR", undefined, "getHostByAddr", address, callback);
      return;
    }
    const endMeasure = startMeasure("dns", "getHostByAddr");
    setImmediate(() => {
      endMeasure?.({ host: address, ttl: false, result: names });
      callback(null, names);
    });
  }

  cancel() {
    if (this.#channel > 0) network.cancelQueries(this.#channel);
  }

  getServers() {
    this.#open();
    const servers = network.getNameServers(this.#channel);
    this.#closeIfIdle();
    return servers.map(showServer);
  }

  setServers(list) {
    const servers = [];
    checkArray(list, "servers").forEach((text, index) => servers.push(readServer(text, index)));
    if (this.#waiting.size > 0) {
      const message = `c-ares failed to set servers: "There are pending queries." [${binding.inspect(list, {})}]`;
      throw coded(Error, "ERR_DNS_SET_SERVERS_FAILED", message);
    }
    this.#servers = servers;
  }

  setLocalAddress(first, second) {
    const addresses = [
      checkType(first, "ipv4", "string"),
      ...(second === undefined ? [] : [checkType(second, "ipv6", "string")]),
    ];
    const families = addresses.map(isIP);
    if (families.includes(0)) throw invalidValue("address", addresses[families.indexOf(0)]);
    if (families[0] === families[1]) throw invalidValue("address", second, "is of the same family as the first");
    this.#localAddresses = addresses;
    if (this.#channel > 0) for (const address of addresses) network.setQueryAddress(this.#channel, address);
  }
}

let usual = new Questioner(); // Behind the functions of both modules.

// `finish` is given a function that starts a query and calls back, and the script's callback if there is one. This
// gives the class, and the functions for the module.
function defineResolver(finish) {
  const questioners = new WeakMap();
  class Resolver {
    constructor(options = undefined) {
      questioners.set(this, new Questioner(options));
    }
  }
  function query(questioner, type, name, options, callback) {
    checkType(name, "name", "string");
    return finish(done => questioner.query(name, type, options, done), callback ?? options);
  }
  const actions = {
    getServers: questioner => questioner.getServers(),
    resolve(questioner, name, type = "A", callback = undefined) {
      if (typeof type === "function") [type, callback] = ["A", type];
      if (!KINDS[checkType(type, "rrtype", "string")]) throw invalidValue("rrtype", type);
      return query(questioner, type, name, undefined, callback);
    },
    reverse(questioner, address, callback) {
      checkType(address, "name", "string");
      return finish(done => questioner.reverse(address, done), callback);
    },
  };
  for (const [type, { suffix }] of Object.entries(KINDS))
    actions[`resolve${suffix}`] = (questioner, ...values) => query(questioner, type, ...values);
  const functions = { Resolver, setServers };
  for (const [name, action] of Object.entries(actions)) functions[name] = (...values) => action(usual, ...values);
  for (const name of ["cancel", "setLocalAddress", "setServers"])
    actions[name] = (questioner, ...values) => questioner[name](...values);
  for (const [name, action] of Object.entries(actions)) {
    Resolver.prototype[name] = function (...values) {
      return action(questioners.get(this), ...values);
    };
  }
  return functions;
}

// Queries that are under way keep the servers that they had.
function setServers(list) {
  const next = new Questioner();
  next.setServers(list);
  usual = next;
}

module.exports = { defineResolver };
