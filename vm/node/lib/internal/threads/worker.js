// A worker as its parent sees it. They have two channels: the program's, and one for what inside.js has to say.
const { channel } = require("diagnostics_channel");
const EventEmitter = require("events");
const { checkType, coded, unsupported } = require("internal/errors");
const { Endpoint } = require("internal/threads/endpoint");
const { makePlan } = require("internal/threads/plan");
const { endpointOf, MessageChannel } = require("internal/threads/port");
const { DESCRIPTORS, environmentData } = require("internal/threads/state");

const STOP_REPEAT_MILLISECONDS = 50;

const startChannel = channel("worker_threads");
const notRunning = () => coded(Error, "ERR_WORKER_NOT_RUNNING", "Worker instance not running");

const FAILURES = {
  ERR_WORKER_INIT_FAILED: "Worker initialization failure: the system has no memory or no descriptors for it",
  ERR_WORKER_OUT_OF_MEMORY: "Worker terminated due to reaching memory limit: JS heap out of memory",
  ERR_WORKER_UNSERIALIZABLE_ERROR: "Serializing an uncaught exception failed",
};

// Calls `deliver` until it gives false, and then `finish`. If a listener throws, the rest follows in a later turn.
function drain(deliver, finish = undefined) {
  let isDrained = false;
  try {
    while (deliver());
    isDrained = true;
  } finally {
    if (isDrained) finish?.();
    else setImmediate(drain, deliver, finish);
  }
}

class Worker extends EventEmitter {
  #handle = null; // Null once it has ended.
  #id;
  #plan;
  #control;
  #port;
  #snapshotRequests = [];
  #chunks = []; // Output that is still to be passed on: descriptors and bytes in turn.
  #streams = { stdin: null, stdout: undefined, stderr: undefined };

  constructor(filename, options = {}) {
    super();
    if (!binding.hasWorkers()) throw unsupported("A Worker in a program that embeds the engine");
    this.#plan = makePlan(filename, options);
    const [near, far] = binding.createChannel();
    const { port1, port2 } = new MessageChannel();
    this.#control = new Endpoint(near, { onMessage: report => this.#hear(report) });
    this.#port = port1;
    try {
      this.#sendStart(port2, options);
      [this.#handle, this.#id] = binding.startWorker(this.#plan, far, (...news) => this.#follow(...news));
    } catch (error) {
      for (const id of [near, far]) binding.closePort(id);
      port1.close();
      throw error;
    }
    this.#control.start();
    this.#forwardMessages();
    if (options.stdin) {
      this.#streams.stdin = require("internal/threads/streams").createInputWriter(chunk => this.#addInput(chunk));
    }
    process.nextTick(() => process.emit("worker", this));
    if (startChannel.hasSubscribers) startChannel.publish({ worker: this });
  }

  #sendStart(parentPort, { workerData, transferList }) {
    const state = { parentPort, workerData, resourceLimits: this.#plan.limits, threadName: this.#plan.name };
    this.#control.send({ state, environmentData }, [parentPort, ...(transferList ?? [])]);
  }

  // As in Node, a listener for messages keeps the program alive, unless `unref` is called after it was added.
  #forwardMessages() {
    for (const type of ["message", "messageerror"]) this.#port.on(type, value => this.emit(type, value));
    this.#port.unref();
    const follow = method => type => {
      if (type === "message" && this.#handle !== null && this.listenerCount(type) === 0) this.#port[method]();
    };
    this.on("newListener", follow("ref"));
    this.on("removeListener", follow("unref"));
  }

  #hear({ type, value }) {
    if (type === "online") this.emit(type);
    else if (type === "error") this.emit(type, require("internal/threads/errors").revive(value));
    else this.#answerSnapshot(value);
  }

  #addInput(chunk) {
    if (this.#handle !== null && binding.addInput(this.#handle, chunk)) this.#control.send({ type: "input" });
  }

  // Passes on one chunk of output, and says whether there was one.
  #deliverOutput() {
    if (this.#chunks.length === 0) return false;
    const [descriptor, bytes] = [this.#chunks.shift(), this.#chunks.shift()];
    this.#output(descriptor === DESCRIPTORS.stdout ? "stdout" : "stderr").push(Buffer.from(bytes));
    return true;
  }

  #answerSnapshot({ bytes, error }) {
    const { resolve, reject } = this.#snapshotRequests.shift();
    if (error) reject(error);
    else resolve(require("internal/heap_snapshots").streamOf(bytes));
  }

  // The worker writes to the descriptor by itself, until the program shows an interest in this.
  #output(name) {
    if (this.#streams[name]) return this.#streams[name];
    const stream = (this.#streams[name] = new (require("stream").Readable)({ read() {} }));
    if (this.#handle === null) {
      stream.push(null);
    } else if (!this.#plan.piped.includes(DESCRIPTORS[name])) {
      binding.pipeOutput(this.#handle, DESCRIPTORS[name]);
      stream.on("data", chunk => process[name].write(chunk));
    }
    return stream;
  }

  // There is a status only once the worker has ended.
  #follow(chunks, status, failure) {
    this.#chunks = this.#chunks.concat(chunks);
    if (status === undefined) return drain(() => this.#deliverOutput());
    const deliverAny = () => endpointOf(this.#port).deliver() || this.#deliverOutput() || this.#control.deliver();
    return drain(deliverAny, () => this.#end(status, failure));
  }

  #end(status, failure) {
    this.#control.close();
    this.#port.close();
    for (const name of ["stdout", "stderr"]) this.#streams[name]?.push(null);
    this.#handle = null;
    for (const { reject } of this.#snapshotRequests) reject(notRunning());
    try {
      if (failure) this.emit("error", coded(Error, failure, FAILURES[failure]));
    } finally {
      this.emit("exit", status);
      this.removeAllListeners();
    }
  }

  postMessage(...values) {
    if (this.#handle !== null) this.#port.postMessage(...values);
  }

  terminate() {
    if (this.#handle === null) return Promise.resolve();
    const stop = () => binding.stopWorker(this.#handle);
    const timer = setInterval(stop, STOP_REPEAT_MILLISECONDS);
    stop();
    return new Promise(resolve => {
      this.prependOnceListener("exit", () => clearInterval(timer));
      this.once("exit", resolve);
    });
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  #setKeepsAlive(keepsAlive) {
    if (this.#handle === null) return;
    binding.setKeepsAlive(this.#handle, keepsAlive);
    endpointOf(this.#port).setKeepsAlive(keepsAlive);
  }

  ref() {
    this.#setKeepsAlive(true);
  }
  unref() {
    this.#setKeepsAlive(false);
  }

  getHeapSnapshot(options = {}) {
    checkType(options, "options", "object");
    if (this.#handle === null) return Promise.reject(notRunning());
    this.#control.send({ type: "snapshot" });
    return new Promise((resolve, reject) => this.#snapshotRequests.push({ resolve, reject }));
  }

  get performance() {
    return {
      eventLoopUtilization: (first, second) => {
        const times = this.#handle === null ? undefined : binding.loopTimesOfWorker(this.#handle);
        return require("internal/performance/utilization").utilizationOf(times, first, second);
      },
    };
  }
  get threadId() {
    return this.#handle === null ? -1 : this.#id;
  }
  get threadName() {
    return this.#handle === null ? null : this.#plan.name;
  }
  get resourceLimits() {
    return this.#handle === null ? {} : { ...this.#plan.limits };
  }
  get stdin() {
    return this.#streams.stdin;
  }
  get stdout() {
    return this.#output("stdout");
  }
  get stderr() {
    return this.#output("stderr");
  }
}

module.exports = { Worker };
