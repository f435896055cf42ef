// https://url.spec.whatwg.org/#url-parsing, by cutting the text into its parts. In a record, `host`, `query` and
// `fragment` are null if absent, and the path is one string.
const { parseHost } = require("internal/url/hosts");
const {
  encodeControls,
  encodeFragment,
  encodePath,
  encodeQuery,
  encodeSpecialQuery,
  encodeUserInfo,
} = require("internal/url/percent");

const DEFAULT_PORTS = new Map([
  ["file", ""],
  ["ftp", "21"],
  ["http", "80"],
  ["https", "443"],
  ["ws", "80"],
  ["wss", "443"],
]);

const isSpecial = url => DEFAULT_PORTS.has(url.scheme);
const hasOpaquePath = url => url.host === null && !url.path.startsWith("/");
const parseQuery = (url, text) => (isSpecial(url) ? encodeSpecialQuery : encodeQuery)(text);

function parsePort(url, digits) {
  if (!/^\d*$/.test(digits) || digits > 0xffff) return null;
  const port = digits && `${Number(digits)}`;
  return port === DEFAULT_PORTS.get(url.scheme) ? "" : port;
}

// It is empty, or begins with a slash.
function parsePath(url, text) {
  if (text === "") return isSpecial(url) ? "/" : "";
  const kept = [],
    segments = text.split(isSpecial(url) ? /[/\\]/ : "/").slice(1);
  segments.forEach((segment, index) => {
    const dots = segment.replace(/%2e/gi, ".");
    if (dots === "..") kept.pop();
    if (dots !== "." && dots !== "..") kept.push(encodePath(segment));
    else if (index === segments.length - 1) kept.push("");
  });
  return `/${kept.join("/")}`;
}

function parseAuthority(url, text) {
  if (url.scheme === "file") {
    const host = text && parseHost(text, true);
    url.host = host === "localhost" ? "" : host;
    return host !== null;
  }
  const [, username = "", password = "", host, port = ""] = /^(?:([^:]*)(?::(.*))?@)?(\[.*\]|[^:]*)(?::(.*))?$/s.exec(
    text,
  );
  Object.assign(url, {
    username: encodeUserInfo(username),
    password: encodeUserInfo(password),
    host: parseHost(host, isSpecial(url)),
    port: parsePort(url, port),
  });
  return url.host !== null && url.port !== null && (host !== "" || text === "");
}

// All between the scheme and the query. The base is null unless the text is relative to it.
function parseHierarchy(url, text, base) {
  if (isSpecial(url)) text = text.replaceAll("\\", "/");
  const needsHost = isSpecial(url) && url.scheme !== "file";
  if (text.startsWith("//") || (needsHost && !base)) {
    const [, authority, path] = (needsHost ? /^\/*([^/]*)(.*)$/s : /^\/\/([^/]*)(.*)$/s).exec(text);
    url.path = parsePath(url, path);
    return parseAuthority(url, authority);
  }
  if (base) Object.assign(url, { username: base.username, password: base.password, host: base.host, port: base.port });
  else if (url.scheme === "file") url.host = "";
  if (text.startsWith("/")) url.path = parsePath(url, text);
  else if (!base) url.path = url.scheme === "file" ? parsePath(url, `/${text}`) : encodeControls(text);
  else if (text === "") Object.assign(url, { path: base.path, query: url.query ?? base.query });
  else url.path = parsePath(url, `${base.path.slice(0, Math.max(base.path.lastIndexOf("/"), 0))}/${text}`);
  return true;
}

// Null if it is invalid.
function parse(input, base) {
  const text = input.toWellFormed().replace(/^[\0- ]+|[\0- ]+$|[\t\n\r]/g, "");
  const [, scheme, middle, query, fragment] = /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text);
  if (!scheme && (!base || (hasOpaquePath(base) && !text.startsWith("#")))) return null;
  const url = { scheme: scheme?.toLowerCase() ?? base.scheme, username: "", password: "", host: null, port: "" };
  url.query = query === undefined ? null : parseQuery(url, query);
  url.fragment = fragment === undefined ? null : encodeFragment(fragment);
  const isRelative = !scheme || (isSpecial(url) && url.scheme === base?.scheme);
  return parseHierarchy(url, middle, isRelative ? base : null) ? url : null;
}

function serialize({ scheme, username, password, host, port, path, query, fragment }) {
  const credentials = username || password ? `${username}${password && `:${password}`}@` : "";
  const authority =
    host === null ? (path.startsWith("//") ? "/." : "") : `//${credentials}${host}${port && `:${port}`}`;
  return `${scheme}:${authority}${path}${query === null ? "" : `?${query}`}${fragment === null ? "" : `#${fragment}`}`;
}

module.exports = { hasOpaquePath, isSpecial, parse, parsePath, parsePort, parseQuery, serialize };
