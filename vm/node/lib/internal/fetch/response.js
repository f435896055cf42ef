// https://fetch.spec.whatwg.org/#response-class
const { defineBodyMembers, extractBody } = require("internal/fetch/body");
const { HeaderList, headersFor, readHeaders } = require("internal/fetch/headers");
const { requireArguments } = require("internal/fetch/pairs");
const { parseUrl } = require("internal/fetch/request");
const { checkThis, defineInterface, toDictionary } = require("internal/web_interface");

const WITHOUT_BODY = [101, 103, 204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];
const DEFAULTS = { type: "default", url: "", redirected: false, status: 200, statusText: "", body: null };

function readResponse([body = null, type], init) {
  const { status: given = 200, statusText = "", headers } = toDictionary(init, "init");
  const status = Math.trunc(given);
  if (!(status >= 200 && status <= 599))
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (/[^\t -~\x80-\xff]/.test(`${statusText}`)) throw new TypeError("Invalid statusText");
  if (body && WITHOUT_BODY.includes(status))
    throw new TypeError(`A response with the status ${status} cannot have a body`);
  const list = headers === undefined ? new HeaderList() : readHeaders(headers);
  if (type) list.setDefault("content-type", type);
  return { ...DEFAULTS, status, statusText: `${statusText}`, headers: list, body };
}

let stateOf, responseWith;

// Its headers cannot be changed.
function createResponse(state) {
  state.headers.isFrozen = true;
  return responseWith({ ...DEFAULTS, ...state });
}

class Response {
  #state;
  #headers;

  static {
    stateOf = response => Response.#check(response).#state;
    responseWith = state => {
      const response = new Response();
      response.#state = state;
      return response;
    };
  }

  static #check(value) {
    return checkThis(value, each => #state in Object(each), "Response");
  }

  constructor(body = null, init = undefined) {
    this.#state = readResponse(body === null ? [] : extractBody(body), init);
  }

  static error() {
    return createResponse({ type: "error", status: 0, headers: new HeaderList() });
  }

  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    return responseWith(readResponse([extractBody(text)[0], "application/json"], init));
  }

  static redirect(url, status = 302) {
    requireArguments(arguments, "url");
    const headers = readHeaders({ location: parseUrl(`${url}`).href });
    if (!REDIRECTS.includes(Number(status))) throw new RangeError(`Invalid status code ${status}`);
    return createResponse({ status: Number(status), headers });
  }

  get type() {
    return stateOf(this).type;
  }
  get url() {
    return stateOf(this).url;
  }
  get redirected() {
    return stateOf(this).redirected;
  }
  get status() {
    return stateOf(this).status;
  }
  get ok() {
    return stateOf(this).status >= 200 && stateOf(this).status <= 299;
  }
  get statusText() {
    return stateOf(this).statusText;
  }
  get headers() {
    return (Response.#check(this).#headers ??= headersFor(stateOf(this).headers));
  }

  clone() {
    const state = stateOf(this);
    const headers = Object.assign(state.headers.copy(), { isFrozen: state.headers.isFrozen });
    return responseWith({ ...state, headers, body: state.body?.clone() ?? null });
  }
}
defineBodyMembers(Response, stateOf);
defineInterface(Response, ["status", "statusText", "headers", "body", "bodyUsed", "ok", "redirected", "type", "url"]);

module.exports = { createResponse, REDIRECTS, Response, WITHOUT_BODY };
