// The `_handle` of a TLSSocket. It acts as a StreamHandle, and passes the bytes through OpenSSL to any Duplex.
const { Buffer } = require("buffer");
const { errno } = require("internal/constants");
const network = require("internal/net/binding");
const { PENDING, remainderOf } = require("internal/net/handle");
const { inner, startReading } = require("internal/net/socket");
const { demandOfTls, tlsError } = require("internal/tls/context");

// As in vm/node/network/tls_connection.cpp.
const WISHES = {
  keyLog: 1,
  sessions: 2,
  sessionLookup: 4,
  certificateChoice: 8,
  protocolChoice: 16,
  sharedKeys: 32,
  stapling: 64,
};
const IS_CLOSED = 1;

const SLICE_SIZE = 256 << 10; // No more is encrypted until so much has gone.
const MOST_BACKLOG = 64 << 10;

const { putTlsInput, readTls, takeTlsEvents, takeTlsOutput, writeTls } = network;

// From the end of the list. Short parts are joined, so that they share a record.
function takeSlice(buffers) {
  const parts = [];
  for (let room = SLICE_SIZE; room > 0 && buffers.length > 0; room -= parts.at(-1).length) {
    const bytes = buffers.pop();
    if (bytes.length > room) buffers.push(bytes.subarray(room));
    parts.push(bytes.length > room ? bytes.subarray(0, room) : bytes);
  }
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}

class TlsHandle {
  native; // Null once it is closed.
  transport;
  onread = null;
  onevent = null; // Is given the name of one of OpenSSL's events, and two Buffers.
  advisor = null; // Answers what OpenSSL cannot wait for.
  reading = false;
  isSecure = false; // The first handshake is over, and its peer has been accepted.
  hasOutputEnded = false;
  bytesRead = 0;
  bytesWritten = 0;
  writeQueueSize = 0;
  #wishes = 0;
  #hasStarted = false;
  #isCycling = false;
  #mustCycleAgain = false;
  #hasInputEnded = false;
  #hasReportedEnd = false;
  #backlog = null; // The bytes that have come since the handshake was suspended.
  #holdCount = 0; // While it is held, nothing is sent.
  #unsentCount = 0; // Of writes to the transport.
  #plain = null; // The Buffers that are left of the write that is under way, from the last to the first;
  #plainSize = 0; // their bytes;
  #onWritten = null; // and its callback.
  #onShutDown = null;

  constructor(context, isServer, transport) {
    this.native = demandOfTls(network.createTls(context, isServer));
    this.transport = transport;
    this.#hasStarted = isServer;
  }

  get fd() {
    return this.transport._handle?.fd ?? -1;
  }

  // got cannot be imported without Node's name for the transport.
  get _parentWrap() {
    return this.transport;
  }

  // While the handshake waits for the script, OpenSSL takes no input. So only a little more is read.
  suspend() {
    this.#backlog = 0;
  }

  resume(wish) {
    this.#backlog = null;
    this.wish(wish, false);
    this.#steerInput();
    this.cycle();
  }

  wish(name, isWanted = true) {
    this.#wishes = isWanted ? this.#wishes | WISHES[name] : this.#wishes & ~WISHES[name];
    if (this.native) network.setTlsWishes(this.native, this.#wishes);
  }

  // A socket's bytes are taken before they reach its stream, so its listeners never see them.
  listen() {
    const { transport } = this;
    if (!this.native) return;
    transport.allowHalfOpen = true;
    const take = event => this.#receive(event);
    if (transport[inner] === undefined) {
      transport.on("data", chunk =>
        take(typeof chunk === "string" ? new Error("Stream has StringDecoder set or is in objectMode") : chunk),
      );
      transport.on("end", () => take(null));
    } else {
      transport[inner].divert = take;
      transport.removeAllListeners("data");
      while (transport.readableLength > 0) take(transport.read());
      if (transport._readableState.ended) take(null);
    }
    this.#steerInput();
  }

  #steerInput() {
    const { transport } = this;
    const wantsMore = !this.#hasInputEnded && (this.reading || !this.isSecure) && this.#backlog <= MOST_BACKLOG;
    if (transport[inner] === undefined) transport[wantsMore ? "resume" : "pause"]();
    else if (transport[inner].divert === null) return;
    else if (wantsMore) startReading(transport);
    else transport._handle?.readStop();
  }

