// Paths by the rules of Windows. A path may begin with a device: a drive like "C:", or a share like "\\host\name".
const { checkType } = require("internal/errors");
const { createPartFunctions } = require("internal/path/parts");

const isSeparator = code => code === 0x2f || code === 0x5c;
const hasDrive = path => /^[a-z]:/i.test(path);

// The device is tidy, and the root, which is the device and one separator, is as it was written.
function split(path) {
  const [root, host, share, drive = "", separator] = /^(?:[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)|([a-z]:))?([\\/])?/i.exec(
    path,
  );
  // In "\\.\name" and "\\?\name", the name is no share.
  if (host === "." || host === "?") return { root, device: `\\\\${host}`, isAbsolute: true, rest: path.slice(3) };
  const device = host ? `\\\\${host}\\${share}` : drive;
  return { root, device, isAbsolute: Boolean(host || separator), rest: path.slice(root.length) };
}

function normalize(path) {
  const { device, isAbsolute, rest } = split(checkType(path, "path", "string"));
  let simple = binding.simplifyPath(rest, true, isAbsolute) || ".";
  if (simple !== "\\" && isSeparator(path.charCodeAt(path.length - 1))) simple += "\\";
  // A relative path must not come to look like one on a drive.
  const couldSeemAbsolute = !device && !isAbsolute && (hasDrive(simple) || /:([\\/]|$)/.test(path));
  return couldSeemAbsolute ? `.\\${simple}` : device + simple;
}

function join(...paths) {
  const parts = paths.filter(path => checkType(path, "path", "string") !== "");
  const joined = parts.join("\\");
  const beginsShare = /^[\\/]{2}[^\\/]/.test(parts[0]); // Only the first can: joining must not make one.
  return normalize(beginsShare ? joined : joined.replace(/^[\\/]{2,}/, "\\"));
}

// Windows keeps a working directory for each drive, in the environment.
function workingDirectory(device) {
  if (!device) return process.cwd();
  const path = process.env[`=${device}`] || process.cwd();
  return path[2] === "\\" && path.slice(0, 2).toLowerCase() !== device.toLowerCase() ? `${device}\\` : path;
}

function resolve(...paths) {
  let device = "";
  let isAbsolute = false;
  let rest = "";
  for (let index = paths.length - 1; index >= -1 && !(device && isAbsolute); index--) {
    const part = split(index < 0 ? workingDirectory(device) : checkType(paths[index], `paths[${index}]`, "string"));
    if (device && part.device && part.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= part.device;
    if (!isAbsolute) rest = `${part.rest}\\${rest}`;
    isAbsolute ||= part.isAbsolute;
  }
  return device + binding.simplifyPath(rest, true, isAbsolute) || ".";
}

function relative(from, to) {
  checkType(from, "from", "string");
  checkType(to, "to", "string");
  const [left, right] = [from, to].map(path => resolve(path).split("\\").filter(Boolean));
  let shared = 0;
  while (shared < left.length && left[shared].toLowerCase() === right[shared]?.toLowerCase()) shared++;
  if (shared === 0 && left.length > 0 && right.length > 0) return resolve(to);
  return left.slice(shared).fill("..").concat(right.slice(shared)).join("\\");
}

function toNamespacedPath(path) {
  if (typeof path !== "string" || path === "") return path;
  const resolved = resolve(path);
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  if (/^[a-z]:\\/i.test(resolved)) return `\\\\?\\${resolved}`;
  return resolved.length > 2 ? resolved : path;
}

module.exports = {
  resolve,
  normalize,
  isAbsolute: path => split(checkType(path, "path", "string")).isAbsolute,
  join,
  relative,
  toNamespacedPath,
  _makeLong: toNamespacedPath,
  ...createPartFunctions({
    sep: "\\",
    isSeparator,
    rootLength: path => split(path).root.length,
    nameStart: path => (hasDrive(path) ? 2 : 0),
  }),
  matchesGlob: (path, pattern) => require("internal/path/glob").matchesGlob(path, pattern, true),
  sep: "\\",
  delimiter: ";",
  posix: require("path"),
};
module.exports.win32 = module.exports;
