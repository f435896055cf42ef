// How the functions of `fs` read their arguments.
const { fs: constants } = require("internal/constants");
const { decode, normalize } = require("internal/encodings");
const { checkInteger, invalidType, invalidValue } = require("internal/errors");

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
const BASIC_FLAGS = { r: O_RDONLY, w: O_WRONLY | O_CREAT | O_TRUNC, a: O_WRONLY | O_CREAT | O_APPEND };

exports.toPath = (path, name = "path") => {
  if (path instanceof Uint8Array) path = decode(path);
  else if (path?.href && path.protocol) path = require("url").fileURLToPath(path);
  if (typeof path !== "string") throw invalidType(name, "of type string or an instance of Buffer or URL", path);
  if (path.includes("\0")) throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
};

exports.toDescriptor = fd => checkInteger(fd, "fd", 0, 2 ** 31 - 1);

exports.toFlags = flags => {
  if (typeof flags === "number") return flags;
  const [, basic, modifier, plus] = /^([rwa])([xs]?)(\+?)$/.exec(flags ?? "r") ?? [];
  if (!basic) throw invalidValue("flags", flags);
  return (plus ? (BASIC_FLAGS[basic] & ~O_WRONLY) | O_RDWR : BASIC_FLAGS[basic]) | { x: O_EXCL, s: O_SYNC }[modifier];
};

exports.toMode = mode => {
  if (typeof mode !== "string") return checkInteger(mode, "mode", 0, 2 ** 32 - 1);
  if (!/^[0-7]+$/.test(mode)) throw invalidValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  return parseInt(mode, 8);
};

exports.toOptions = options => {
  if (typeof options === "string") options = { encoding: options };
  if (options?.encoding && options.encoding !== "buffer") normalize(options.encoding);
  return options ?? {};
};

exports.toSeconds = time => {
  const seconds = time instanceof Date ? time / 1000 : Number(time);
  if (!Number.isFinite(seconds)) throw invalidType("time", "an instance of Date or a time in seconds", time);
  return seconds;
};
