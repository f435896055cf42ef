// Paths and names that are strings, or bytes if they are not UTF-8.
const { decode, toBytes } = require("internal/encodings");
const path = require("path");

const isText = name => typeof name === "string";

// In Latin-1 each byte is a character, and those that `path` cares about keep their meaning.
const toLatin1 = name => decode(toBytes(name), "latin1");
const onBytesToo =
  operation =>
  (...names) =>
    names.every(isText) ? operation(...names) : toBytes(operation(...names.map(toLatin1)), "latin1");

const concatenate = onBytesToo((first, second) => first + second);
const dirname = onBytesToo(path.dirname);
const resolveFrom = onBytesToo(path.resolve);

// After a symbolic link, ".." does not undo the name before it. So a path that has one is left as it is.
const childOf = onBytesToo((folder, name) =>
  /(^|\/)\.\.(\/|$)/.test(folder) ? `${folder.replace(/\/+$/, "")}/${name}` : path.join(folder, name),
);

function resolve(...names) {
  const isAbsolute = names.some(name => name[0] === "/" || name[0] === "/".charCodeAt(0));
  return isAbsolute ? resolveFrom(...names) : resolveFrom(process.cwd(), ...names);
}

// Whether one resolved path is the other, or lies below it.
const isWithin = (inner, outer) => `${toLatin1(inner)}/`.startsWith(toLatin1(outer).replace(/\/?$/, "/"));

// A name as a script has asked for it.
function present(name, encoding) {
  if (encoding === "buffer") return require("internal/buffer/class").toBuffer(toBytes(name));
  return isText(name) && (!encoding || encoding === "utf8") ? name : decode(toBytes(name), encoding);
}

module.exports = { childOf, concatenate, dirname, isWithin, present, resolve, toLatin1 };
