// How the functions of `fs` read their arguments.
const { find, isUint8Array } = require("internal/encodings");
const errors = require("internal/errors");
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = require("internal/fs/constants");

const { abortError, checkInt32, checkInteger, checkSignal, checkType, checkUint32 } = errors;
const { invalidType, invalidValue, outOfRange } = errors;

const isUrl = value => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

// A string, or a copy of the bytes, which need not be UTF-8.
exports.toPath = (value, name = "path") => {
  const path = typeof value === "object" && isUrl(value) ? require("url").fileURLToPath(value) : value;
  const isText = typeof path === "string";
  if (!isText && !isUint8Array(path)) throw invalidType(name, "of type string or an instance of Buffer or URL", path);
  if (path.includes(isText ? "\0" : 0)) {
    throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }
  return isText ? path : new Uint8Array(path);
};

exports.toDescriptor = fd => checkInt32(fd, "fd", 0);

const FLAGS = new Map();
for (const [letter, access, flags, modifiers] of [
  ["r", O_RDONLY, 0, { s: O_SYNC }],
  ["w", O_WRONLY, O_CREAT | O_TRUNC, { x: O_EXCL }],
  ["a", O_WRONLY, O_CREAT | O_APPEND, { x: O_EXCL, s: O_SYNC }],
]) {
  for (const [modifier, extra] of Object.entries({ "": 0, ...modifiers })) {
    for (const name of [letter + modifier, modifier + letter]) {
      FLAGS.set(name, access | flags | extra).set(`${name}+`, O_RDWR | flags | extra);
    }
  }
}

exports.toFlags = flags => {
  if (typeof flags === "number") return checkInt32(flags, "flags");
  const number = FLAGS.get(flags ?? "r");
  if (number === undefined) throw invalidValue("flags", flags);
  return number;
};

exports.toMode = (mode, name = "mode") => {
  if (typeof mode !== "string") return checkUint32(mode, name);
  if (!/^[0-7]+$/.test(mode)) throw invalidValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
  return checkUint32(parseInt(mode, 8), name);
};

// The mode of `access` or of `copyFile`, which is three bits.
exports.toModeBits = mode => {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== "number") throw invalidType("mode", "of type number", mode);
  if (!(mode >= 0 && mode <= 7)) throw outOfRange("mode", "an integer >= 0 && <= 7", mode);
  return Math.trunc(mode);
};

exports.toOwners = (uid, gid) => [checkInteger(uid, "uid", -1, 2 ** 32 - 1), checkInteger(gid, "gid", -1, 2 ** 32 - 1)];

// A negative number means now, as it does in Node.
exports.toSeconds = (time, name = "time") => {
  if (typeof time === "string" && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (binding.classOf(time) === "Date" && !Number.isNaN(time.getTime())) return time.getTime() / 1000;
  throw invalidType(name, "an instance of Date or an Time in seconds", time);
};

const NO_OPTIONS = Object.freeze({ __proto__: null });

// For a function whose options may be just an encoding.
exports.toOptions = options => {
  if (options === undefined || options === null || typeof options === "function") return NO_OPTIONS;
  if (typeof options === "string") options = { encoding: options };
  if (typeof options !== "object") throw invalidType("options", "one of type string or object", options);
  const { encoding, signal } = options;
  if (encoding && encoding !== "buffer" && (typeof encoding !== "string" || !find(encoding))) {
    throw invalidValue("encoding", encoding, "is invalid encoding");
  }
  checkSignal(signal);
  return options;
};

exports.readBoolean = (options, name, fallback = false) =>
  options[name] === undefined ? fallback : checkType(options[name], `options.${name}`, "boolean");

exports.throwIfAborted = signal => {
  if (signal?.aborted) throw abortError(signal);
};
