// A request of `fetch` that one of undici's dispatchers carries, for the sake of its proxy, certificates or mocks.
const { chunksOf } = require("internal/blob");
const { Readable } = require("internal/stream/readable");

// A mock compares the content with what it expects, so it is given all of it.
async function contentFor(dispatcher, body) {
  if (!body?.parts) return body?.stream[Symbol.asyncIterator]() ?? null;
  if (!dispatcher.isMockActive) return chunksOf(body.parts);
  const bytes = Buffer.from(await body.clone().read());
  return require("buffer").isUtf8(bytes) ? bytes.toString() : bytes;
}

// It has the members of network.js's Direct.
class Dispatched {
  hasMetClosingConnection = false; // That is for the dispatcher to deal with.
  #abort = null;
  #isStopped = false;
  #reason;

  constructor(request, headers) {
    this.message = new Promise((resolve, reject) => this.#send(request, headers, resolve, reject).catch(reject));
  }

  async #send({ dispatcher, url, method, body }, headers, resolve, reject) {
    let message = null;
    const handler = {
      onConnect: abort => {
        this.#abort = abort;
        if (this.#isStopped) abort(this.#reason);
      },
      onHeaders(statusCode, fields, resume, statusMessage) {
        if (statusCode < 200) return true;
        const rawHeaders = fields.map(field => field.toString("latin1"));
        message = new Readable({ read: () => resume() }).on("error", reject);
        resolve(Object.assign(message, { statusCode, statusMessage, rawHeaders }));
        return true;
      },
      onData: chunk => message.push(chunk),
      onComplete: () => {
        this.#abort = null;
        message.push(null);
      },
      onError: error => {
        this.#abort = null;
        reject(error);
        message?.destroy(error);
      },
    };
    const content = await contentFor(dispatcher, body);
    if (this.#isStopped) return;
    const path = url.pathname + url.search;
    dispatcher.dispatch({ origin: url.origin, path, method, headers, body: content, maxRedirections: 0 }, handler);
  }

  stop(reason) {
    if (this.#isStopped) return;
    [this.#isStopped, this.#reason] = [true, reason];
    this.#abort?.(reason);
  }
}

module.exports = { Dispatched };