  #receive(event) {
    if (!this.native) return;
    if (event === null) this.#hasInputEnded = true;
    else if (ArrayBuffer.isView(event)) putTlsInput(this.native, event);
    else return this.onread(event);
    if (this.#backlog !== null && event !== null) {
      this.#backlog += event.byteLength;
      this.#steerInput();
    }
    this.#hasStarted = true;
    this.cycle();
  }

  start() {
    this.#hasStarted = true;
    this.cycle();
  }

  // Gives a function that lets go again.
  holdOutput() {
    this.#holdCount++;
    return () => {
      this.#holdCount--;
      this.cycle();
    };
  }

  // Does all that can be done. What it calls may come here again.
  cycle() {
    this.#mustCycleAgain = true;
    if (this.#isCycling || !this.#hasStarted) return;
    this.#isCycling = true;
    try {
      while (this.#mustCycleAgain && this.native) {
        this.#mustCycleAgain = false;
        this.#decrypt();
        if (this.native) this.#flush();
        if (this.native) this.#proceed();
      }
    } finally {
      this.#isCycling = false;
      if (this.#mustCycleAgain && this.native) process.nextTick(() => this.cycle());
    }
  }

  #decrypt() {
    while (this.native) {
      const result = readTls(this.native, this.advisor);
      for (const [name, first, second] of (this.native && takeTlsEvents(this.native)) ?? []) {
        if (this.native) this.onevent(name, Buffer.from(first), Buffer.from(second));
      }
      if (!this.native) return;
      if (typeof result === "number")
        return result === IS_CLOSED || this.#hasInputEnded ? this.#reportEnd() : undefined;
      if (result.openSslErrors) {
        this.#flush(); // The alert that says why.
        return this.onread(tlsError(result));
      }
      this.bytesRead += result.byteLength;
      this.onread(Buffer.from(result));
    }
  }

  #reportEnd() {
    if (this.#hasReportedEnd) return;
    this.#hasReportedEnd = true;
    this.onread(null);
  }

  #flush() {
    const output = this.#holdCount === 0 ? takeTlsOutput(this.native) : undefined;
    if (output === undefined || !this.transport.writable) return;
    this.#unsentCount++;
    this.transport.write(Buffer.from(output), error => {
      if (error) this.#endWrite(error);
      if (--this.#unsentCount === 0 && this.native) this.#proceed();
    });
  }

  // With a write, and then with a shutdown.
  #proceed() {
    if (this.#unsentCount > 0 || this.#holdCount > 0) return;
    if (this.#plain?.length === 0) this.#endWrite(0);
    else if (this.#plain !== null) this.#encrypt();
    else if (this.#onShutDown !== null && (this.isSecure || this.#hasReportedEnd || !this.#hasStarted))
      this.#endOutput();
  }

  #encrypt() {
    const fail = outcome => process.nextTick(() => this.#endWrite(outcome));
    if (!this.isSecure) return this.#hasReportedEnd ? fail(-errno.ECANCELED) : undefined;
    if (!this.transport.writable) return fail(-errno.EPIPE);
    this.writeQueueSize = this.#plainSize;
    const slice = takeSlice(this.#plain);
    const outcome = writeTls(this.native, slice);
    if (outcome === IS_CLOSED) fail(-errno.EPIPE);
    else if (typeof outcome === "object") fail(tlsError(outcome));
    if (outcome === true) this.#plainSize -= slice.length;
    else this.#plain.push(slice);
    this.#flush();
  }

  #endWrite(outcome) {
    const done = this.#onWritten;
    this.#plain = this.#onWritten = null;
    this.writeQueueSize = 0;
    done?.(outcome);
  }

  #endOutput() {
    const done = this.#onShutDown;
    this.#onShutDown = null;
    this.hasOutputEnded = true;
    network.shutDownTls(this.native);
    this.#flush();
    if (this.transport.writable) this.transport.end(() => done(0));
    else process.nextTick(done, 0);
  }

  write(chunks, done) {
    const buffers = remainderOf(chunks, 0);
    if (buffers.length === 0) return 0;
    this.#plain = buffers.reverse();
    this.#plainSize = buffers.reduce((total, bytes) => total + bytes.length, 0);
    this.#onWritten = done;
    this.bytesWritten += this.writeQueueSize = this.#plainSize;
    if (!this.isSecure) process.nextTick(() => this.start());
    else if (this.#unsentCount === 0 && this.#holdCount === 0) this.#encrypt();
    return PENDING;
  }

  shutdown(done) {
    this.#onShutDown = done;
    process.nextTick(() => this.native && this.#proceed());
    return 0;
  }

  readStart() {
    this.reading = true;
    this.#steerInput();
    return 0;
  }

  readStop() {
    this.reading = false;
    this.#steerInput();
    return 0;
  }

  close(done) {
    const { transport } = this;
    if (this.native) network.freeTls(this.native);
    this.native = null;
    const finish = () => {
      this.#endWrite(-errno.ECANCELED);
      done?.();
    };
    if (transport[inner] !== undefined && transport._handle) transport.once("close", finish);
    else setImmediate(finish);
    transport.destroy();
  }

  address(isOfPeer) {
    return this.transport._handle?.address?.(isOfPeer);
  }
  setNoDelay(isOn) {
    this.transport.setNoDelay?.(isOn);
  }
  setKeepAlive(isOn, seconds) {
    this.transport.setKeepAlive?.(isOn, seconds * 1000);
  }
  ref() {
    this.transport.ref?.();
  }
  unref() {
    this.transport.unref?.();
  }
}

module.exports = { TlsHandle };
