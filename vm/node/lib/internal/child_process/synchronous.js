// Runs a child to its end, while the event loop stands still.
const { Buffer } = require("buffer");
const { describeCommand, readMaxBuffer } = require("internal/child_process/command");
const { outcomeOf, readStdio, spawnError, start } = require("internal/child_process/start");
const { errno } = require("internal/constants");
const { coded, invalidType } = require("internal/errors");

const CLOSED = -1;
const LONGEST_WAIT = 2 ** 31 - 1;

const { bigint: nanoseconds } = process.hrtime;
const now = () => Number(nanoseconds() / 1000n) / 1000;

function toInput({ input, encoding }) {
  if (!input) return Buffer.alloc(0);
  if (typeof input === "string") return Buffer.from(input, encoding === "buffer" ? undefined : encoding);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw invalidType("options.stdio[0]", "of type string or an instance of Buffer, TypedArray, or DataView", input);
}

// Feeds the first pipe, and drains the others.
class Exchange {
  constructor(places, input, room) {
    this.pipes = places.map(({ parentEnd }) => parentEnd ?? CLOSED);
    this.outputs = this.pipes.map((fd, index) => (fd === CLOSED || index === 0 ? null : []));
    this.input = input;
    this.room = room;
  }

  // Until the child has ended and every pipe has closed. Gives 0, or the negative errno for which it gave up.
  run(watchable, deadline) {
    for (const fd of this.pipes.slice(3)) {
      if (fd !== CLOSED) binding.endSending(fd);
    }
    for (let child = watchable; child !== CLOSED || this.pipes.some(fd => fd !== CLOSED);) {
      const wait = Math.min(Math.ceil(deadline - now()), LONGEST_WAIT);
      if (wait <= 0) return -errno.ETIMEDOUT;
      const [hasEnded, ...ready] = binding.waitUntilReady([child, ...this.pipes.slice(1)], [this.pipes[0]], wait);
      if (hasEnded) child = CLOSED;
      if (ready.pop()) this.feed();
      ready.forEach((isReady, index) => isReady && this.drain(index + 1));
      if (this.room < 0) return -errno.ENOBUFS;
    }
    return 0;
  }

  // A child need not read all of its input.
  feed() {
    const count = this.input.length === 0 ? 0 : binding.sendNow(this.pipes[0], this.input);
    if (count === -errno.EAGAIN) return;
    if (count < 0 || count === this.input.length) this.close(0);
    else this.input = this.input.subarray(count);
  }

  drain(index) {
    const chunk = binding.receiveNow(this.pipes[index]);
    if (chunk === -errno.EAGAIN) return;
    if (typeof chunk === "number" || chunk.byteLength === 0) {
      this.close(index);
    } else {
      this.outputs[index].push(Buffer.from(chunk));
      this.room -= chunk.byteLength;
    }
  }

  close(index) {
    if (this.pipes[index] !== CLOSED) binding.closeDescriptor(this.pipes[index]);
    this.pipes[index] = CLOSED;
  }

  closeAll() {
    for (const index of this.pipes.keys()) this.close(index);
  }
}

// Gives the failure, if any, and the child's outcome.
function supervise({ pid, watchable }, exchange, { timeout, killSignal }) {
  try {
    const failure = exchange.run(watchable, timeout > 0 ? now() + timeout : Infinity);
    if (failure < 0) binding.kill(pid, killSignal);
    exchange.closeAll();
    while (!binding.waitUntilReady([watchable], [], -1)[0]) continue;
    const [status, signal] = outcomeOf(pid);
    return status < 0 ? { failure: status } : { failure, status, signal };
  } finally {
    binding.closeDescriptor(watchable);
  }
}

function join(chunks, encoding) {
  const bytes = Buffer.concat(chunks);
  return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
}

function run(command) {
  const [input, maxBuffer, places] = [toInput(command), readMaxBuffer(command), readStdio(command.stdio)];
  if (places.some(place => place.isChannel)) {
    throw coded(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  }
  if (command.input) places[0] = { isPipe: true };
  const child = start(command, places);
  const exchange = new Exchange(places, input, maxBuffer);
  try {
    const { failure, status = null, signal = null } = child.failure ? child : supervise(child, exchange, command);
    const output = child.failure ? null : exchange.outputs.map(chunks => chunks && join(chunks, command.encoding));
    return {
      ...(failure < 0 && { error: spawnError(failure, "spawnSync", command.file, command.args) }),
      status,
      signal,
      output,
      pid: child.pid ?? 0,
      stdout: output?.[1] ?? null,
      stderr: output?.[2] ?? null,
    };
  } finally {
    exchange.closeAll();
  }
}

// This is `process.binding("spawn_sync")`. nyc replaces its `spawn`, to add to the environment of every child.
exports.spawner = { spawn: run };

exports.spawnSync = (...values) => exports.spawner.spawn(describeCommand(...values));
