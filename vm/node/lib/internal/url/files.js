// Between file: URLs and paths, of POSIX or of Windows.
const { checkType, coded, invalidType, invalidValue } = require("internal/errors");
const { escapeAscii } = require("internal/url/form");
const { URL } = require("internal/url/url");

// A URL from another realm or from a package passes too. What `url.parse` gives does not: it has `auth` and `path`.
const isUrl = value => Boolean(value?.href && value.protocol) && value.auth === undefined && value.path === undefined;

const invalidFilePath = complaint => coded(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${complaint}`);

function toWindowsPath({ hostname, pathname }) {
  if (/%2f|%5c/i.test(pathname)) throw invalidFilePath("must not include encoded \\ or / characters");
  const path = decodeURIComponent(pathname.replaceAll("/", "\\"));
  if (hostname) return `\\\\${require("url").domainToUnicode(hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw invalidFilePath("must be absolute");
  return path.slice(1);
}

function fileURLToPath(url, options = undefined) {
  if (typeof url === "string") url = new URL(url);
  if (!isUrl(url)) throw invalidType("path", "of type string or an instance of URL", url);
  if (url.protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (options?.windows) return toWindowsPath(url);
  if (url.hostname) {
    throw coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  }
  if (/%2f/i.test(url.pathname)) throw invalidFilePath("must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}

// This escapes what URL's parser would drop or take for syntax. The parser escapes the other characters.
const fileUrl = (host, path) => new URL(`file://${host}${path.replace(/[\0- "#%?[\\\]^|~]/g, escapeAscii)}`);

function fromNetworkPath(path) {
  const [, host, rest] = /^\\\\(?:\?\\UNC\\)?([^\\]*)(\\.*)?$/s.exec(path);
  if (rest === undefined) throw invalidValue("path", path, "Missing UNC resource path");
  if (host === "") throw invalidValue("path", path, "Empty UNC servername");
  return fileUrl(host, rest.replaceAll("\\", "/"));
}

function pathToFileURL(path, options = undefined) {
  checkType(path, "path", "string");
  const isWindows = Boolean(options?.windows);
  if (isWindows && /^\\\\\?\\[a-z]:/i.test(path)) path = path.slice("\\\\?\\".length);
  if (isWindows && path.startsWith("\\\\")) return fromNetworkPath(path);
  const absolute = isWindows
    ? `/${require("path").win32.resolve(path).replaceAll("\\", "/")}`
    : require("path").resolve(path);
  const isFolder = path.endsWith("/") || (isWindows && path.endsWith("\\"));
  return fileUrl("", isFolder && !absolute.endsWith("/") ? `${absolute}/` : absolute);
}

module.exports = { fileURLToPath, pathToFileURL };
