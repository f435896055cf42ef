// The part of `process` that is made on first use. Loading this makes it an EventEmitter.
const EventEmitter = require("events");
const { signals } = require("internal/constants");
const { checked, checkType, coded, unsupported } = require("internal/errors");
const { extend } = require("internal/objects");

const self = binding.process();

function Process() {}
extend(Process, EventEmitter);
Object.setPrototypeOf(self, Process.prototype);
EventEmitter.call(self);

// A signal is caught for as long as it has a listener.
const watches = new Map();
EventEmitter.prototype.on.call(self, "removeListener", name => {
  if (!watches.has(name) || self.listenerCount(name) > 0) return;
  binding.cancel(watches.get(name));
  watches.delete(name);
});
EventEmitter.prototype.on.call(self, "newListener", name => {
  if ((name === "message" || name === "disconnect") && self._channelDescriptor !== undefined)
    self.nextTick(require, "internal/parent_channel");
  if (!Object.hasOwn(signals, name) || watches.has(name)) return;
  watches.set(
    name,
    checked(
      binding.watchSignal(signals[name], () => self.emit(name, name, signals[name])),
      "uv_signal_start",
    ),
  );
  binding.setKeepsAlive(watches.get(name), false);
});

function signalNumber(signal) {
  if (typeof signal === "number") return signal;
  if (!Object.hasOwn(signals, signal)) throw coded(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return signals[signal];
}

function emitWarning(warning, options, code) {
  const { type = "Warning", detail, ...rest } = typeof options === "string" ? { type: options, code } : (options ?? {});
  if (!(warning instanceof Error))
    warning = Object.assign(new Error(warning), { name: type }, typeof rest.code === "string" && { code: rest.code });
  if (warning.name === "DeprecationWarning" && self.noDeprecation) return;
  self.nextTick(() => {
    const label = warning.code ? `[${warning.code}] ` : "";
    if (self.env.NODE_NO_WARNINGS !== "1")
      console.error(`(weft:${self.pid}) ${label}${warning}${detail ? `\n${detail}` : ""}`);
    self.emit("warning", warning);
  });
}

const [uid, gid, euid, egid, ppid] = binding.identities();

module.exports = {
  ...EventEmitter.prototype,
  allowedNodeEnvironmentFlags: new Set(),
  config: { target_defaults: {}, variables: {} },
  emitWarning,
  mainModule: binding.createRequire("").main,
  ppid,
  signalNumber,
  getuid: () => uid,
  getgid: () => gid,
  geteuid: () => euid,
  getegid: () => egid,
  abort: () => self.kill(self.pid, "SIGABRT"),
  chdir: path => void checked(binding.chdir(checkType(path, "directory", "string")), "chdir", self.cwd(), path),
  getBuiltinModule: name => (require("module").isBuiltin(name) ? require(name) : undefined),
  openStdin: () => self.stdin.resume(),
  setSourceMapsEnabled() {},
  kill: (pid, signal = "SIGTERM") =>
    checked(binding.kill(checkType(pid, "pid", "number"), signalNumber(signal)), "kill") === 0,

  // Old packages ask for these two.
  binding(name) {
    if (name === "constants") return { fs: require("fs").constants, os: require("os").constants };
    if (name !== "natives") throw unsupported(`process.binding("${name}")`);
    return Object.fromEntries(require("module").builtinModules.map(known => [known, ""]));
  },
  cpuUsage(before) {
    const [user, system] = binding.cpuTimes();
    return { user: user - (before?.user ?? 0), system: system - (before?.system ?? 0) };
  },
  umask(mask) {
    const previous = binding.umask(require("internal/fs/arguments").toMode(mask ?? 0));
    if (mask === undefined) binding.umask(previous);
    return previous;
  },
};
