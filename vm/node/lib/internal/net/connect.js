// How a socket connects: it looks the host up, and tries its addresses in turn, alternating between the families.
const { channel } = require("diagnostics_channel");
const { errno } = require("internal/constants");
const { checkNumber, checkType, coded, invalidType } = require("internal/errors");
const { checkPort, isIP, placeError, readPlace } = require("internal/net/addresses");
const network = require("internal/net/binding");
const defaults = require("internal/net/defaults");
const { StreamHandle } = require("internal/net/handle");
const { attach, inner, startReading } = require("internal/net/socket");
const { startMeasure } = require("internal/performance/watched");

const ADDRCONFIG = 32;
const newSockets = channel("net.client.socket");

const invalidAddress = address => coded(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${address}`);

function invalidFamily(family, host, port) {
  return coded(RangeError, "ERR_INVALID_ADDRESS_FAMILY", `Invalid address family: ${family} ${host}:${port}`, { host, port });
}

function alternate(places) {
  const distinct = places.filter((place, index) => places.findIndex(({ address }) => address === place.address) === index);
  const first = distinct.filter(({ family }) => family === places[0].family);
  const second = distinct.filter(({ family }) => family !== places[0].family);
  return distinct.flatMap((_, index) => [first[index], second[index]]).filter(Boolean);
}

class Connector {
  #socket;
  #handle;
  #options;
  #port;
  #attemptTimeout;
  #errors = [];

  constructor(socket, options) {
    this.#socket = socket;
    this.#handle = socket._handle;
    this.#options = options;
  }

  // The socket may have been destroyed meanwhile, and even be connecting again.
  get #isWanted() {
    return this.#socket.connecting && this.#socket._handle === this.#handle;
  }

  toPath(path) {
    this.#port = 0;
    this.#attempt([{ address: checkType(path, "options.path", "string"), family: 0 }]);
  }

  toHost() {
    const { localAddress, localPort, port, autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout } = this.#options;
    const host = this.#options.host || "localhost";
    checkType(host, "options.host", "string");
    if (localAddress && !isIP(localAddress)) throw invalidAddress(localAddress);
    if (localPort) checkNumber(localPort, "options.localPort");
    if (port !== undefined && typeof port !== "number" && typeof port !== "string") {
      throw invalidType("options.port", "one of type number or string", port);
    }
    this.#port = checkPort(port ?? 0);
    const triesAll = checkType(autoSelectFamily ?? defaults.autoSelectFamily, "options.autoSelectFamily", "boolean");
    this.#attemptTimeout = defaults.readAttemptTimeout(timeout ?? defaults.attemptTimeout, "options.autoSelectFamilyAttemptTimeout");
    this.#socket._host = host;
    const family = isIP(host);
    if (family !== 0) process.nextTick(() => this.#isWanted && this.#attempt([{ address: host, family }]));
    else this.#lookUp(host, triesAll && !localAddress);
  }

  #lookUp(host, triesAll) {
    const { family, hints, lookup } = this.#options;
    const find = checkType(lookup ?? require("dns").lookup, "options.lookup", "function");
    const isOfOneFamily = [4, 6, "IPv4", "IPv6"].includes(family);
    const wishes = { family, hints: hints || (isOfOneFamily ? 0 : ADDRCONFIG) };
    if (triesAll && !isOfOneFamily) wishes.all = true;
    find(host, wishes, (error, found, foundFamily) => {
      if (!this.#isWanted) return;
      const places = Array.isArray(found) && wishes.all ? found : [{ address: found, family: foundFamily }];
      if (error) this.#socket.emit("lookup", error, undefined, undefined, host);
      else for (const place of places) if (this.#isWanted) this.#socket.emit("lookup", error, place.address, place.family, host);
      if (!this.#isWanted) return;
      const usable = error ? [] : places.filter(place => isIP(place.address) && (place.family === 4 || place.family === 6));
      if (usable.length > 0) return this.#attempt(alternate(usable));
      const first = places[0] ?? {};
      const failure = error || (isIP(first.address) ? invalidFamily(first.family, host, this.#options.port) : invalidAddress(first.address));
      process.nextTick(() => this.#socket.destroy(failure));
    });
  }

  // Gives an error, unless `done` will be called.
  #begin({ address, family }, done) {
    const { localAddress, localPort, blockList } = this.#options;
    if (family !== 0 && blockList?.check(address, `ipv${family}`)) {
      return coded(Error, "ERR_IP_BLOCKED", `IP(${address}) is blocked by net.BlockList`);
    }
    const handle = this.#handle;
    let failure = handle.open(family);
    if (failure === 0 && family !== 0 && (localAddress || localPort)) {
      const local = localAddress || (family === 4 ? "0.0.0.0" : "::");
      handle.setOption("reuseAddress", 1);
      failure = network.bindSocket(handle.id, local, checkPort(localPort || 0, "options.localPort"));
      if (failure < 0) return placeError(failure, "bind", local, localPort);
    }
    failure ||= network.connectSocket(handle.id, address, this.#port, done);
    return failure < 0 ? placeError(failure, "connect", address, this.#port) : undefined;
  }

  #attempt([place, ...others]) {
    const socket = this.#socket;
    const { address, family } = place;
    const port = this.#port;
    if (others.length > 0 || this.#errors.length > 0) (socket.autoSelectFamilyAttemptedAddresses ??= []).push(`${address}:${port}`);
    if (family !== 0) socket.emit("connectionAttempt", address, port, family);
    if (!this.#isWanted) return;
    const endMeasure = family === 0 ? undefined : startMeasure("net", "connect");
    let timer;
    const giveUp = (error, event = "connectionAttemptFailed") => {
      this.#errors.push(error);
      if (family !== 0) socket.emit(event, address, port, family, error);
      if (!this.#isWanted) return;
      if (others.length > 0) this.#attempt(others);
      else this.#fail();
    };
    const error = this.#begin(place, status => {
      clearTimeout(timer);
      if (!this.#isWanted) return;
      if (status < 0) return giveUp(this.#describe(status, address));
      this.#succeed();
      endMeasure?.({ host: address, port });
    });
    if (error) return family === 0 ? process.nextTick(giveUp, error) : giveUp(error);
    if (others.length === 0) return;
    const timeOut = () => this.#isWanted && giveUp(placeError(-errno.ETIMEDOUT, "connect", address, port), "connectionAttemptTimeout");
    timer = setTimeout(timeOut, this.#attemptTimeout).unref();
  }

  #describe(status, address) {
    const { localAddress, localPort } = this.#options;
    const error = placeError(status, "connect", address, this.#port);
    if (!localAddress || !localPort) return error;
    error.message += ` - Local (${localAddress}:${localPort})`;
    return Object.assign(error, { localAddress, localPort });
  }

  #fail() {
    const errors = this.#errors;
    this.#socket.destroy(errors.length === 1 ? errors[0] : Object.assign(new AggregateError(errors), { code: errors[0].code }));
  }

  #succeed() {
    const socket = this.#socket;
    const state = socket[inner];
    socket.connecting = false;
    state.local = undefined;
    state.timer?.refresh();
    if (state.noDelay) this.#handle.setNoDelay(true);
    if (state.keepAlive) this.#handle.setKeepAlive(true, state.keepAliveSeconds);
    announceConnection(socket);
  }
}

function announceConnection(socket) {
  if (socket._readableState.reading && socket[inner].reader === null) startReading(socket);
  socket.emit("connect");
  socket.emit("ready");
  if (!socket.isPaused()) socket.read(0);
}

function readTarget(values) {
  const [options, callback] = readPlace(values);
  if (options.port === undefined && (options.path ?? null) === null) {
    throw coded(TypeError, "ERR_MISSING_ARGS", 'The "options" or "port" or "path" argument must be specified');
  }
  return [options, callback];
}

function connect(socket, values) {
  const [options, callback] = readTarget(values);
  if (newSockets.hasSubscribers) newSockets.publish({ socket });
  if (callback !== null) socket.once("connect", callback);
  if (socket._handle?.id > 0 || socket.connecting) {
    const failure = socket.connecting ? errno.EALREADY : errno.EISCONN;
    return socket.destroy(placeError(-failure, "connect", options.path ?? options.host, options.port));
  }
  socket._undestroy();
  socket[inner].wasEndedByPeer = false;
  socket._host = null;
  attach(socket, new StreamHandle());
  socket._unrefTimer();
  socket.connecting = true;
  const connector = new Connector(socket, options);
  if (options.path) connector.toPath(options.path);
  else connector.toHost();
  return socket;
}

module.exports = { announceConnection, connect, readTarget };
