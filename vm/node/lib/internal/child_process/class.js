// ChildProcess: a child that runs beside the event loop.
const EventEmitter = require("events");
const { outcomeOf, readStdio, spawnError, start } = require("internal/child_process/start");
const { errno } = require("internal/constants");
const { checkArray, checkOneOf, checkType } = require("internal/errors");
const { extend } = require("internal/objects");
const { callError, signalNumber } = require("internal/system");

// These failures to start are events. Any other is thrown.
const COMMON_FAILURES = ["EACCES", "EAGAIN", "EMFILE", "ENFILE", "ENOENT"].map(name => -errno[name]);

const newChildren = require("diagnostics_channel").channel("child_process");
const watch = Symbol("watch"); // The id by which the event loop waits for a child that is running, or else null.
const lentStreams = new WeakSet(); // Another child reads them.

function ChildProcess() {
  EventEmitter.call(this);
  Object.defineProperty(this, watch, { value: null, writable: true });
  Object.assign(this, { connected: false, signalCode: null, exitCode: null, killed: false, spawnfile: null });
  if (newChildren.hasSubscribers) newChildren.publish({ process: this });
}

function openStream({ parentEnd, isChannel }, index) {
  if (parentEnd === undefined || isChannel) return null;
  const { openPipe, Socket } = require("internal/net/socket");
  return new Socket({ handle: openPipe(parentEnd), readable: index > 0 });
}

function lend(stream) {
  if (!stream.readable) return;
  stream.pause();
  stream._stopReading?.();
  lentStreams.add(stream);
}

// What nobody reads is dropped, so that the streams can close.
function drainUnread(child) {
  for (const stream of child.stdio) {
    if (stream?.readable && !lentStreams.has(stream)) stream.resume();
  }
}

// "close" comes when the process has ended, and so has all that comes from it. The result is for the process to call.
function awaitClose(child, sources) {
  let count = sources.length + 1;
  const closeOne = () => {
    if (--count === 0) child.emit("close", child.exitCode, child.signalCode);
  };
  for (const source of sources) source.on("close", closeOne);
  return closeOne;
}

function end(child, [code, signal], closeOne) {
  child[watch] = null;
  Object.assign(child, { exitCode: code, signalCode: signal });
  child.stdin?.destroy();
  try {
    if (code < 0) child.emit("error", spawnError(code, "spawn", child.spawnfile, child.spawnargs));
    else child.emit("exit", code, signal);
  } finally {
    process.nextTick(drainUnread, child);
  }
  closeOne();
}

extend(ChildProcess, EventEmitter, {
  spawn(options) {
    checkType(options, "options", "object");
    const places = readStdio(options.stdio);
    checkOneOf(options.serialization, "options.serialization", [undefined, "json", "advanced"]);
    if (options.envPairs !== undefined) checkArray(options.envPairs, "options.envPairs");
    this.spawnfile = checkType(options.file, "options.file", "string");
    this.spawnargs = options.args === undefined ? [] : checkArray(options.args, "options.args");

    const { pid, watchable, failure } = start({ __proto__: null, ...options, args: this.spawnargs }, places);
    if (failure && !COMMON_FAILURES.includes(failure)) {
      for (const { parentEnd } of places) {
        if (parentEnd !== undefined) binding.closeDescriptor(parentEnd);
      }
      throw callError(failure, "spawn");
    }
    this.pid = pid;
    for (const { stream } of places) {
      if (stream) lend(stream);
    }
    const stdio = places.map(openStream);
    Object.assign(this, { stdin: stdio[0], stdout: stdio[1], stderr: stdio[2], stdio });
    const sources = stdio.slice(1).filter(Boolean);
    const channel = places.find(place => place.isChannel)?.parentEnd;
    if (channel !== undefined) {
      sources.push(require("internal/child_process/channel").connect(this, channel, options.serialization));
    }
    const closeOne = awaitClose(this, sources);
    if (failure) {
      process.nextTick(end, this, [failure, null], closeOne);
      return failure;
    }
    this[watch] = binding.watchChild(watchable, () => end(this, outcomeOf(pid), closeOne));
    process.nextTick(() => this.emit("spawn"));
    return 0;
  },

  kill(signal = "SIGTERM") {
    const number = signal === 0 ? 0 : signalNumber(signal);
    if (!this[watch]) return false;
    const failure = binding.kill(this.pid, number);
    if (failure === 0) this.killed = true;
    else if (failure !== -errno.ESRCH) this.emit("error", callError(failure, "kill"));
    return failure === 0;
  },

  ref() {
    if (this[watch]) binding.setKeepsAlive(this[watch], true);
  },

  unref() {
    if (this[watch]) binding.setKeepsAlive(this[watch], false);
  },

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});

module.exports = { ChildProcess };
