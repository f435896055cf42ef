// Node's `url`: the standard's classes, paths of files, and the interface from before the standard.
const { checkType, missingArguments } = require("internal/errors");
const { defineLazily } = require("internal/objects");
const { fileURLToPath, pathToFileURL } = require("internal/url/files");
const { URL, URLSearchParams } = require("internal/url/url");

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
