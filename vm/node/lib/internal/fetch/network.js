// One request of `fetch` over HTTP, and its response.
const { addAbortListener, once } = require("events");
const { chunksOf } = require("internal/blob");
const { isUint8Array } = require("internal/encodings");
const { coded } = require("internal/errors");
const { Body } = require("internal/fetch/body");
const { checkPort, globalDispatcher, openRequest } = require("internal/fetch/connections");
const { HeaderList } = require("internal/fetch/headers");
const { WITHOUT_BODY } = require("internal/fetch/response");
const { createByteSource } = require("internal/webstreams/readable");

const READ_AHEAD = 64 << 10; // So a short body frees its connection even if nobody reads it.
const MOST_CODINGS = 5;
const REPEATABLE_METHODS = ["GET", "HEAD", "OPTIONS", "PUT", "DELETE"];
const OF_THE_CONNECTION = ["expect", "keep-alive", "transfer-encoding", "upgrade"];

function refererFor({ referrer, referrerPolicy: policy, url }) {
  if (!referrer.startsWith("http") || policy === "no-referrer") return undefined;
  const source = Object.assign(new URL(referrer), { username: "", password: "", hash: "" });
  const isSame = source.origin === url.origin;
  const isDowngrade = source.protocol === "https:" && url.protocol !== "https:";
  if (policy === "same-origin" ? !isSame : isDowngrade && /^$|strict|downgrade/.test(policy)) return undefined;
  const isWhole = /unsafe|downgrade/.test(policy) || (isSame && policy !== "origin" && policy !== "strict-origin");
  return isWhole ? source.href : `${source.origin}/`;
}

function headersOf(request) {
  const { url, method, body, cache } = request;
  const headers = request.headers.copy();
  const refused = OF_THE_CONNECTION.find(name => headers.has(name));
  if (refused) throw coded(Error, "UND_ERR_INVALID_ARG", `invalid ${refused} header`);
  headers.delete("host");
  headers.setDefault("accept", "*/*");
  headers.setDefault("accept-language", "*");
  headers.set("sec-fetch-mode", request.mode);
  if (refererFor(request)) headers.set("referer", refererFor(request));
  headers.setDefault("user-agent", "node");
  if (cache === "no-cache") headers.setDefault("cache-control", "max-age=0");
  if (cache === "no-store" || cache === "reload")
    for (const name of ["pragma", "cache-control"]) headers.setDefault(name, "no-cache");
  const codings = url.protocol === "https:" ? "br, gzip, deflate" : "gzip, deflate";
  headers.setDefault("accept-encoding", headers.has("range") ? "identity" : codings);
  const size = body ? body.size : 0;
  if (size !== undefined && Number(headers.get("content-length") ?? size) !== size) {
    throw coded(
      Error,
      "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH",
      "Request body length does not match content-length header",
    );
  }
  if (body?.parts || (!body && ["POST", "PUT", "PATCH"].includes(method))) headers.set("content-length", `${size}`);
  return headers;
}

async function upload(body, outgoing) {
  const closing = new AbortController();
  outgoing.strictContentLength = true;
  outgoing.once("close", () => closing.abort());
  if (!body.parts) {
    outgoing.flushHeaders();
    // A stream that is silent hears of it too.
    const sink = new WritableStream({ write: chunk => write(chunk, outgoing, closing.signal) });
    await body.stream.pipeTo(sink, { signal: closing.signal });
  } else {
    for await (const chunk of chunksOf(body.parts)) await write(chunk, outgoing, closing.signal);
  }
  outgoing.end();
}

function write(chunk, outgoing, signal) {
  if (!isUint8Array(chunk)) throw new TypeError("Received non-Uint8Array chunk");
  return outgoing.write(chunk) || once(outgoing, "drain", { signal });
}

// Servers send "deflate" both with zlib's frame and without. As in browsers, compressed data may be cut short.
function decoderFor(coding, firstByte) {
  const zlib = require("zlib");
  const { BROTLI_OPERATION_FLUSH, Z_SYNC_FLUSH } = zlib.constants;
  if (coding === "br") return new zlib.BrotliDecompress({ finishFlush: BROTLI_OPERATION_FLUSH });
  const Class = coding !== "deflate" ? zlib.Gunzip : (firstByte & 0x0f) === 8 ? zlib.Inflate : zlib.InflateRaw;
  return new Class({ finishFlush: Z_SYNC_FLUSH });
}

async function* decoded(input, coding) {
  const rest = input[Symbol.asyncIterator]();
  const { value: first, done } = await rest.next();
  if (done) return;
  const decoder = decoderFor(coding, first[0]);
  decoder.write(first);
  yield* require("stream").pipeline(rest, decoder, () => {});
}

