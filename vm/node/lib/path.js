// Paths by the rules of POSIX.
const { checkType } = require("internal/errors");
const { defineLazily } = require("internal/objects");
const { createPartFunctions } = require("internal/path/parts");

const SLASH = 0x2f;

const startsAtRoot = path => path.length > 0 && path.charCodeAt(0) === SLASH;
const simplify = path => binding.simplifyPath(path, false, startsAtRoot(path)) || ".";

function normalize(path) {
  const simple = simplify(checkType(path, "path", "string"));
  const endsWithSlash = path.length > 0 && path.charCodeAt(path.length - 1) === SLASH;
  return endsWithSlash && simple !== "/" ? `${simple}/` : simple;
}

function join(...paths) {
  let joined = "";
  for (let index = 0; index < paths.length; index++) {
    const path = checkType(paths[index], "path", "string");
    if (path !== "") joined = joined === "" ? path : `${joined}/${path}`;
  }
  return normalize(joined);
}

function resolve(...paths) {
  let joined = "";
  for (let index = paths.length - 1; index >= -1; index--) {
    const path = index < 0 ? process.cwd() : paths[index];
    if (typeof path !== "string") checkType(path, `paths[${index}]`, "string");
    if (path !== "") joined = joined === "" ? path : `${path}/${joined}`;
    if (startsAtRoot(path)) return binding.simplifyPath(joined, false, true);
  }
  return simplify(joined);
}

const withFinalSlash = path => (path === "/" ? path : `${path}/`);

function relative(from, to) {
  checkType(from, "from", "string");
  checkType(to, "to", "string");
  if (from === to) return "";
  from = withFinalSlash(resolve(from));
  to = withFinalSlash(resolve(to));
  let shared = 0; // The length of the folders that both paths begin with.
  for (let index = 0; index < from.length && from.charCodeAt(index) === to.charCodeAt(index); index++) {
    if (from.charCodeAt(index) === SLASH) shared = index + 1;
  }
  let way = "";
  for (let index = shared; index < from.length; index++) if (from.charCodeAt(index) === SLASH) way += "../";
  return (way + to.slice(shared)).slice(0, -1);
}

const toNamespacedPath = path => path;

const posix = {
  resolve,
  normalize,
  isAbsolute: path => startsAtRoot(checkType(path, "path", "string")),
  join,
  relative,
  toNamespacedPath,
  _makeLong: toNamespacedPath,
  ...createPartFunctions({
    sep: "/",
    isSeparator: code => code === SLASH,
    rootLength: path => (startsAtRoot(path) ? 1 : 0),
    nameStart: () => 0,
  }),
  matchesGlob: (path, pattern) => require("internal/path/glob").matchesGlob(path, pattern, false),
  sep: "/",
  delimiter: ":",
};
posix.posix = posix;

module.exports = defineLazily(posix, { win32: () => require("path/win32") });
