// https://fetch.spec.whatwg.org/#request-class
const { checkGivenSignal, checkOneOf, invalidType } = require("internal/errors");
const { defineBodyMembers, extractBody } = require("internal/fetch/body");
const { HeaderList, headersFor, isToken, readHeaders } = require("internal/fetch/headers");
const { requireArguments } = require("internal/fetch/pairs");
const { defineMembers } = require("internal/objects");
const { checkThis, defineInterface, isObject, toDictionary } = require("internal/web_interface");

const USUAL_METHODS = ["DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"];
const FORBIDDEN_METHODS = ["CONNECT", "TRACE", "TRACK"];

// The first of each is the default.
const CHOICES = {
  cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
  credentials: ["same-origin", "omit", "include"],
  duplex: ["half"],
  mode: ["cors", "same-origin", "no-cors"],
  redirect: ["follow", "manual", "error"],
  referrerPolicy: [
    "",
    "no-referrer",
    "no-referrer-when-downgrade",
    "same-origin",
    "origin",
    "strict-origin",
    "origin-when-cross-origin",
    "strict-origin-when-cross-origin",
    "unsafe-url",
  ],
};
const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, [usual]]) => [name, usual])),
  method: "GET",
  referrer: "about:client",
  integrity: "",
  keepalive: false,
  destination: "",
  isReloadNavigation: false,
  isHistoryNavigation: false,
};

function parseUrl(text, base) {
  try {
    return new URL(text, base);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

function readUrl(input) {
  const url = parseUrl(`${input}`);
  if (url.username || url.password)
    throw new TypeError("Request cannot be constructed from a URL that includes credentials");
  return url;
}

function readMethod(method) {
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (FORBIDDEN_METHODS.includes(method.toUpperCase())) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return USUAL_METHODS.includes(method.toUpperCase()) ? method.toUpperCase() : method;
}

function applyOptions(state, init) {
  const { dispatcher = state.dispatcher } = init;
  if (dispatcher && typeof dispatcher.dispatch !== "function")
    throw invalidType("init.dispatcher", "an instance of Dispatcher", dispatcher);
  state.dispatcher = dispatcher;
  for (const [name, choices] of Object.entries(CHOICES)) {
    if (init[name] !== undefined) state[name] = checkOneOf(`${init[name]}`, `init.${name}`, choices);
  }
  const { method, referrer, integrity, keepalive, signal, headers } = init;
  if (method !== undefined) state.method = readMethod(`${method}`);
  if (referrer !== undefined) state.referrer = `${referrer}` && parseUrl(`${referrer}`).href;
  if (integrity !== undefined) state.integrity = `${integrity}`;
  if (keepalive !== undefined) state.keepalive = Boolean(keepalive);
  if (signal !== undefined) state.signal = signal === null ? undefined : checkGivenSignal(signal, "init.signal");
  state.headers = headers === undefined ? (state.headers?.copy() ?? new HeaderList()) : readHeaders(headers);
}

let isRequest, stateOf;

// A request's state has the members of DEFAULTS, a `url`, `headers`, a `body` or null, and perhaps a `signal` and a
// `dispatcher`.
function readRequest(input, init) {
  init = toDictionary(init, "init");
  const state = isRequest(input) ? { ...stateOf(input) } : { ...DEFAULTS, url: readUrl(input), body: null };
  applyOptions(state, init);
  const content = init.body ?? null;
  if ((content !== null || state.body) && (state.method === "GET" || state.method === "HEAD")) {
    throw new TypeError("Request with GET/HEAD method cannot have body.");
  }
  if (content === null) return { ...state, body: state.body?.take() ?? null };
  const [body, type] = extractBody(content);
  if (!body.parts && init.duplex === undefined) {
    throw new TypeError("RequestInit: duplex option is required when sending a body.");
  }
  if (type) state.headers.setDefault("content-type", type);
  return { ...state, body };
}

class Request {
  #state;
  #headers;
  #signal;

  static {
    isRequest = value => isObject(value) && #state in binding.behindProxies(value);
    stateOf = request => Request.#check(request).#state;
  }

  static #check(value) {
    return checkThis(value, each => #state in Object(each), "Request");
  }

  constructor(input, init = undefined) {
    requireArguments(arguments, "input");
    this.#state = readRequest(input, init);
  }

  get url() {
    return stateOf(this).url.href;
  }
  get headers() {
    return (Request.#check(this).#headers ??= headersFor(stateOf(this).headers));
  }
  get signal() {
    const { signal } = stateOf(this);
    return (Request.#check(this).#signal ??= AbortSignal.any(signal ? [signal] : []));
  }

  clone() {
    const state = stateOf(this);
    const copy = new Request(state.url);
    copy.#state = { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null };
    return copy;
  }
}

for (const name of Object.keys(DEFAULTS)) {
  defineMembers(Request.prototype, {
    get [name]() {
      return stateOf(this)[name];
    },
  });
}
defineBodyMembers(Request, stateOf);
const SHOWN = `method url headers destination referrer referrerPolicy mode credentials cache redirect integrity
  keepalive isReloadNavigation isHistoryNavigation signal`;
defineInterface(Request, SHOWN.split(/\s+/));

module.exports = { parseUrl, readRequest, Request };
