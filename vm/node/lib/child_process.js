const EventEmitter = require("events");
const { signals } = require("internal/constants");
const { abortError, coded } = require("internal/errors");
const { customPromisify, once } = require("internal/objects");
const { describeCommand, joinOutput, outcomeOf, spawnError, spawnSync, start } = require("internal/spawn");

class ChildProcess extends EventEmitter {
  exitCode = null;
  signalCode = null;
  killed = false;
  connected = false;
  #watch;
  #timer;
  #open = 1; // The process itself, and each stream from it.

  constructor(command) {
    super();
    const { createSocket, DescriptorReader, SocketWriter } = require("internal/descriptor_streams");
    const { pid, ipc, pipes } = start(command);
    const open = (fd, index) =>
      index > 2 ? createSocket(fd) : new (index === 0 ? SocketWriter : DescriptorReader)(fd);
    this.stdio = pipes.map((fd, index) => (fd === null || index === ipc ? null : open(fd, index)));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    Object.assign(this, {
      pid: pid > 0 ? pid : undefined,
      spawnfile: command.file,
      spawnargs: [command.file, ...command.args],
    });
    if (ipc >= 0) require("internal/channel").connect(this, pipes[ipc], command.serialization);
    for (const stream of this.#outputs()) {
      this.#open++;
      stream.on("close", () => this.#closeOne());
    }
    if (pid < 0) process.nextTick(() => this.#end(pid, null, spawnError(pid, "spawn", command)));
    else this.#supervise(command);
  }

  kill(signal = "SIGTERM") {
    if (!this.#isRunning()) return false;
    return (this.killed = process.kill(this.pid, signal));
  }

  ref() {
    binding.setKeepsAlive(this.#watch ?? 0, true);
  }
  unref() {
    binding.setKeepsAlive(this.#watch ?? 0, false);
  }

  #isRunning() {
    return this.pid !== undefined && this.exitCode === null && this.signalCode === null;
  }
  #outputs() {
    return [...this.stdio.slice(1), this.channel].filter(Boolean);
  }

  #supervise({ timeout, killSignal, signal }) {
    const look = () => {
      const outcome = this.#isRunning() && outcomeOf(this.pid, false);
      if (outcome) this.#end(...outcome);
    };
    const abort = () => this.kill(killSignal) && this.emit("error", abortError(signal));
    this.#watch = binding.watchSignal(signals.SIGCHLD, look);
    setImmediate(look); // It may have ended before the watch began.
    if (timeout > 0) this.#timer = setTimeout(() => this.kill(killSignal), timeout);
    if (signal?.aborted) process.nextTick(abort);
    signal?.addEventListener("abort", abort);
    process.nextTick(() => this.emit("spawn"));
  }

  #end(exitCode, signalCode, error) {
    Object.assign(this, { exitCode, signalCode });
    binding.cancel(this.#watch ?? 0);
    clearTimeout(this.#timer);
    this.stdin?.destroy();
    if (error) this.emit("error", error);
    else this.emit("exit", exitCode, signalCode);
    // What nobody reads is dropped, so that the streams can close.
    process.nextTick(() => this.#outputs().forEach(stream => stream.readableFlowing === null && stream.resume()));
    this.#closeOne();
  }

  #closeOne() {
    if (--this.#open === 0) this.emit("close", this.exitCode, this.signalCode);
  }
}

const textOf = ({ file, args, shell }) => (shell ? args[1] : [file, ...args].join(" "));
const takeCallback = values => (typeof values.at(-1) === "function" ? values.pop() : undefined);

function execFile(...values) {
  const callback = takeCallback(values);
  const command = { encoding: "utf8", ...describeCommand(...values), stdio: "pipe" };
  const child = new ChildProcess(command),
    outputs = { stdout: [], stderr: [] };
  const report = once(error => {
    callback?.(error, joinOutput(outputs.stdout, command.encoding), joinOutput(outputs.stderr, command.encoding));
  });
  for (const [name, chunks] of Object.entries(outputs)) {
    let size = 0;
    child[name].on("data", chunk => {
      if ((size += chunk.length) <= command.maxBuffer) return chunks.push(Buffer.from(chunk));
      child.kill(command.killSignal);
      return report(coded(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`));
    });
  }
  return child.on("error", report).on("close", (code, signal) => {
    const cmd = textOf(command),
      message = `Command failed: ${cmd}\n${joinOutput(outputs.stderr)}`;
    report(code === 0 ? null : coded(Error, code, message, { killed: child.killed, signal, cmd }));
  });
}

function exec(text, ...rest) {
  const callback = takeCallback(rest);
  return execFile(text, { ...rest[0], shell: rest[0]?.shell || true }, callback);
}

for (const run of [exec, execFile]) {
  run[customPromisify] = (...values) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = run(...values, (error, stdout, stderr) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    return promise;
  };
}

function execFileSync(...values) {
  const command = describeCommand(...values),
    { error, ...result } = spawnSync(...values);
  if (command.stdio === undefined && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (!error && result.status === 0) return result.stdout;
  const complaint = result.stderr?.length > 0 ? `\n${result.stderr}` : "";
  throw Object.assign(error ?? new Error(`Command failed: ${textOf(command)}${complaint}`), result);
}

function fork(path, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  const { execPath = process.execPath, silent, stdio = silent ? "pipe" : "inherit" } = options ?? {};
  const script = require("internal/fs/arguments").toPath(path, "modulePath");
  return new ChildProcess(
    describeCommand(execPath, [script, ...args], {
      ...options,
      shell: false,
      stdio: typeof stdio === "string" ? [stdio, stdio, stdio, "ipc"] : stdio,
    }),
  );
}

module.exports = {
  ChildProcess,
  exec,
  execFile,
  execFileSync,
  fork,
  spawnSync,
  execSync: (text, options) => execFileSync(text, { ...options, shell: options?.shell || true }),
  spawn: (...values) => new ChildProcess(describeCommand(...values)),
};
