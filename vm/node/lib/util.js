// Node's `util`. Its larger parts are in lib/internal/util, and are compiled on first use.
const {
  checkOneOf,
  checkGivenSignal,
  checkType,
  coded,
  invalidType,
  outOfRange,
  withMissing,
} = require("internal/errors");
const { inspect } = require("internal/inspect/inspect");
const { customPromisify, defineLazily, once } = require("internal/objects");

const { format } = binding;

function formatWithOptions(options, ...values) {
  if (typeof options !== "object" || options === null) throw invalidType("inspectOptions", "of type object", options);
  return binding.formatWithOptions(options, ...values);
}

function wantsColors(stream) {
  const { getColorDepth } = require("tty").WriteStream.prototype;
  if (process.env.FORCE_COLOR !== undefined) return getColorDepth() > 2;
  return Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? Infinity) > 2;
}

function styleText(format, text, { validateStream = true, stream = process.stdout } = {}) {
  checkType(text, "text", "string");
  checkType(validateStream, "options.validateStream", "boolean");
  if (validateStream && !require("internal/stream/status").isStream(stream)) {
    throw invalidType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  }
  const styled = [format].flat().reduceRight((inner, name) => {
    const known = typeof name === "string" && inspect.colors[name];
    const [on, off] = known || checkOneOf(name, "format", Object.keys(inspect.colors));
    return `\x1b[${on}m${inner}\x1b[${off}m`;
  }, text);
  return !validateStream || wantsColors(stream) ? styled : text;
}

// A control sequence, a command that a terminator ends, or a short escape.
// eslint-disable-next-line no-control-regex
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*[0-~]/g;

const markPromisified = action => Object.defineProperty(action, customPromisify, { value: action, configurable: true });

function promisify(original) {
  const custom = checkType(original, "original", "function")[customPromisify];
  if (custom) return markPromisified(checkType(custom, "util.promisify.custom", "function"));
  if (original === setTimeout || original === setImmediate) return require("timers/promises")[original.name];
  function promised(...values) {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promised), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = customPromisify;

function reportRejection(callback, reason) {
  callback(reason || coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason }));
}

function callbackify(original) {
  checkType(original, "original", "function");
  function callbackified(...values) {
    const callback = checkType(values.pop(), "last argument", "function").bind(this);
    Reflect.apply(original, this, values).then(
      value => process.nextTick(callback, null, value),
      reason => process.nextTick(reportRejection, callback, reason),
    );
  }
  const descriptors = Object.getOwnPropertyDescriptors(original);
  if (typeof descriptors.length?.value === "number") descriptors.length.value++;
  if (typeof descriptors.name?.value === "string") descriptors.name.value += "Callbackified";
  return Object.defineProperties(callbackified, descriptors);
}

const warnedCodes = new Set();

function deprecate(original, message, code) {
  if (code !== undefined) checkType(code, "code", "string");
  const warn = once(() => {
    if (code !== undefined && warnedCodes.has(code)) return;
    warnedCodes.add(code);
    process.emitWarning(message, { type: "DeprecationWarning", code, ctor: deprecated });
  });
  function deprecated(...values) {
    if (!process.noDeprecation) warn();
    return new.target ? Reflect.construct(original, values, new.target) : Reflect.apply(original, this, values);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  Object.defineProperty(deprecated, "length", { value: original.length });
  return Object.setPrototypeOf(deprecated, original);
}

// NODE_DEBUG lists sections, with "*" for any text.
function isDebugged(section) {
  const toPattern = name =>
    name
      .trim()
      .split("*")
      .map(part => part.replace(/\W/g, "\\$&"))
      .join(".*");
  const names = process.env.NODE_DEBUG?.split(",") ?? [];
  return names.some(name => new RegExp(`^${toPattern(name)}$`, "i").test(section));
}

function debuglog(section, callback) {
  const enabled = isDebugged(section);
  function print(...values) {
    if (!enabled) return;
    const colors = wantsColors(process.stderr);
    const heading = `${section.toUpperCase()} ${inspect(process.pid, { colors })}`;
    process.stderr.write(`${heading}: ${formatWithOptions({ colors }, ...values)}\n`);
  }
  const announce = once(() => typeof callback === "function" && callback(Object.assign(print, { enabled })));
  function log(...values) {
    announce();
    print(...values);
  }
  return Object.assign(log, { enabled });
}

function inherits(constructor, parent) {
  if (constructor === undefined || constructor === null) throw invalidType("ctor", "of type function", constructor);
  if (parent === undefined || parent === null) throw invalidType("superCtor", "of type function", parent);
  if (parent.prototype === undefined) throw invalidType("superCtor.prototype", "of type object", undefined);
  Object.defineProperty(constructor, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

// The promise stays pending if the resource is collected first.
async function aborted(signal, resource) {
  checkGivenSignal(signal, "signal");
  if (Object(resource) !== resource) throw invalidType("resource", "of type object", resource);
  if (signal.aborted) return;
  const reference = new WeakRef(resource);
  await new Promise(resolve => require("events").addAbortListener(signal, () => reference.deref() && resolve()));
}

function checkErrno(errno) {
  if (checkType(errno, "err", "number") >= 0 || !Number.isSafeInteger(errno)) {
    throw outOfRange("err", "a negative integer", errno);
  }
  return errno;
}

function getSystemErrorMap() {
  const LOWEST_ERRNO = -4095;
  const errors = new Map();
  for (let errno = -1; errno >= LOWEST_ERRNO; errno--) {
    const name = binding.errorName(errno);
    if (!name.startsWith("Unknown")) errors.set(errno, [name, binding.errorText(errno)]);
  }
  return errors;
}

module.exports = defineLazily(
  {
    aborted,
    callbackify,
    debug: debuglog,
    debuglog,
    deprecate,
    format,
    formatWithOptions,
    getSystemErrorMap,
    getSystemErrorName: errno => binding.errorName(checkErrno(errno)),
    inherits,
    inspect,
    promisify,
    stripVTControlCharacters: text => checkType(text, "str", "string").replace(ESCAPE_SEQUENCE, ""),
    styleText,
    toUSVString: text => `${text}`.toWellFormed(),
    ...withMissing("util", "transferableAbortController transferableAbortSignal"),

    // Node 20 still has these, and old packages use them.
    _extend: (target, source) => Object.assign(target, typeof source === "object" ? source : null),
    isArray: Array.isArray,
    isBoolean: value => typeof value === "boolean",
    isBuffer: value => Buffer.isBuffer(value),
    isDate: value => binding.classOf(value) === "Date",
    isError: value => value instanceof Error || binding.classOf(value) === "Error",
    isFunction: value => typeof value === "function",
    isNull: value => value === null,
    isNullOrUndefined: value => value === null || value === undefined,
    isNumber: value => typeof value === "number",
    isObject: value => typeof value === "object" && value !== null,
    isPrimitive: value => Object(value) !== value,
    isRegExp: value => binding.classOf(value) === "RegExp",
    isString: value => typeof value === "string",
    isSymbol: value => typeof value === "symbol",
    isUndefined: value => value === undefined,
  },
  {
    isDeepStrictEqual: () => require("internal/deep_equal").isDeepStrictEqual,
    MIMEParams: () => require("internal/util/mime").MIMEParams,
    MIMEType: () => require("internal/util/mime").MIMEType,
    parseArgs: () => require("internal/util/parse_args").parseArgs,
    parseEnv: () => require("internal/util/parse_env").parseEnv,
    TextDecoder: () => TextDecoder,
    TextEncoder: () => TextEncoder,
    types: () => require("util/types"),
  },
);
