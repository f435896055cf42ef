// https://fetch.spec.whatwg.org/#fetch-method, with no cache, no jar of cookies and no origin of its own.
const { Body } = require("internal/fetch/body");
const { readRequest } = require("internal/fetch/request");
const { createResponse, REDIRECTS } = require("internal/fetch/response");

const MOST_REDIRECTS = 20;
const CREDENTIALS = ["authorization", "cookie", "proxy-authorization"];
const OF_THE_BODY = ["content-encoding", "content-language", "content-length", "content-location", "content-type"];
const STRONGEST_FIRST = ["sha512", "sha384", "sha256"];

const isHttp = url => url.protocol === "http:" || url.protocol === "https:";

function fetchOnce(request) {
  if (isHttp(request.url)) return require("internal/fetch/network").exchange(request);
  const respond = require("internal/fetch/local")[request.url.protocol];
  if (!respond) throw new Error("unknown scheme");
  return respond(request);
}

// The request that follows a redirect.
function redirected(request, status, location) {
  const url = new URL(Buffer.from(location, "latin1").toString(), request.url);
  if (!isHttp(url)) throw new Error("URL scheme must be a HTTP(S) scheme");
  if (url.username || url.password) throw new Error("the redirect's URL includes credentials");
  const next = { ...request, url, headers: request.headers.copy() };
  const becomesGet = status === 303 ? request.method !== "HEAD" : status < 303 && request.method === "POST";
  if (becomesGet) Object.assign(next, { method: "GET", body: null });
  if (request.body && !request.body.parts && status !== 303)
    throw new Error("a stream cannot be sent again after a redirect");
  const isElsewhere = url.origin !== request.url.origin;
  if (isElsewhere && request.mode === "same-origin")
    throw new Error('a redirect left the origin, in mode "same-origin"');
  for (const name of [...(becomesGet ? OF_THE_BODY : []), ...(isElsewhere ? CREDENTIALS : [])])
    next.headers.delete(name);
  return next;
}

async function followRedirects(request) {
  for (let count = 0; ; count++) {
    if (request.signal?.aborted) throw request.signal.reason;
    const response = await fetchOnce(request);
    const location = response.headers.get("location");
    const isFinal = !REDIRECTS.includes(response.status) || request.redirect === "manual";
    if (isFinal || (location === null && request.redirect === "follow")) {
      return { ...response, type: "basic", url: request.url.href.split("#", 1)[0], redirected: count > 0 };
    }
    response.body?.stream.cancel().catch(() => {});
    if (request.redirect === "error") throw new Error("unexpected redirect");
    if (count === MOST_REDIRECTS) throw new Error("redirect count exceeded");
    request = redirected(request, response.status, location);
  }
}

// https://w3c.github.io/webappsec-subresource-integrity/: only the strongest algorithm that is named counts.
async function checkIntegrity(response, integrity) {
  const bytes = (await response.body?.read()) ?? new Uint8Array(0);
  const named = Array.from(integrity.matchAll(/\b(sha\d+)-([\w+/=-]+)/gi), ([, name, digest]) => [
    name.toLowerCase(),
    digest,
  ]);
  const algorithm = STRONGEST_FIRST.find(each => named.some(([name]) => name === each));
  const actual = algorithm && require("crypto").hash(algorithm, bytes, "buffer");
  if (
    algorithm &&
    !named.some(([name, digest]) => name === algorithm && actual.equals(Buffer.from(digest, "base64")))
  ) {
    throw new Error("integrity mismatch");
  }
  return { ...response, body: response.body && new Body([bytes]) };
}

exports.fetch = async (input, init) => {
  const request = readRequest(input, init);
  try {
    const response = await followRedirects(request);
    return createResponse(request.integrity ? await checkIntegrity(response, request.integrity) : response);
  } catch (cause) {
    throw request.signal?.aborted ? request.signal.reason : new TypeError("fetch failed", { cause });
  }
};
