// The inside of a ReadableStream, and of its reader. The stream's controller is one of controllers.js's or bytes.js's.
//
// A request to read has three functions: `chunk`, `close` and `error`. One of them is called, once.
const { ignore, invalidState, StreamInside } = require("internal/webstreams/shared");

class Source extends StreamInside {
  state = "readable";
  isDisturbed = false;
  reader = undefined;
  controller = undefined;

  get requestCount() {
    return this.reader?.requests.length ?? 0;
  }

  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === "closed") return Promise.resolve();
    if (this.state === "errored") return Promise.reject(this.storedError);
    this.close();
    for (const request of this.reader?.requests.splice(0) ?? []) request.close();
    return this.controller.cancel(reason).then(ignore);
  }

  // Requests that brought their own buffers stay, since the controller has to give those back.
  close() {
    this.state = "closed";
    this.ending?.resolve();
    this.reader?.closed.resolve();
    if (this.reader && !this.reader.bringsBuffers)
      for (const request of this.reader.requests.splice(0)) request.close();
  }

  error(error) {
    this.state = "errored";
    this.storedError = error;
    this.ending?.reject(error);
    this.reader?.closed.reject(error);
    this.reader?.failRequests(error);
  }

  // From outside, as a signal does.
  fail(error) {
    this.controller.error(error);
  }

  fulfill(chunk, isDone) {
    const request = this.reader.requests.shift();
    if (isDone) request.close(chunk);
    else request.chunk(chunk);
  }
}

class Reader {
  requests = [];
  face = undefined;

  constructor(source, bringsBuffers = false) {
    if (source.reader) throw invalidState("ReadableStream is locked");
    this.source = source;
    this.bringsBuffers = bringsBuffers;
    this.closed = source.deferEnd();
    source.reader = this;
  }

  read(request) {
    const { source } = this;
    source.isDisturbed = true;
    if (source.state === "closed") request.close();
    else if (source.state === "errored") request.error(source.storedError);
    else source.controller.serve(request);
  }

  readInto(view, least, request) {
    const { source } = this;
    source.isDisturbed = true;
    if (source.state === "errored") request.error(source.storedError);
    else source.controller.serveInto(view, least, request);
  }

  failRequests(error) {
    for (const request of this.requests.splice(0)) request.error(error);
  }

  release() {
    const { source } = this;
    this.closed = this.closed.rejectAnew(invalidState("Reader released"));
    source.controller.onRelease();
    source.reader = this.source = undefined;
    if (this.requests.length > 0) this.failRequests(invalidState("Releasing reader"));
  }
}

// A promise of an iterator's result, from what `read` does with a request.
const promiseResult = read =>
  new Promise((resolve, error) => {
    read({ chunk: value => resolve({ done: false, value }), close: value => resolve({ done: true, value }), error });
  });

module.exports = { promiseResult, Reader, Source };
