// net.SocketAddress and net.BlockList.
const { checkInteger, checkType, checkUint32, coded, invalidType, invalidValue } = require("internal/errors");
const { checkPort, isIPv4, isIPv6 } = require("internal/net/addresses");
const { cloneTag, customInspect } = require("internal/objects");

const MAPPED = 0xffffn << 32n; // Where IPv6 keeps the addresses of IPv4.

const shortened = address => new URL(`http://[${address.replace(/%.*/, "")}]`).hostname.slice(1, -1);

function numberOf({ address, family }) {
  if (family === "ipv4") return address.split(".").reduce((sum, part) => (sum << 8n) | BigInt(part), 0n) | MAPPED;
  const [front, back = []] = shortened(address)
    .split("::")
    .map(half => half.split(":").filter(Boolean));
  const groups = [...front, ...Array(8 - front.length - back.length).fill("0"), ...back];
  return groups.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n);
}

function canonical(address) {
  const number = numberOf({ address, family: "ipv6" });
  if (number >> 32n !== MAPPED >> 32n) return shortened(address);
  return `::ffff:${[24n, 16n, 8n, 0n].map(shift => (number >> shift) & 0xffn).join(".")}`;
}

class SocketAddress {
  #fields;

  constructor(options = {}) {
    const { family: given = "ipv4", port = 0, flowlabel = 0 } = checkType(options, "options", "object");
    const family = typeof given === "string" ? given.toLowerCase() : given;
    if (family !== "ipv4" && family !== "ipv6") throw invalidValue("options.family", given);
    const { address = family === "ipv4" ? "127.0.0.1" : "::" } = options;
    checkType(address, "options.address", "string");
    this.#fields = {
      address,
      port: checkPort(port, "options.port"),
      family,
      flowlabel: checkUint32(flowlabel, "options.flowlabel"),
    };
    if (!(family === "ipv4" ? isIPv4 : isIPv6)(address))
      throw coded(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
    if (family === "ipv6") this.#fields.address = canonical(address);
    else this.#fields.flowlabel = 0;
  }

  static isSocketAddress(value) {
    return typeof value === "object" && value !== null && #fields in value;
  }

  get address() {
    return this.#fields.address;
  }
  get port() {
    return this.#fields.port;
  }
  get family() {
    return this.#fields.family;
  }
  get flowlabel() {
    return this.#fields.flowlabel;
  }
  get [cloneTag]() {
    return "SocketAddress";
  }
  toJSON() {
    return { ...this.#fields };
  }
  [customInspect](depth, options, inspect) {
    return depth < 0 ? this : `SocketAddress ${inspect(this.toJSON(), { ...options, depth })}`;
  }
}

function toAddress(address, name, family) {
  if (SocketAddress.isSocketAddress(address)) return address;
  if (typeof address !== "string") throw invalidType(name, "of type string", address);
  return new SocketAddress({ address, family: checkType(family, "family", "string") });
}

const label = ({ family, address }) => `${family.replace("ip", "IP")} ${address}`;

class BlockList {
  #rules = []; // The latest first.

  static isBlockList(value) {
    return typeof value === "object" && value !== null && #rules in value;
  }

  addAddress(address, family = "ipv4") {
    const only = toAddress(address, "address", family);
    this.#rules.unshift({ text: `Address: ${label(only)}`, first: numberOf(only), last: numberOf(only) });
  }

  addRange(start, end, family = "ipv4") {
    const [first, last] = [toAddress(start, "start", family), toAddress(end, "end", family)];
    if (numberOf(first) > numberOf(last)) throw invalidValue("start", start, "must come before end");
    this.#rules.unshift({
      text: `Range: ${label(first)}-${last.address}`,
      first: numberOf(first),
      last: numberOf(last),
    });
  }

  addSubnet(network, prefix, family = "ipv4") {
    const base = toAddress(network, "network", family);
    const width = base.family === "ipv4" ? 32 : 128;
    checkInteger(prefix, "prefix", 0, width);
    const rest = (1n << BigInt(width - prefix)) - 1n;
    this.#rules.unshift({
      text: `Subnet: ${label(base)}/${prefix}`,
      first: numberOf(base) & ~rest,
      last: numberOf(base) | rest,
    });
  }

  check(address, family = "ipv4") {
    let number;
    try {
      number = numberOf(toAddress(address, "address", family));
    } catch (error) {
      if (error.code === "ERR_INVALID_ARG_TYPE") throw error;
      return false;
    }
    return this.#rules.some(({ first, last }) => first <= number && number <= last);
  }

  get [cloneTag]() {
    return "BlockList";
  }
  get rules() {
    return this.#rules.map(({ text }) => text);
  }
  [customInspect](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, { ...options, depth })}`;
  }
}

module.exports = { BlockList, numberOf, SocketAddress };
