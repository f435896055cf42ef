// The operations of `fs` that read and write: parts of a file, and whole files.
const { errno } = require("internal/constants");
const { checkView, decode, find, toBytes } = require("internal/encodings");
const {
  checkInt32,
  checkInteger,
  checkType,
  coded,
  invalidType,
  invalidValue,
  outOfRange,
} = require("internal/errors");
const { readBoolean, throwIfAborted, toDescriptor, toOptions } = require("internal/fs/arguments");
const { Call, hasFailed, pause, withoutWork } = require("internal/fs/calls");
const { S_IFMT, S_IFREG } = require("internal/fs/constants");
const { fsync, open, withOpenFile } = require("internal/fs/operations");

const CURRENT = -1; // As a position.
const MAX_POSITION = 2n ** 63n - 1n;
const MAX_FILE_SIZE = 2 ** 31 - 1;
const UNKNOWN_SIZE_CHUNK = 64 << 10;
const ABORTABLE_CHUNK = 512 << 10;
const MAX_DELAY = 32;

const buffers = () => require("internal/buffer/class"); // Most programs that only read text never need it.
const isDescriptor = file => typeof file === "number" && file === (file | 0);

const transfer = (syscall, fd, bytes, start, end, position = CURRENT) =>
  new Call(syscall, [fd, bytes, start, end, position]).giving();

function toReadPosition(position, length) {
  if (position === undefined || position === null) return CURRENT;
  if (typeof position === "number") return checkInteger(position, "position", CURRENT);
  if (typeof position !== "bigint") throw invalidType("position", "of type bigint or integer", position);
  const highest = MAX_POSITION - BigInt(length);
  if (position < CURRENT || position > highest) throw outOfRange("position", `>= -1 && <= ${highest}`, position);
  return position;
}

// Here, anything that is no position means the current one.
function toLoosePosition(position) {
  if (typeof position === "bigint") return toReadPosition(position, 0);
  return Number.isSafeInteger(position) ? position : CURRENT;
}

function checkLength(buffer, offset, length) {
  if (length < 0) throw outOfRange("length", ">= 0", length);
  if (offset + length > buffer.byteLength) throw outOfRange("length", `<= ${buffer.byteLength - offset}`, length);
}

// After the buffer come an offset, a length and a position, or an object with those.
function read(fd, buffer, ...rest) {
  toDescriptor(fd);
  checkView(buffer, "buffer");
  let [offset, length, position] = rest;
  if (rest.length === 1 || typeof offset === "object") {
    if (offset !== undefined && offset !== null)
      ({ offset, length, position } = checkType(offset, "options", "object"));
  }
  offset = checkInteger(offset ?? 0, "offset");
  length = Math.min(Math.trunc(length ?? buffer.byteLength - offset) || 0, MAX_FILE_SIZE);
  position = toReadPosition(position, length);
  if (length === 0) return withoutWork(0);
  if (buffer.byteLength === 0) throw invalidValue("buffer", buffer, "is empty and cannot be written");
  checkLength(buffer, offset, length);
  return transfer("read", fd, buffer, offset, offset + length, position);
}

// The options of `fs.read` and of a FileHandle's may bring the buffer too, or leave it out.
function withReadBuffer(values) {
  const [first] = values;
  if (ArrayBuffer.isView(first) || values.length > 1) return values;
  const options = first === undefined || first === null ? {} : checkType(first, "options", "object");
  const { buffer = buffers().allocate(16384), offset, length, position } = options;
  return [buffer, { offset, length, position }];
}

function checkData(data, name) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

function writeText(fd, text, position, encoding) {
  encoding = find(encoding);
  if (encoding === "hex" && text.length % 2 !== 0) {
    throw invalidValue("encoding", encoding, `is invalid for data of length ${text.length}`);
  }
  const bytes = toBytes(text, encoding);
  return transfer("write", fd, bytes, 0, bytes.length, toLoosePosition(position));
}

// After bytes come the same as in `read`. After a string come a position and an encoding.
function write(fd, data, ...rest) {
  toDescriptor(fd);
  if (typeof checkData(data, "buffer") === "string") return writeText(fd, data, ...rest);
  let [offset, length, position] = rest;
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  offset = checkInteger(offset ?? 0, "offset");
  if (offset > data.byteLength) throw outOfRange("offset", `<= ${data.byteLength}`, offset);
  if (typeof length !== "number") length = data.byteLength - offset;
  checkLength(data, offset, length);
  return transfer("write", fd, data, offset, offset + checkInt32(length, "length", 0), toLoosePosition(position));
}

