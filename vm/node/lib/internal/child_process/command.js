// Checks the arguments that all ways of starting a child share, and makes a command of them.
const { checkType, invalidType, invalidValue, isGiven, outOfRange } = require("internal/errors");
const { signalNumber } = require("internal/system");

function checkText(text, name) {
  if (typeof text === "string" && text.includes("\0")) {
    throw invalidValue(name, text, "must be a string without null bytes");
  }
  return text;
}

function toPath(path, name) {
  if (typeof path === "string") return checkText(path, name);
  if (path instanceof Uint8Array) return checkText(Buffer.from(path).toString(), name);
  if (path?.href && path.protocol) return checkText(require("url").fileURLToPath(path), name);
  throw invalidType(name, "of type string or an instance of Buffer or URL", path);
}

// An empty table of Lua's is not an Array, but it has a length.
const isList = value => Array.isArray(value) || (typeof value === "object" && value?.length === 0);

// The arguments may be left out before the options. Only the options' own properties count.
function splitArguments(args, options) {
  if (!isList(args) && isGiven(args)) {
    if (typeof args !== "object") throw invalidType("args", "of type object", args);
    return splitArguments([], args);
  }
  if (options !== undefined) checkType(options, "options", "object");
  return [Array.from(args ?? []), { __proto__: null, ...options }];
}

function checkOptions(options) {
  for (const name of ["detached", "windowsHide", "windowsVerbatimArguments"]) {
    if (isGiven(options[name])) checkType(options[name], `options.${name}`, "boolean");
  }
  for (const name of ["uid", "gid"]) {
    const id = options[name];
    if (isGiven(id) && id !== (id | 0)) throw invalidType(`options.${name}`, "of type int32", id);
    if (id < 0) throw outOfRange(`options.${name}`, ">= 0", id);
  }
  const { argv0, shell, timeout } = options;
  if (isGiven(shell) && typeof shell !== "boolean" && typeof checkText(shell, "options.shell") !== "string") {
    throw invalidType("options.shell", "one of type boolean or string", shell);
  }
  if (isGiven(argv0)) checkText(checkType(argv0, "options.argv0", "string"), "options.argv0");
  if (isGiven(timeout) && !(Number.isInteger(timeout) && timeout >= 0)) {
    throw outOfRange("timeout", "an unsigned integer", timeout);
  }
}

function toKillSignal(signal) {
  if (!isGiven(signal)) return signalNumber("SIGTERM");
  if (typeof signal === "string" || typeof signal === "number") return signalNumber(signal);
  throw invalidType("options.killSignal", "one of type string or number", signal);
}

// Inherited properties count.
function listVariables(environment) {
  const pairs = [];
  for (const name in environment) {
    const value = environment[name];
    if (value !== undefined) pairs.push(checkText(`${name}=${value}`, `options.env['${name}']`));
  }
  return pairs;
}

// The result is what ChildProcess.prototype.spawn takes. Its `args` begin with the program's name for itself.
function describeCommand(file, ...rest) {
  checkText(checkType(file, "file", "string"), "file");
  if (file === "") throw invalidValue("file", file, "cannot be empty");
  const [given, options] = splitArguments(...rest);
  let args = Array.from(given, (word, index) => checkText(String(word), `args[${index}]`));
  checkOptions(options);
  if (options.shell) {
    args = ["-c", [file, ...args].join(" ")];
    file = options.shell === true ? "/bin/sh" : options.shell;
  }
  return Object.assign(options, {
    file,
    args: [options.argv0 ?? file, ...args],
    cwd: isGiven(options.cwd) ? toPath(options.cwd, "options.cwd") : undefined,
    envPairs: listVariables(options.env || process.env),
    killSignal: toKillSignal(options.killSignal),
  });
}

// For those that collect a child's output. Zero is a limit like any other.
function readMaxBuffer({ maxBuffer = 1024 * 1024 }) {
  if (maxBuffer === null) return Infinity;
  if (typeof maxBuffer === "number" && maxBuffer >= 0) return maxBuffer;
  throw outOfRange("options.maxBuffer", "a positive number", maxBuffer);
}

module.exports = { checkText, describeCommand, isList, readMaxBuffer, splitArguments, toPath };
