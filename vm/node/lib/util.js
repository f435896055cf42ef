const { checkType, coded, invalidValue } = require("internal/errors");
const { customInspect, customPromisify, defineLazily, once } = require("internal/objects");

const { format } = binding;

function inspect(value, options, depth, colors) {
  if (typeof options !== "object") options = { ...(depth !== undefined && { depth }), colors };
  return binding.inspect(value, { ...defaultOptions, ...options });
}

const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const colors = {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  gray: [90, 39],
  grey: [90, 39],
  bgGray: [100, 49],
};
HUES.forEach((hue, index) => {
  const background = `bg${hue[0].toUpperCase()}${hue.slice(1)}`;
  Object.assign(colors, {
    [hue]: [30 + index, 39],
    [`${hue}Bright`]: [90 + index, 39],
    [background]: [40 + index, 49],
    [`${background}Bright`]: [100 + index, 49],
  });
});
const styles = {
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
};
const defaultOptions = {
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
};
Object.assign(inspect, { colors, custom: customInspect, styles });
// From when a script could change them, `console` too reads them.
Object.defineProperty(inspect, "defaultOptions", {
  get() {
    binding.setInspectDefaults(defaultOptions);
    return defaultOptions;
  },
  set: options => void Object.assign(inspect.defaultOptions, options),
});

function styleText(names, text, { validateStream = true, stream = process.stdout } = {}) {
  const styled = [names].flat().reduceRight(
    (inner, name) => {
      if (!Object.hasOwn(colors, name)) throw invalidValue("format", name, "must be one of util.inspect.colors");
      return `\x1b[${colors[name][0]}m${inner}\x1b[${colors[name][1]}m`;
    },
    checkType(text, "text", "string"),
  );
  const mayHaveColors = stream.isTTY || process.env.FORCE_COLOR !== undefined;
  return !validateStream || (mayHaveColors && require("tty").WriteStream.prototype.getColorDepth() > 1) ? styled : text;
}

function promisify(original) {
  if (checkType(original, "original", "function")[customPromisify]) return original[customPromisify];
  if (original === setTimeout || original === setImmediate) return require("timers/promises")[original.name];
  function promised(...values) {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.defineProperty(promised, customPromisify, { value: promised, configurable: true });
  return Object.defineProperty(promised, "name", { value: original.name });
}
promisify.custom = customPromisify;

function callbackify(original) {
  checkType(original, "original", "function");
  const falsy = reason =>
    coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason });
  return function (...values) {
    const callback = checkType(values.pop(), "callback", "function").bind(this);
    original.apply(this, values).then(
      value => process.nextTick(callback, null, value),
      reason => process.nextTick(callback, reason || falsy(reason)),
    );
  };
}

function deprecate(original, message, code) {
  const warn = once(() => process.emitWarning(message, "DeprecationWarning", code));
  function deprecated(...values) {
    warn();
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

function debuglog(section) {
  const name = section.toUpperCase();
  const matches = pattern => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern);
  const enabled = (process.env.NODE_DEBUG ?? "").toUpperCase().split(/[, ]/).some(matches);
  const log = (...values) => {
    if (enabled) console.error(`${name} ${process.pid}: ${format(...values)}`);
  };
  return Object.assign(log, { enabled });
}

function inherits(constructor, parent) {
  checkType(parent?.prototype, "superCtor.prototype", "object");
  Object.defineProperty(constructor, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]/g;

module.exports = defineLazily(
  {
    callbackify,
    debuglog,
    deprecate,
    format,
    inherits,
    inspect,
    promisify,
    styleText,
    aborted: async signal => void (signal.aborted || (await require("events").once(signal, "abort"))),
    debug: debuglog,
    formatWithOptions: binding.formatWithOptions,
    getSystemErrorName: binding.errorName,
    stripVTControlCharacters: text => checkType(text, "str", "string").replace(ESCAPE_SEQUENCE, ""),
    toUSVString: text => `${text}`.toWellFormed(),

    // Node 20 still has these, and old packages use them.
    _extend: (target, source) => Object.assign(target, source),
    isArray: Array.isArray,
    isBoolean: value => typeof value === "boolean",
    isBuffer: value => Buffer.isBuffer(value),
    isDate: value => binding.classOf(value) === "Date",
    isError: value => value instanceof Error,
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
    parseArgs: () => require("internal/parse_args").parseArgs,
    TextDecoder: () => require("internal/text_coding").TextDecoder,
    TextEncoder: () => require("internal/text_coding").TextEncoder,
    types: () => require("util/types"),
  },
);