function transferMany(syscall, fd, list, position) {
  toDescriptor(fd);
  const views = Array.isArray(list) && Array.from(list);
  if (!views || !views.every(ArrayBuffer.isView)) throw invalidType("buffers", "an ArrayBufferView[]", list);
  return new Call(`${syscall}v`, [fd, views, toLoosePosition(position)]).named(syscall).giving();
}

const readv = (fd, list, position = undefined) => transferMany("read", fd, list, position);
const writev = (fd, list, position = undefined) => transferMany("write", fd, list, position);

// Another process may have made a standard stream non-blocking. To read or write all of it, one has to wait.
function* transferPatiently(call) {
  for (let delay = 1; ; delay = Math.min(2 * delay, MAX_DELAY)) {
    const outcome = yield call.tolerant();
    if (!hasFailed(outcome)) return outcome;
    if (outcome !== -errno.EAGAIN) throw call.error(outcome);
    yield pause(delay);
  }
}

const isStandard = fd => fd <= 2;

// Reads until the bytes are full or the file ends, and says how many that was.
function* fill(fd, bytes, signal) {
  let filled = 0;
  while (filled < bytes.length) {
    const call = transfer("read", fd, bytes, filled, signal ? filled + ABORTABLE_CHUNK : bytes.length);
    const count = isStandard(fd) ? yield* transferPatiently(call) : yield call;
    throwIfAborted(signal);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

function checkFileSize(size) {
  if (size <= MAX_FILE_SIZE) return size;
  throw coded(RangeError, "ERR_FS_FILE_TOO_LARGE", `File size (${size}) is greater than 2 GiB`);
}

const sizeIfKnown = ([, mode, , , , , , , size]) => ((mode & S_IFMT) === S_IFREG ? size : 0);

function* readToEnd(fd, signal) {
  const size = checkFileSize(yield new Call("fstat", [fd, false]).giving(sizeIfKnown));
  throwIfAborted(signal);
  if (size > 0) {
    const bytes = new Uint8Array(size);
    const count = yield* fill(fd, bytes, signal);
    return count === size ? bytes : bytes.slice(0, count);
  }
  const chunks = [];
  for (let count = UNKNOWN_SIZE_CHUNK; count === UNKNOWN_SIZE_CHUNK;) {
    const chunk = new Uint8Array(UNKNOWN_SIZE_CHUNK);
    count = yield* fill(fd, chunk, signal);
    checkFileSize(chunks.length * UNKNOWN_SIZE_CHUNK + count);
    chunks.push(chunk.subarray(0, count));
  }
  return chunks.length === 1 ? chunks[0].slice() : buffers().concat(chunks);
}

// The file is a descriptor, which stays open, or a path.
function withFile(file, flags, mode, signal, use) {
  const steps = isDescriptor(file) ? use(toDescriptor(file)) : withOpenFile(open(file, flags, mode), use);
  throwIfAborted(signal);
  return steps;
}

function* readFile(file, options = undefined) {
  const { encoding, flag, signal } = toOptions(options);
  const bytes = yield* withFile(file, flag, undefined, signal, fd => readToEnd(fd, signal));
  return encoding && encoding !== "buffer" ? decode(bytes, encoding) : buffers().toBuffer(bytes);
}

function* writeAll(fd, bytes, signal) {
  throwIfAborted(signal);
  for (let written = 0; written < bytes.byteLength;) {
    const call = transfer("write", fd, bytes, written, signal ? written + ABORTABLE_CHUNK : bytes.byteLength);
    written += isStandard(fd) ? yield* transferPatiently(call) : yield call;
    throwIfAborted(signal);
  }
}

// What `writeFile` and `appendFile` make of their options.
function toWriteOptions(options, defaultFlag) {
  const { encoding, flag, flush, mode, signal } = toOptions(options);
  return {
    encoding: encoding === "buffer" ? undefined : encoding,
    flag: flag || defaultFlag,
    flush: readBoolean({ flush: flush ?? false }, "flush"),
    mode,
    signal,
  };
}

function* writeWhole(file, data, { encoding, flag, flush, mode, signal }) {
  const bytes = toBytes(checkData(data, "data"), encoding);
  yield* withFile(file, flag, mode, signal, function* (fd) {
    yield* writeAll(fd, bytes, signal);
    if (flush) yield fsync(fd);
  });
}

const writeFile = (file, data, options = undefined) => writeWhole(file, data, toWriteOptions(options, "w"));
const appendFile = (file, data, options = undefined) => writeWhole(file, data, toWriteOptions(options, "a"));

module.exports = {
  appendFile,
  checkData,
  read,
  readFile,
  readv,
  toWriteOptions,
  withReadBuffer,
  write,
  writeAll,
  writeFile,
  writev,
  writeWhole,
};
