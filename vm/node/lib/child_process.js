// The ways to start a child process. Each of the others comes down to `spawn` or to `spawnSync`.
const { checkText, describeCommand, isList, readMaxBuffer, splitArguments, toPath } =
  require("internal/child_process/command");
const { abortError, checkArray, checkSignal, checkType, coded, invalidValue, isGiven } = require("internal/errors");
const { customPromisify, defineLazily, named, once } = require("internal/objects");

// Kills the child when its time is up, or its signal aborts.
function limit(child, { timeout, signal, killSignal }) {
  if (timeout > 0) {
    const timer = setTimeout(() => child.kill(killSignal), Math.min(timeout, 2 ** 31 - 1));
    child.once("exit", () => clearTimeout(timer));
  }
  if (!signal) return;
  const abort = () => {
    if (child.kill(killSignal)) child.emit("error", abortError(signal));
  };
  if (signal.aborted) {
    process.nextTick(abort);
  } else {
    signal.addEventListener("abort", abort, { once: true });
    child.once("exit", () => signal.removeEventListener("abort", abort));
  }
}

function spawn(...values) {
  const command = describeCommand(...values);
  checkSignal(command.signal);
  const child = new exports.ChildProcess();
  if (child.spawn(command) === 0) limit(child, command);
  return child;
}

// Gives `args`, `options` and `callback`. The caller may have left out any of them.
function splitExecArguments(values) {
  const place = values.findIndex(value => typeof value === "function");
  const given = place < 0 ? values : values.slice(0, place);
  const [args, options, callback] = isList(given[0]) || !isGiven(given[0]) ? given : [[], ...given];
  if (isGiven(callback)) checkType(callback, "callback", "function");
  return [...splitArguments(args, options ?? undefined), values[place]];
}

// Keeps at most `room` bytes of what a stream gives. Returns a function that gives them as one string or Buffer.
function collect(stream, encoding, room, onOverflow) {
  const chunks = [];
  if (encoding) stream?.setEncoding(encoding);
  stream?.on("data", chunk => {
    const size = typeof chunk === "string" ? Buffer.byteLength(chunk, stream.readableEncoding) : chunk.length;
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (encoding || stream?.readableEncoding ? chunks.join("") : Buffer.concat(chunks));
}

function execFile(file, ...rest) {
  const [args, options, callback] = splitExecArguments(rest);
  const { encoding, killSignal, timeout } = { encoding: "utf8", ...options };
  const maxBuffer = readMaxBuffer(options);
  const child = spawn(file, args, { ...options, stdio: "pipe" });
  const cmd = [file, ...args].join(" ");
  let failure = null;

  // The streams are closed too, since a grandchild may be holding them open.
  const closeOutputs = () => [child.stdout, child.stderr].forEach(stream => stream?.destroy());
  const stop = () => {
    closeOutputs();
    child.kill(killSignal ?? undefined);
  };
  const timer = timeout > 0 ? setTimeout(closeOutputs, Math.min(timeout, 2 ** 31 - 1)) : undefined;
  const [joinOutput, joinErrors] = ["stdout", "stderr"].map(name =>
    collect(child[name], Buffer.isEncoding(encoding) && encoding, maxBuffer, () => {
      failure ??= coded(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      stop();
    }),
  );

  const report = once((code, signal) => {
    clearTimeout(timer);
    if (!callback) return;
    const [stdout, stderr] = [joinOutput(), joinErrors()];
    if (!failure && (code !== 0 || signal !== null)) {
      const fields = { code: code < 0 ? binding.errorName(code) : code, killed: child.killed, signal };
      failure = Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), fields);
    }
    callback(failure && Object.assign(failure, { cmd }), stdout, stderr);
  });
  return child.on("close", report).on("error", error => {
    failure = error;
    closeOutputs();
    report();
  });
}

function withShell(command, options) {
  checkText(checkType(command, "command", "string"), "command");
  const own = { __proto__: null, ...options };
  return Object.assign(own, { shell: typeof own.shell === "string" && own.shell !== "" ? own.shell : true });
}

function exec(command, options, callback) {
  if (typeof options === "function") return exec(command, undefined, options);
  return exports.execFile(command, withShell(command, options), callback);
}

for (const run of [exec, execFile]) {
  const promising = (...values) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = run(...values, (error, stdout, stderr) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    return promise;
  };
  Object.defineProperty(run, customPromisify, { value: named(run.name, promising) });
}

function spawnSync(...values) {
  return require("internal/child_process/synchronous").spawnSync(...values);
}

function execFileSync(file, ...rest) {
  const [args, options] = splitExecArguments(rest);
  const result = spawnSync(file, args, options);
  const { error, status, stderr } = result;
  if (!options.stdio && stderr?.length > 0) process.stderr.write(stderr);
  if (!error && status === 0) return result.stdout;
  const complaint = stderr?.length > 0 ? `\n${stderr}` : "";
  const command = [options.argv0 ?? file, ...args].join(" ");
  throw Object.assign(error ?? new Error(`Command failed: ${command}${complaint}`), result);
}

function execSync(command, options) {
  return execFileSync(command, withShell(command, options));
}

// This process's options, less -e and -p and their code, which a child would run in place of its module.
function inheritedOptions() {
  const isEvaluating = word => /^(-e|-p|-pe|--eval|--print)$/.test(word);
  return process.execArgv.filter(
    (word, index, words) => !/^(-e|-p|--eval|--print)/.test(word) && !isEvaluating(words[index - 1]),
  );
}

function fork(modulePath, args, options) {
  const script = toPath(modulePath, "modulePath");
  [args, options] = splitArguments(args, options ?? undefined);
  const execPath = options.execPath || process.execPath;
  const execArgv = checkArray(options.execArgv || inheritedOptions(), "options.execArgv");
  let stdio = options.stdio ?? (options.silent ? "pipe" : "inherit");
  if (!Array.isArray(stdio)) {
    if (!["pipe", "overlapped", "ignore", "inherit"].includes(stdio)) throw invalidValue("stdio", stdio);
    stdio = [stdio, stdio, stdio, "ipc"];
  } else if (!stdio.includes("ipc")) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw coded(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
  }
  return spawn(execPath, [...execArgv, script, ...args], { ...options, shell: false, stdio });
}

defineLazily(exports, { ChildProcess: () => require("internal/child_process/class").ChildProcess });
Object.assign(exports, { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync });
