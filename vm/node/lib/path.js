// Paths by the rules of POSIX, and as `path.win32` by those of Windows. They differ in their separators and roots.
const { checkType } = require("internal/errors");

const checkPath = (path, name = "path") => checkType(path, name, "string");

// `separators` matches one or more; `rootPattern` matches at the start of any path, if only the empty string.
function createFlavor({ sep, delimiter, separators, rootPattern, isAbsolute, fold }) {
  const isSeparator = character => character === "/" || character === sep;
  const rootOf = path => rootPattern.exec(path)[0];
  const partsOf = path => path.slice(rootOf(path).length).split(separators);
  const tidyRoot = path => rootOf(path).replaceAll("/", sep);

  function simplify(path) {
    const kept = [];
    for (const part of partsOf(path)) {
      if (part === "" || part === ".") continue;
      if (part !== "..") kept.push(part);
      else if (kept.length > 0 && kept[kept.length - 1] !== "..") kept.pop();
      else if (!isAbsolute(path)) kept.push(part);
    }
    return kept.join(sep);
  }

  // Where the last name begins and ends.
  function lastName(path) {
    const first = rootOf(path).length;
    let end = path.length;
    while (end > first && isSeparator(path[end - 1])) end--;
    let begin = end;
    while (begin > first && !isSeparator(path[begin - 1])) begin--;
    return [begin, end];
  }

  const directoryOf = path => path.slice(0, Math.max(lastName(path)[0] - 1, rootOf(path).length));

  const flavor = {
    sep,
    delimiter,
    isAbsolute: path => isAbsolute(checkPath(path)),
    toNamespacedPath: path => path,
    dirname: path => directoryOf(checkPath(path)) || ".",

    normalize(path) {
      const rest = simplify(checkPath(path)) || (isAbsolute(path) ? "" : ".");
      return tidyRoot(path) + rest + (rest !== "" && isSeparator(path[path.length - 1]) ? sep : "");
    },
    join: (...paths) => flavor.normalize(paths.filter(path => checkPath(path) !== "").join(sep)),
    resolve(...paths) {
      let path = "";
      for (let index = paths.length - 1; index >= -1 && !isAbsolute(path); index--) {
        const prefix = index < 0 ? process.cwd() : checkPath(paths[index], `paths[${index}]`);
        if (prefix !== "") path = prefix + sep + path;
      }
      return tidyRoot(path) + simplify(path);
    },
    relative(from, to) {
      from = flavor.resolve(checkPath(from, "from"));
      to = flavor.resolve(checkPath(to, "to"));
      if (fold(rootOf(from)) !== fold(rootOf(to))) return to;
      const [left, right] = [from, to].map(path => partsOf(path).filter(Boolean));
      let shared = 0;
      while (shared < left.length && shared < right.length && fold(left[shared]) === fold(right[shared])) shared++;
      return left.slice(shared).fill("..").concat(right.slice(shared)).join(sep);
    },
    basename(path, suffix = "") {
      const name = checkPath(path).slice(...lastName(path));
      if (checkPath(suffix, "suffix") === path) return "";
      return suffix !== "" && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    },
    extname(path) {
      const name = flavor.basename(path);
      const dot = name.lastIndexOf(".");
      return dot > 0 && name !== ".." ? name.slice(dot) : "";
    },
    parse(path) {
      const base = flavor.basename(path),
        ext = flavor.extname(path);
      return { root: rootOf(path), dir: directoryOf(path), base, ext, name: base.slice(0, base.length - ext.length) };
    },
    format(parts) {
      const { root, dir, base, name, ext } = checkType(parts, "pathObject", "object");
      const file = base || (name || "") + (ext && !ext.startsWith(".") ? "." : "") + (ext || "");
      return dir && dir !== root ? dir + sep + file : (root || "") + file;
    },
  };
  return flavor;
}

const posix = createFlavor({
  sep: "/",
  delimiter: ":",
  separators: "/",
  rootPattern: /^\/?/,
  isAbsolute: path => path.startsWith("/"),
  fold: name => name,
});
const win32 = createFlavor({
  sep: "\\",
  delimiter: ";",
  separators: /[\\/]/,
  rootPattern: /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+|[a-z]:)?[\\/]?/i,
  isAbsolute: path => /^(?:[a-z]:)?[\\/]/i.test(path),
  fold: name => name.toLowerCase(),
});

Object.assign(win32, { posix, win32 });
module.exports = Object.assign(posix, { posix, win32 });
