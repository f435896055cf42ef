// FileHandle. It closes its descriptor only when nothing uses that any more, since the number is soon another file's.
const EventEmitter = require("events");
const { toBytes } = require("internal/encodings");
const { checkOneOf, checkType, coded } = require("internal/errors");
const { throwIfAborted } = require("internal/fs/arguments");
const { runLater } = require("internal/fs/calls");
const { closeWhenCollected, forget } = require("internal/fs/leaks");
const operations = require("internal/fs/operations");
const transfers = require("internal/fs/transfers");

const CLOSED = -1;
const WEB_CHUNK_SIZE = 65536;

// Keeps a handle's descriptor open until the function that it gives is called.
let hold;
// For a message that transfers one.
let giveUp, isInUse;

class FileHandle extends EventEmitter {
  #fd;
  #userCount = 0;
  #closing; // A promise, from the first call of `close`.
  #whenUnused;
  #hasWebStream = false;

  static {
    hold = given => {
      const handle = binding.behindProxies(given);
      handle.#userCount++;
      return () => {
        if (--handle.#userCount === 0) handle.#whenUnused?.();
      };
    };
    isInUse = handle => handle.#userCount > 0 || handle.#hasWebStream || handle.#closing !== undefined;
    giveUp = handle => {
      binding.disownFile(handle.#fd);
      forget(handle);
      handle.#fd = CLOSED;
      handle.#closing = Promise.resolve();
    };
  }

  constructor(fd) {
    super();
    this.#fd = fd;
    closeWhenCollected(this, fd, `Closing file descriptor ${fd} on garbage collection`);
  }

  get fd() {
    return binding.behindProxies(this).#fd;
  }

  // It is no method, so that it can be passed on as a callback.
  close = () => {
    if (this.#closing) return this.#closing.catch(() => {});
    this.#closing = new Promise(resolve => {
      this.#whenUnused = () => {
        const fd = this.#fd;
        this.#fd = CLOSED;
        this.#whenUnused = undefined;
        forget(this);
        resolve(runLater(operations.close(fd)));
      };
    });
    if (this.#userCount === 0) this.#whenUnused();
    this.emit("close");
    return this.#closing;
  };

  [Symbol.asyncDispose]() {
    return this.close();
  }

  async read(...values) {
    const [buffer, ...rest] = transfers.withReadBuffer(ArrayBuffer.isView(values[0]) ? values : [values[0]]);
    // Only here may an offset come alone.
    if (rest.length === 1 && typeof rest[0] !== "object") rest.push(undefined);
    return { __proto__: null, bytesRead: await run(this, "read", transfers.read, buffer, ...rest), buffer };
  }
  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await run(this, "readv", transfers.readv, buffers, position), buffers };
  }
  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: await run(this, "write", transfers.write, buffer, ...rest), buffer };
  }
  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await run(this, "writev", transfers.writev, buffers, position), buffers };
  }

  readFile(options) {
    return run(this, "readFile", transfers.readFile, options);
  }
  writeFile(data, options) {
    return using(this, "writeFile", fd => writeFile(fd, data, options, "w"));
  }
  appendFile(data, options) {
    return using(this, "writeFile", fd => writeFile(fd, data, options, "a"));
  }

  chmod(mode) {
    return run(this, "fchmod", operations.fchmod, mode);
  }
  chown(uid, gid) {
    return run(this, "fchown", operations.fchown, uid, gid);
  }
  datasync() {
    return run(this, "fdatasync", operations.fdatasync);
  }
  stat(options) {
    return run(this, "fstat", operations.fstat, options);
  }
  sync() {
    return run(this, "fsync", operations.fsync);
  }
  truncate(length) {
    return run(this, "ftruncate", operations.ftruncate, length);
  }
  utimes(accessed, modified) {
    return run(this, "futimes", operations.futimes, accessed, modified);
  }

  createReadStream(options) {
    return new (require("internal/fs/streams").ReadStream)(undefined, { ...options, fd: this });
  }
  createWriteStream(options) {
    return new (require("internal/fs/streams").WriteStream)(undefined, { ...options, fd: this });
  }
  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }
  // It is a stream of bytes, whichever type is asked for. It leaves the file open.
  readableWebStream(options = {}) {
    const refusal = this.#closing ? "closed" : this.#hasWebStream && "locked";
    if (refusal) throw coded(Error, "ERR_INVALID_STATE", `Invalid state: The FileHandle is ${refusal}`);
    checkOneOf(checkType(options, "options", "object").type, "options.type", [undefined, "bytes"]);
    this.#hasWebStream = true;
    const next = async () => {
      const { bytesRead, buffer } = await this.read(new Uint8Array(WEB_CHUNK_SIZE));
      return { done: bytesRead === 0, value: buffer.slice(0, bytesRead) };
    };
    const { Sources, streamOfBytes } = require("internal/webstreams/readable");
    const stream = streamOfBytes({ next });
    this.once("close", () =>
      Sources.of(stream)
        .cancel()
        .catch(() => {}),
    );
    return stream;
  }
}

async function using(handle, syscall, use) {
  if (!(handle instanceof FileHandle)) {
    throw coded(Error, "ERR_INTERNAL_ASSERTION", "handle must be an instance of FileHandle");
  }
  if (handle.fd === CLOSED) throw coded(Error, "EBADF", "file closed", { syscall });
  const release = hold(handle);
  try {
    return await use(handle.fd);
  } finally {
    release();
  }
}

const run = (handle, syscall, operation, ...values) => using(handle, syscall, fd => runLater(operation(fd, ...values)));

const isIterable = data =>
  typeof data === "object" && !ArrayBuffer.isView(data) && (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);

// The `writeFile` of promises, which takes an iterable too, and writes each piece as it comes.
async function writeFile(file, data, options, defaultFlag) {
  const settings = transfers.toWriteOptions(options, defaultFlag);
  if (!isIterable(data)) return runLater(transfers.writeWhole(file, data, settings));
  const { encoding, flag, flush, mode, signal } = settings;
  const opening = typeof file === "number" ? undefined : operations.open(file, flag, mode);
  throwIfAborted(signal);
  const fd = opening ? await runLater(opening) : file;
  try {
    throwIfAborted(signal);
    for await (const piece of data) {
      const bytes = ArrayBuffer.isView(piece) ? toBytes(piece) : Buffer.from(piece, encoding);
      await runLater(transfers.writeAll(fd, bytes, signal));
    }
    if (flush) await runLater(operations.fsync(fd));
  } catch (error) {
    if (opening) await runLater(operations.close(fd).tolerant());
    throw error;
  }
  return opening && runLater(operations.close(fd));
}

module.exports = { FileHandle, giveUp, hold, isInUse, writeFile };
