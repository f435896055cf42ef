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
let input;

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

function connectStreams() {
  defineLazily(process, {
    stdin() {
      if (!binding.isPiped(DESCRIPTORS.stdin)) return require("stream").Readable.from([]);
      return (input ??= streams().createInput(control)).stream;
    },
    stdout: () => streams().createOutput(DESCRIPTORS.stdout),
    stderr: () => streams().createOutput(DESCRIPTORS.stderr),
  });
}

function sendSnapshot() {
  try {
    control.send({ type: "snapshot", value: { bytes: require("internal/heap_snapshots").take() } });
  } catch (error) {
    control.send({ type: "snapshot", value: { error } });
  }
}

exports.start = id => {
  const onMessage = ({ type }) => (type === "snapshot" ? sendSnapshot() : input?.takeInput());
  control = new Endpoint(id, { onMessage });
  const given = control.receive().value;
  Object.assign(state, given.state);
  for (const [key, value] of given.environmentData) environmentData.set(key, value);
  restrictProcess();
  connectStreams();
  control.start();
  control.send({ type: "online" });
};

exports.reportError = error =>
  control.send({ type: "error", value: require("internal/threads/errors").describe(error) });
