// The body of a request or a response: https://fetch.spec.whatwg.org/#body-mixin
const { Blob, chunksOf, isBlob, partsOf } = require("internal/blob");
const { decode, holdsBytes, isUint8Array, toBytes } = require("internal/encodings");
const { FormData, isFormData } = require("internal/fetch/form_data");
const { defineMembers } = require("internal/objects");
const { insideOfWebStream } = require("internal/stream/status");

const streams = () => require("internal/webstreams/readable");
const unusable = () => new TypeError("Body is unusable: Body has already been read");

// It has either `parts`, as a Blob has, or only a stream. With parts it can be sent again, and it gets a stream only if
// a script asks for one.
class Body {
  #stream;
  #isTaken = false;

  constructor(parts, stream) {
    this.parts = parts;
    this.#stream = stream;
    this.size = parts?.reduce((sum, part) => sum + part.length, 0);
  }

  get stream() {
    if (this.#stream) return this.#stream;
    this.#stream = streams().streamOfBytes(chunksOf(this.#isTaken ? [] : this.parts));
    if (this.#isTaken) this.#stream.getReader().read();
    return this.#stream;
  }
  get isUsed() {
    return this.#isTaken || Boolean(insideOfWebStream(this.#stream)?.isDisturbed);
  }

  #checkUsable() {
    if (this.isUsed || this.#stream?.locked) throw unusable();
  }

  // Gives another with the content, and leaves this one used.
  take() {
    this.#checkUsable();
    this.#isTaken = true;
    if (!this.parts) return new Body(undefined, this.#stream.pipeThrough(new TransformStream()));
    this.#stream?.getReader().cancel();
    return new Body(this.parts);
  }

  clone() {
    this.#checkUsable();
    if (this.parts) return new Body(this.parts);
    const [own, other] = this.#stream.tee();
    this.#stream = own;
    return new Body(undefined, other);
  }

  async read() {
    this.#checkUsable();
    const chunks = [];
    if (this.parts) {
      for (const part of this.take().parts) chunks.push(isUint8Array(part) ? part : await part.read());
    } else {
      // The stream stays locked.
      for (let step, reader = this.#stream.getReader(); !(step = await reader.read()).done;) chunks.push(step.value);
      if (!chunks.every(isUint8Array)) throw new TypeError("Received non-Uint8Array chunk");
    }
    const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
    return bytes;
  }
}

async function* copiesOf(iterable) {
  for await (const chunk of iterable) yield new Uint8Array(toBytes(chunk, "utf8", "chunk"));
}

// Gives a body, and the type of its content if that is known.
function extractBody(value) {
  if (typeof value === "string") return [new Body([toBytes(value)]), "text/plain;charset=UTF-8"];
  if (holdsBytes(value)) return [new Body([new Uint8Array(toBytes(value))])];
  if (isBlob(value)) return [new Body(partsOf(value)), value.type];
  if (isFormData(value)) {
    const [blob, type] = require("internal/fetch/multipart").writeMultipart(value);
    return [new Body(partsOf(blob)), type];
  }
  if (value instanceof URLSearchParams) {
    return [new Body([toBytes(`${value}`)]), "application/x-www-form-urlencoded;charset=UTF-8"];
  }
  if (typeof value[Symbol.asyncIterator] !== "function") return extractBody(`${value}`);
  const source = insideOfWebStream(value);
  if (source?.isDisturbed || source?.reader) throw new TypeError("The body's stream is disturbed or locked");
  return [new Body(undefined, source ? value : streams().streamOfBytes(copiesOf(value)))];
}

function mediaTypeOf(headers) {
  try {
    return new (require("internal/util/mime").MIMEType)(headers.valuesOf("content-type").at(-1));
  } catch {
    return undefined;
  }
}

function toForm(bytes, type) {
  if (type?.essence === "multipart/form-data") {
    return require("internal/fetch/multipart").readMultipart(bytes, type.params.get("boundary"));
  }
  if (type?.essence !== "application/x-www-form-urlencoded") {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const form = new FormData();
  for (const [name, value] of new URLSearchParams(`&${decode(bytes)}`)) form.append(name, value);
  return form;
}

// `stateOf` gives what has an instance's `body`, which may be null, and its `headers`.
function defineBodyMembers(Class, stateOf) {
  const bytesOf = instance => stateOf(instance).body?.read() ?? new Uint8Array(0);
  const textOf = async instance => decode(await bytesOf(instance)).replace(/^\ufeff/, "");
  defineMembers(Class.prototype, {
    get body() {
      return stateOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return stateOf(this).body?.isUsed ?? false;
    },
    async arrayBuffer() {
      return (await bytesOf(this)).buffer;
    },
    async blob() {
      return new Blob([await bytesOf(this)], { type: mediaTypeOf(stateOf(this).headers) ?? "" });
    },
    async bytes() {
      return bytesOf(this);
    },
    async formData() {
      return toForm(await bytesOf(this), mediaTypeOf(stateOf(this).headers));
    },
    async json() {
      return JSON.parse(await textOf(this));
    },
    text() {
      return textOf(this);
    },
  });
}

module.exports = { Body, defineBodyMembers, extractBody };
