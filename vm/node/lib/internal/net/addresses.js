// Hosts and ports as scripts give them, and the errors that name them.
const { coded, describe } = require("internal/errors");
const { callError } = require("internal/system");

const isIPv4 = text => /^(?:(?:25[0-5]|(?:2[0-4]|1\d|[1-9])?\d)\.){3}(?:25[0-5]|(?:2[0-4]|1\d|[1-9])?\d)$/.test(text);

function isIPv6(text) {
  const address = `${text}`.replace(/%[\da-z.:-]+$/i, ""); // Without its zone.
  return address.includes(":") && /^[\da-f:.]+$/i.test(address) && URL.canParse(`http://[${address}]`);
}

const isIP = text => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

// Gives it as a number.
function checkPort(port, name = "Port", mayBeZero = true) {
  const isNumeric = typeof port === "number" || (typeof port === "string" && port.trim() !== "");
  const number = isNumeric ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= (mayBeZero ? 0 : 1) && number <= 0xffff) return number;
  const message = `${name} should be ${mayBeZero ? ">=" : ">"} 0 and < 65536. Received ${describe(port)}.`;
  throw coded(RangeError, "ERR_SOCKET_BAD_PORT", message);
}

const isPath = place => typeof place === "string" && !(Number(place) >= 0);

// `connect` and `listen` take options, a path, or a port and a host; and last a callback. This gives the options and
// the callback, or null.
function readPlace(values) {
  const [first, second] = values;
  const callback = typeof values.at(-1) === "function" ? values.at(-1) : null;
  if (values.length === 0) return [{}, null];
  if (typeof first === "object" && first !== null) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  return [typeof second === "string" ? { port: first, host: second } : { port: first }, callback];
}

const placeText = (address, port) => (port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : "");

// Such as "connect ECONNREFUSED 127.0.0.1:80".
function placeError(errno, syscall, address, port) {
  const code = binding.errorName(errno);
  const error = new Error(`${syscall} ${code}${placeText(address, port)}`);
  return Object.assign(error, { errno, code, syscall, address }, port && { port });
}

// Such as "listen EADDRINUSE: address already in use 127.0.0.1:80".
function listenError(errno, address, port) {
  const code = binding.errorName(errno);
  const error = new Error(`listen ${code}: ${binding.errorText(errno)}${placeText(address, port)}`);
  return Object.assign(error, { code, errno, syscall: "listen", address }, port && { port });
}

const resetError = message => coded(Error, "ECONNRESET", message);

function checkedCall(outcome, syscall) {
  if (outcome < 0) throw callError(outcome, syscall);
  return outcome;
}

// Or a negative errno.
function addressOf(id, isOfPeer) {
  const found = require("internal/net/binding").socketAddress(id, isOfPeer);
  return typeof found === "number" ? found : { address: found[0], family: found[1], port: found[2] };
}

module.exports = {
  addressOf, checkedCall, checkPort, isIP, isIPv4, isIPv6, isPath, listenError, placeError, readPlace, resetError,
};
