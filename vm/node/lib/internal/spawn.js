// Starting a child process, and running one to its end. Its pipes are sockets, as in Node.
const { Buffer } = require("buffer");
const { errno, fs: constants, poll, signals } = require("internal/constants");
const { checked, checkType, invalidValue, systemError } = require("internal/errors");
const { toPath } = require("internal/fs/arguments");
const { resolve } = require("path");

const DEFAULT_MAX_BUFFER = 1 << 20;

// The arguments may be left out before the options.
function describeCommand(file, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  if (options !== undefined && options !== null) checkType(options, "options", "object");
  options = { killSignal: "SIGTERM", maxBuffer: DEFAULT_MAX_BUFFER, ...options };
  if (toPath(checkType(file, "file", "string"), "file") === "") throw invalidValue("file", file, "cannot be empty");
  if (options.shell)
    [file, args] = [options.shell === true ? "/bin/sh" : options.shell, ["-c", [file, ...args].join(" ")]];
  return { ...options, file, args: args.map(word => toPath(`${word}`, "args")) };
}

function findProgram(file, cwd, environment) {
  if (file.includes("/")) return file;
  const isProgram = path =>
    binding.access(path, constants.X_OK) === 0 && binding.access(`${path}/.`, constants.F_OK) < 0;
  return (
    (environment.PATH ?? "/usr/bin:/bin")
      .split(":")
      .map(folder => resolve(cwd, folder, file))
      .find(isProgram) ?? ""
  );
}

// For each of the child's descriptors: what it is given, and if that was opened for it, the parent's end or null.
function openChannels(stdio = "pipe") {
  const wishes = typeof stdio === "string" ? [stdio, stdio, stdio] : stdio;
  return Array.from({ length: Math.max(wishes.length, 3) }, (_, index) => {
    const wish = wishes[index] ?? (index < 3 ? "pipe" : "ignore");
    if (wish === "pipe" || wish === "ipc") return checked(binding.socketPair(), "socketpair");
    if (wish === "ignore") return [checked(binding.open("/dev/null", constants.O_RDWR, 0), "open"), null];
    const fd = wish === "inherit" ? index : (wish.fd ?? wish);
    if (typeof fd !== "number") throw invalidValue("stdio", wish);
    wish.lend?.();
    return [fd];
  });
}

function spawnError(number, syscall, { file, args }) {
  const error = systemError(number, `${syscall} ${file}`);
  return Object.assign(error, { message: `${error.syscall} ${error.code}`, path: file, spawnargs: args });
}

// The id is a negative errno if it could not start. Under Node's name, weft takes `-e` and any file for JavaScript.
function start({ file, args, argv0, cwd, env = process.env, stdio, detached, serialization = "json" }) {
  const directory = cwd ? toPath(cwd, "options.cwd") : "",
    variables = [];
  for (const name in env) {
    if (env[name] !== undefined) variables.push(`${name}=${env[name]}`);
  }
  const channels = openChannels(stdio),
    ipc = Array.isArray(stdio) ? stdio.indexOf("ipc") : -1;
  if (ipc >= 0) variables.push(`NODE_CHANNEL_FD=${ipc}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`);
  const pid = binding.spawn(
    findProgram(file, directory, env),
    [argv0 ?? (file === process.execPath ? "node" : file), ...args],
    variables,
    directory,
    channels.map(([given]) => given),
    Boolean(detached),
  );
  for (const [given, kept] of channels) {
    if (kept !== undefined) binding.close(given);
  }
  return { pid, ipc, pipes: channels.map(([, kept]) => kept ?? null) };
}

// The exit code and the signal's name, of which one is null. Undefined while it runs.
function outcomeOf(pid, waits) {
  const status = checked(binding.wait(pid, waits), "waitpid");
  if (status === undefined) return undefined;
  const signal = Object.keys(signals).find(name => signals[name] === (status & 0x7f));
  return signal ? [null, signal] : [status >> 8, null];
}

// Feeds and drains the pipes until all have closed. Gives 0, or the negative errno for which it gave up.
function exchange(pipes, outputs, input, deadline, maxBuffer) {
  const chunk = Buffer.allocUnsafe(65536),
    sizes = pipes.map(() => 0);
  for (let open; (open = [...pipes.keys()].filter(index => pipes[index] !== null)).length > 0;) {
    if (performance.now() >= deadline) return -errno.ETIMEDOUT;
    binding.poll(
      open.flatMap(index => [pipes[index], index === 0 ? poll.WRITABLE : poll.READABLE]),
      deadline === Infinity ? -1 : Math.max(Math.ceil(deadline - performance.now()), 0),
    );
    for (const index of open) {
      const count = index === 0 ? binding.send(pipes[0], input) : binding.read(pipes[index], chunk, -1);
      if (count === -errno.EAGAIN) continue;
      if (count <= 0) {
        binding.close(pipes[index]);
        pipes[index] = null;
      } else if (index === 0) {
        input = input.subarray(count);
      } else {
        outputs[index].push(Buffer.from(chunk.subarray(0, count)));
        if ((sizes[index] += count) > maxBuffer) return -errno.ENOBUFS;
      }
    }
  }
  return 0;
}

function spawnSync(...values) {
  const PAUSE = 5; // In milliseconds, between looks at a child that has a time limit and no pipe.
  const command = describeCommand(...values);
  const input = require("internal/encodings").toBytes(command.input ?? "", undefined, "options.input");
  const { pid, pipes } = start(command);
  const outputs = pipes.map((fd, index) => (fd === null || index === 0 ? null : []));
  const deadline = command.timeout > 0 ? performance.now() + command.timeout : Infinity;
  let failure = pid < 0 ? pid : exchange(pipes, outputs, input, deadline, command.maxBuffer),
    outcome;
  while (failure === 0 && !(outcome = outcomeOf(pid, deadline === Infinity)))
    failure = performance.now() >= deadline ? -errno.ETIMEDOUT : binding.poll([], PAUSE) && 0;
  if (failure < 0 && pid > 0) process.kill(pid, command.killSignal);
  for (const fd of pipes.filter(known => known !== null)) binding.close(fd);
  const [status, signal] = outcome ?? (pid > 0 ? outcomeOf(pid, true) : [null, null]);
  const output = pid > 0 ? outputs.map(chunks => chunks && joinOutput(chunks, command.encoding)) : null;
  return {
    ...(failure < 0 && { error: spawnError(failure, "spawnSync", command) }),
    status,
    signal,
    output,
    pid: Math.max(pid, 0),
    stdout: output?.[1] ?? null,
    stderr: output?.[2] ?? null,
  };
}

function joinOutput(chunks, encoding) {
  return Buffer.isEncoding(encoding) ? Buffer.concat(chunks).toString(encoding) : Buffer.concat(chunks);
}

module.exports = { describeCommand, joinOutput, outcomeOf, spawnError, spawnSync, start };
