// A worker's own side: worker.cpp calls `start` before the program, and `reportError` for what ends it.
const { coded } = require("internal/errors");
const { defineLazily } = require("internal/objects");
const { Endpoint } = require("internal/threads/endpoint");
const { DESCRIPTORS, environmentData, state } = require("internal/threads/state");

// These would change the whole process.
const FORBIDDEN = ["abort", "chdir", "initgroups", "setegid", "seteuid", "setgid", "setgroups", "setuid"];

const streams = () => require("internal/threads/streams");
const refusal = what => coded(TypeError, "ERR_WORKER_UNSUPPORTED_OPERATION", `${what} is not supported in workers`);

let control;

function restrictProcess() {
  for (const name of FORBIDDEN) {
    process[name] = () => {
      throw refusal(`process.${name}()`);
    };
    process[name].disabled = true;
  }
  process.umask = mask => {
    if (mask !== undefined) throw refusal("Setting process.umask()");
    return require("internal/process/methods").umask();
  };
}

function connectStreams(hasInput) {
  let input;
  const stdin = () => (input ??= hasInput ? streams().receiver(control) : require("stream").Readable.from([]));
  defineLazily(process, { stdin });
  for (const [name, descriptor] of Object.entries(DESCRIPTORS)) {
    defineLazily(process, { [name]: () => streams().output(control, name, descriptor) });
  }
  return stdin;
}

function sendSnapshot() {
  try {
    control.send({ type: "snapshot", value: { bytes: require("internal/heap_snapshots").take() } });
  } catch (error) {
    control.send({ type: "snapshot", value: { error } });
  }
}

exports.start = id => {
  const onMessage = ({ type, value }) => (type === "snapshot" ? sendSnapshot() : stdin().push(value));
  control = new Endpoint(id, { onMessage });
  const given = control.receive().value;
  Object.assign(state, given.state);
  for (const [key, value] of given.environmentData) environmentData.set(key, value);
  restrictProcess();
  const stdin = connectStreams(given.hasInput);
  control.start();
  control.send({ type: "online" });
};

exports.reportError = error =>
  control.send({ type: "error", value: require("internal/threads/errors").describe(error) });