// A coding that is unknown leaves the content as it came.
function contentOf(message, headers) {
  const codings = (headers.get("content-encoding")?.toLowerCase().split(",") ?? []).map(coding => coding.trim());
  if (codings.length > MOST_CODINGS) throw new Error(`too many content-encodings in response: ${codings.length}`);
  const areKnown = codings.every(coding => ["gzip", "x-gzip", "deflate", "br"].includes(coding));
  return areKnown ? codings.reduceRight(decoded, message) : message;
}

// A request that weft's own client carries. Its `message` is a promise of the response.
class Direct {
  #outgoing;

  constructor({ url, method, body }, headers, onTimeout) {
    if (body && !headers.has("content-length")) headers.set("transfer-encoding", "chunked");
    const outgoing = (this.#outgoing = openRequest(url, method, headers.toRecord()));
    this.message = new Promise((resolve, reject) => {
      outgoing.on("response", resolve).on("error", reject);
      outgoing.on("close", () => outgoing.res || reject(coded(Error, "UND_ERR_SOCKET", "other side closed")));
    });
    // That also ends the wait of a body that nobody reads.
    outgoing.on("timeout", () => onTimeout(coded(Error, "UND_ERR_TIMEOUT", "The connection was idle for too long")));
    if (body) upload(body, outgoing).catch(error => outgoing.res?.complete || outgoing.destroy(error));
    else outgoing.end();
  }

  // A server may close an idle connection just as it is used again.
  get hasMetClosingConnection() {
    return this.#outgoing.reusedSocket && !this.#outgoing.res;
  }

  stop() {
    this.#outgoing.destroy();
  }
}

function send(request, onTimeout) {
  const dispatcher = request.dispatcher || globalDispatcher();
  if (!dispatcher) return new Direct(request, headersOf(request), onTimeout);
  checkPort(request.url);
  const { Dispatched } = require("internal/fetch/dispatched");
  return new Dispatched({ ...request, dispatcher }, headersOf(request).toRecord());
}

class Exchange {
  #method;
  #signalListener;
  #refuse;
  #source; // The inside of the response's stream.
  #wake; // Set while the body waits for its reader.

  constructor(request) {
    const { method, signal } = request;
    this.#method = method;
    this.carrier = send(request, error => this.stop(error));
    this.message = new Promise((resolve, reject) => {
      this.#refuse = reject;
      this.carrier.message.then(resolve, reject);
    });
    this.#signalListener = signal && addAbortListener(signal, () => this.stop(signal.reason));
  }

  stop(reason) {
    this.#refuse(reason);
    this.#source?.fail(reason);
    this.#signalListener?.[Symbol.dispose]();
    this.carrier.stop(reason);
    this.#wake?.();
  }

  async #pump(content) {
    const { controller } = this.#source;
    try {
      for await (const chunk of content) {
        if (chunk.length > 0) controller.enqueue(new Uint8Array(chunk));
        if (controller.isOpen && controller.desiredSize <= 0) await new Promise(resolve => (this.#wake = resolve));
        if (!controller.isOpen) return;
      }
      controller.closeAndRespond();
      this.#signalListener?.[Symbol.dispose]();
    } catch (cause) {
      this.stop(new TypeError("terminated", { cause }));
    }
  }

  async response() {
    const message = await this.message;
    const { statusCode: status, statusMessage: statusText, rawHeaders } = message;
    const headers = new HeaderList();
    for (let index = 0; index < rawHeaders.length; index += 2) headers.append(rawHeaders[index], rawHeaders[index + 1]);
    if (this.#method === "HEAD" || WITHOUT_BODY.includes(status)) {
      message.resume();
      this.#signalListener?.[Symbol.dispose]();
      return { status, statusText, headers, body: null };
    }
    const content = contentOf(message, headers);
    this.#source = createByteSource({ pull: () => this.#wake?.(), cancel: reason => this.stop(reason) }, READ_AHEAD);
    this.#pump(content);
    return { status, statusText, headers, body: new Body(undefined, this.#source.face) };
  }
}

exports.exchange = async request => {
  for (;;) {
    const exchange = new Exchange(request);
    try {
      return await exchange.response();
    } catch (error) {
      const canRepeat = REPEATABLE_METHODS.includes(request.method) && (!request.body || request.body.parts);
      const repeats = canRepeat && error?.code === "ECONNRESET" && exchange.carrier.hasMetClosingConnection;
      exchange.stop(error);
      if (!repeats) throw error;
    }
  }
};
