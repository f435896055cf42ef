const { checkType, coded, invalidType, withMissing } = require("internal/errors");
const { URL, URLSearchParams } = require("internal/url/classes");
const { parseHost } = require("internal/url/hosts");
const { encodeFilePath } = require("internal/url/percent");

function fileURLToPath(url) {
  if (typeof url === "string") url = new URL(url);
  if (!url?.href) throw invalidType("path", "of type string or an instance of URL", url);
  if (url.protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname)
    throw coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname))
    throw coded(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}

function pathToFileURL(path) {
  const absolute = require("path").resolve(path);
  return new URL(`file://${encodeFilePath(absolute)}${path.endsWith("/") && absolute !== "/" ? "/" : ""}`);
}

// The rest is the interface from before the URL Standard.
const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;

class Url {
  format() {
    return format(this);
  }
  resolve(relative) {
    return resolve(this.href, relative);
  }
}

function parse(text, parsesQuery, slashesDenoteHost) {
  const [, scheme, middle, question, hash = null] = /^([a-z][a-z\d+.-]*:)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(
    checkType(text, "url", "string").trim(),
  );
  const protocol = scheme?.toLowerCase() ?? null,
    rest = middle.replaceAll("\\", "/");
  const slashes = (Boolean(protocol || slashesDenoteHost) && rest.startsWith("//")) || null;
  const hasHost = slashes || (protocol && !SLASHED.test(protocol) && protocol !== "javascript:");
  const [, auth, name, port, path = rest] = hasHost
    ? /^(?:\/\/)?(?:([^/]*)@)?(\[.*?\]|[^/:]*)(?::(\d+))?(.*)$/s.exec(rest)
    : [];
  const escape = part =>
    part.replace(/[ "'<>^`{|}]/g, character => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  const pathname = escape(path) || (name && SLASHED.test(protocol) ? "/" : null),
    search = question ? escape(question) : null;
  const url = Object.assign(new Url(), {
    protocol,
    slashes,
    auth: auth ? decodeURIComponent(auth) : null,
    host: hasHost ? name.toLowerCase() + (port ? `:${port}` : "") : null,
    port: port ?? null,
    hostname: name?.toLowerCase().replace(/^\[|\]$/g, "") ?? null,
    hash,
    search,
    query: parsesQuery ? require("querystring").parse(search?.slice(1)) : (search?.slice(1) ?? null),
    pathname,
    path: (pathname ?? "") + (search ?? "") || null,
  });
  return Object.assign(url, { href: format(url) });
}

function format(url, { auth = true, fragment = true, search = true } = {}) {
  if (url instanceof URL) {
    return Object.assign(
      new URL(url),
      !auth && { username: "", password: "" },
      !fragment && { hash: "" },
      !search && { search: "" },
    ).href;
  }
  if (typeof url === "string") url = parse(url);
  const marked = (mark, part) => (!part || part.startsWith(mark) ? (part ?? "") : mark + part);
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
  const name = url.hostname?.includes(":") ? `[${url.hostname}]` : url.hostname;
  const host = url.host || (name ? name + (url.port ? `:${url.port}` : "") : "");
  const credentials = host && url.auth ? `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@` : "";
  const hasSlashes = url.slashes || (SLASHED.test(protocol) && (host || protocol === "file:"));
  const path = (url.pathname ?? "").replace(/[?#]/g, encodeURIComponent);
  return (
    protocol +
    (hasSlashes ? "//" : "") +
    credentials +
    host +
    (hasSlashes ? marked("/", path) : path) +
    marked("?", url.search || require("querystring").stringify(url.query)) +
    marked("#", url.hash)
  );
}

// A base without a scheme is lent one for the while.
function resolve(from, to) {
  const { href } = new URL(to, new URL(from, "lent:///"));
  return href.replace(from.startsWith("/") || to.startsWith("/") ? /^lent:(\/\/(?=\/))?/ : /^lent:\/\/\//, "");
}

module.exports = withMissing("url", "urlToHttpOptions", {
  fileURLToPath,
  format,
  parse,
  pathToFileURL,
  resolve,
  URL,
  URLSearchParams,
  Url,
  domainToASCII: name => parseHost(`${name}`, true) ?? "",
  domainToUnicode: name => require("punycode").toUnicode(parseHost(`${name}`, true) ?? ""),
});
