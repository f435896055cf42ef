// The functions of `path` that take a path apart and put it together. They are the same for POSIX and Windows, but for
// what separates names, and for how long the root of a path is.
const { checkType } = require("internal/errors");

const DOT = 0x2e;

// `nameStart` says where the first name could begin, which is after a drive but within the name of a share.
exports.createPartFunctions = ({ sep, isSeparator, rootLength, nameStart }) => {
  function endOfLastName(path, floor) {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function startOfName(path, end, floor) {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  // It is `end` if the name has no extension. A dot at the start begins none, and neither does the second of "..".
  function startOfExtension(path, start, end) {
    let dot = end - 1;
    while (dot > start && path.charCodeAt(dot) !== DOT) dot--;
    const isParent = end - start === 2 && path.charCodeAt(start) === DOT;
    return dot > start && !isParent ? dot : end;
  }

  return {
    dirname(path) {
      const root = rootLength(checkType(path, "path", "string"));
      const start = startOfName(path, endOfLastName(path, root), root);
      if (sep === "/" && root === 1 && start === 2) return "//"; // POSIX lets that mean something else than "/".
      return path.slice(0, Math.max(start - 1, root)) || ".";
    },

    basename(path, suffix = "") {
      checkType(suffix, "suffix", "string");
      const floor = nameStart(checkType(path, "path", "string"));
      const end = endOfLastName(path, floor);
      const name = path.slice(startOfName(path, end, floor), end);
      if (suffix === "") return name;
      if (suffix === path) return "";
      return name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    },

    extname(path) {
      const floor = nameStart(checkType(path, "path", "string"));
      const end = endOfLastName(path, floor);
      return path.slice(startOfExtension(path, startOfName(path, end, floor), end), end);
    },

    parse(path) {
      const root = rootLength(checkType(path, "path", "string"));
      const end = endOfLastName(path, root);
      const start = startOfName(path, end, root);
      const dot = startOfExtension(path, start, end);
      return {
        root: path.slice(0, root),
        dir: path.slice(0, Math.max(start - 1, root)),
        base: path.slice(start, end),
        ext: path.slice(dot, end),
        name: path.slice(start, dot),
      };
    },

    format(parts) {
      const { root, dir, base, name, ext } = checkType(parts, "pathObject", "object");
      const file = base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
      return dir && dir !== root ? `${dir}${sep}${file}` : `${root || ""}${file}`;
    },
  };
};
