// `url.parse` and its kin, which are older than the URL Standard and more lenient.
const { checkType, invalidType } = require("internal/errors");
const { escapeAscii } = require("internal/url/form");
const { invalidUrl } = require("internal/url/url");

const FIELDS = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");
const MAX_HOST_LENGTH = 255;

const isSlashed = protocol => /^(https?|ftp|gopher|file|wss?):?$/.test(protocol);
const isBlank = character => character <= " " || character === "\xa0" || character === "\ufeff";

function Url() {
  for (const name of FIELDS) this[name] = null;
}

function trim(text) {
  let [start, end] = [0, text.length];
  while (start < end && isBlank(text[start])) start++;
  while (start < end && isBlank(text[end - 1])) end--;
  return text.slice(start, end);
}

function checkHostname(name, isIPv6, input) {
  if (name.length > MAX_HOST_LENGTH || name === "") return "";
  const ascii = isIPv6 ? name.toLowerCase() : binding.domainToAscii(name.toLowerCase());
  if (ascii === "" || /[\0\t\n\r #%/<>?@\\^|]/.test(ascii) || (!isIPv6 && /[:[\]]/.test(ascii)))
    throw invalidUrl(input);
  return ascii;
}

// Returns what follows the host, which ends early at any character that cannot be in one.
function parseAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, "");
  const start = authority.lastIndexOf("@") + 1;
  if (start > 0) url.auth = decodeURIComponent(authority.slice(0, start - 1));
  const [, host, stray] = /^([^ "%';<>\\^`{|}]*)(.*)$/s.exec(authority.slice(start));
  let rest = stray + text.slice(end);
  url.host = host;
  url.parseHost();
  let name = url.hostname ?? "";
  const isIPv6 = name.startsWith("[") && name.endsWith("]");
  if (!isIPv6 && name.includes(":")) {
    rest = `/${name.slice(name.indexOf(":"))}${rest}`;
    name = name.slice(0, name.indexOf(":"));
  }
  name = checkHostname(name, isIPv6, input);
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = isIPv6 ? name.slice(1, -1) : name;
  return isIPv6 && !rest.startsWith("/") ? `/${rest}` : rest;
}

// Fills in what follows from the other fields.
function complete(url) {
  if (isSlashed(url.protocol) && url.hostname && !url.pathname) url.pathname = "/";
  url.path = (url.pathname ?? "") + (url.search ?? "") || null;
  url.href = url.format();
  return url;
}

Url.prototype.parse = function (input, parsesQuery, slashesDenoteHost) {
  let rest = trim(checkType(input, "url", "string")).replace(/^[^?#]*/, start => start.replaceAll("\\", "/"));
  const isPlainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^?#@\s]*(\?[^#\s]*)?$/.test(rest);
  this.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(this.protocol?.length);
  if (this.protocol !== "javascript:" && !isPlainPath) {
    if (rest.startsWith("//") && (this.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      this.slashes = true;
      rest = rest.slice(2);
    }
    if (this.slashes || (this.protocol && !isSlashed(this.protocol))) rest = parseAuthority(this, rest, input);
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escapeAscii);
  }
  const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  const query = search?.slice(1) ?? null;
  Object.assign(this, { hash, search, pathname: pathname || null });
  this.query = parsesQuery ? require("querystring").parse(query) : query;
  return complete(this);
};

Url.prototype.parseHost = function () {
  const [, name, port] = /^(.*?)(?::(\d*))?$/s.exec(this.host);
  if (port) this.port = port;
  if (name) this.hostname = name;
};

function formatHost({ auth, host, hostname, port }) {
  if (!host && !hostname) return "";
  const credentials = auth ? `${encodeURIComponent(auth).replaceAll("%3A", ":")}@` : "";
  if (host) return credentials + host;
  const needsBrackets = hostname.includes(":") && !(hostname.startsWith("[") && hostname.endsWith("]"));
  return credentials + (needsBrackets ? `[${hostname}]` : hostname) + (port ? `:${port}` : "");
}

Url.prototype.format = function () {
  const marked = (mark, part) => (!part || part.startsWith(mark) ? part || "" : mark + part);
  const protocol = !this.protocol || this.protocol.endsWith(":") ? this.protocol || "" : `${this.protocol}:`;
  const query =
    typeof this.query === "object" && this.query !== null ? require("querystring").stringify(this.query) : "";
  let host = formatHost(this);
  let pathname = (this.pathname || "").replace(/[?#]/g, escapeAscii);
  if (this.slashes || (host && isSlashed(protocol))) {
    pathname = marked("/", pathname);
    host = `//${host}`;
  } else if (protocol === "file:") {
    host = "//";
  }
  return protocol + host + pathname + marked("?", this.search || query).replaceAll("#", "%23") + marked("#", this.hash);
};

// Takes out "." and "..". Only a relative path keeps those that lead above its start.
function removeDots(path, mayGoAbove) {
  const isAbsolute = path.startsWith("/");
  const segments = path.split("/").slice(isAbsolute ? 1 : 0);
  const kept = [];
  for (const segment of segments) {
    if (segment !== "." && segment !== "..") kept.push(segment);
    else if (segment === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (segment === ".." && mayGoAbove && !isAbsolute) kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push("");
  return (isAbsolute ? "/" : "") + kept.join("/");
}

const mergePaths = (base, path) => (path.startsWith("/") ? path : base.slice(0, base.lastIndexOf("/") + 1) + path);

function adoptHost(url, { host, hostname, port }) {
  Object.assign(url, { host, hostname, port });
}

// For a scheme such as "mailto:", where what was taken for the host is only the first segment of the path.
function resolveRootless(url, relative) {
  const wholePath = ({ host, pathname }) => (host ?? "") + (pathname ?? "");
  const [base, path] = [wholePath(url), wholePath(relative)];
  if (relative.protocol && relative.host) url.auth = relative.auth;
  const merged = path === "" ? base : removeDots(relative.protocol ? path : mergePaths(base, path), false);
  const [, auth, host, pathname] = /^(?:([^/@]+)@)?([^/]*)(.*)$/s.exec(merged);
  Object.assign(url, { auth: auth ?? url.auth, host, hostname: host, port: null, pathname: pathname || null });
}

function resolveHierarchy(url, relative) {
  if (relative.host || relative.host === "") {
    if (url.host !== relative.host || relative.auth) url.auth = relative.auth;
    adoptHost(url, relative);
    url.pathname = relative.pathname;
  } else if (relative.pathname) {
    url.pathname = mergePaths(url.pathname ?? (url.host ? "/" : ""), relative.pathname);
  }
  if (url.pathname) url.pathname = removeDots(url.pathname, !url.protocol || isSlashed(url.protocol)) || null;
}

// For a reference with a scheme of its own. One that needs a host and has none takes its first segment for it.
function switchProtocol(relative) {
  const url = Object.assign(new Url(), relative);
  if (isSlashed(url.protocol) && !url.host && url.protocol !== "file:") {
    const [, host, pathname] = /^\/*([^/]*)(.*)$/s.exec(url.pathname ?? "");
    Object.assign(url, { host, hostname: host, pathname: pathname || "/" });
  }
  return url;
}

Url.prototype.resolveObject = function (reference) {
  const relative = typeof reference === "string" ? parse(reference, false, true) : reference;
  let url = Object.assign(new Url(), this, { hash: relative.hash });
  if (relative.href === "") return complete(url);
  if (relative.slashes && !relative.protocol) return complete(Object.assign(url, relative, { protocol: url.protocol }));
  if (relative.protocol && relative.protocol !== url.protocol) {
    url = switchProtocol(relative);
    if (isSlashed(url.protocol)) url.slashes ||= this.slashes;
    return complete(url);
  }
  if (relative.host || relative.pathname || relative.search !== null) {
    Object.assign(url, { search: relative.search, query: relative.query });
  }
  url.slashes ||= relative.slashes;
  if (url.protocol && !isSlashed(url.protocol) && !url.slashes) resolveRootless(url, relative);
  else resolveHierarchy(url, relative.slashes || relative.host ? relative : { pathname: relative.pathname });
  return complete(url);
};

Url.prototype.resolve = function (reference) {
  return this.resolveObject(parse(reference, false, true)).format();
};

function parse(input, parsesQuery, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parsesQuery, slashesDenoteHost);
}

function format(url) {
  if (typeof url === "string") return parse(url).format();
  if (typeof url !== "object" || url === null) throw invalidType("urlObject", "one of type object or string", url);
  return Url.prototype.format.call(url);
}

module.exports = {
  format,
  parse,
  resolve: (base, reference) => parse(base, false, true).resolve(reference),
  resolveObject: (base, reference) => (base ? parse(base, false, true).resolveObject(reference) : reference),
  Url,
};
