// Node's `url`: the standard's classes, paths of files, and the interface from before the standard.
const { checkType, coded, invalidType, invalidValue, missingArguments } = require("internal/errors");
const { defineLazily } = require("internal/objects");
const { escapeAscii } = require("internal/url/form");
const { URL, URLSearchParams } = require("internal/url/url");

// Also one of another realm or of a package, but not what `url.parse` gives.
const isUrl = value => Boolean(value?.href && value.protocol) && value.auth === undefined && value.path === undefined;

const invalidFilePath = complaint => coded(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${complaint}`);

function toWindowsPath({ hostname, pathname }) {
  if (/%2f|%5c/i.test(pathname)) throw invalidFilePath("must not include encoded \\ or / characters");
  const path = decodeURIComponent(pathname.replaceAll("/", "\\"));
  if (hostname) return `\\\\${domainToUnicode(hostname)}${path}`;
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

// The parser encodes the rest.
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

function domainToASCII(domain) {
  if (arguments.length === 0) throw missingArguments("domain");
  return binding.parseHost(`${domain}`.toWellFormed().replace(/[/\\?#].*|[\t\n\r]/gs, ""));
}

function domainToUnicode(...values) {
  return binding.domainToUnicode(domainToASCII(...values));
}

function urlToHttpOptions(url) {
  checkType(url, "url", "object");
  const { protocol, hostname, port, pathname, search, hash, href, username, password } = url;
  return {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.startsWith("[") ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ""}${search || ""}`,
    href,
    ...(port !== "" && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

function formatStandard(url, options) {
  const { auth, fragment, search, unicode } = options ? checkType(options, "options", "object") : {};
  const copy = new URL(url.href);
  if (!(auth ?? true)) copy.username = copy.password = "";
  if (!(fragment ?? true)) copy.hash = "";
  if (!(search ?? true)) copy.search = "";
  const { href, hostname, protocol, username, password } = copy;
  if (!unicode || !hostname) return href;
  const start = href.indexOf(username || password ? "@" : "/", protocol.length + 1) + 1;
  return href.slice(0, start) + binding.domainToUnicode(hostname) + href.slice(start + hostname.length);
}

function format(url, options) {
  return url instanceof URL ? formatStandard(url, options) : require("internal/url/legacy").format(url);
}

const fromLegacy = name => () => require("internal/url/legacy")[name];

module.exports = defineLazily(
  { domainToASCII, domainToUnicode, fileURLToPath, format, pathToFileURL, URL, URLSearchParams, urlToHttpOptions },
  {
    parse: fromLegacy("parse"),
    resolve: fromLegacy("resolve"),
    resolveObject: fromLegacy("resolveObject"),
    Url: fromLegacy("Url"),
  },
);
