// A console that writes to the streams that it is given.
const { checkInteger, checkOneOf, checkType, coded } = require("internal/errors");
const { named } = require("internal/objects");

const MAX_GROUP_INDENTATION = 1000;
const functions = Symbol("functions"); // Those of C++, with this console's state.
const NAMES = Object.keys(binding.createConsole());

function checkStream(stream, name) {
  if (typeof stream?.write === "function") return stream;
  throw coded(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", `Console expects a writable stream instance for ${name}`);
}

const hasColors = stream => Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? Infinity) > 2;

// Its methods are bound, so that they work apart from it, and are those of a subclass if there is one.
function Console(options, ...rest) {
  if (!(this instanceof Console)) return new Console(options, ...rest);
  if (!options || typeof options.write === "function")
    options = { stdout: options, stderr: rest[0], ignoreErrors: rest[1] };
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = "auto",
    groupIndentation = 2,
    inspectOptions,
  } = options;
  checkStream(stdout, "stdout");
  checkStream(stderr, "stderr");
  checkOneOf(colorMode, "colorMode", ["auto", true, false]);
  checkInteger(groupIndentation, "groupIndentation", 0, MAX_GROUP_INDENTATION);
  if (inspectOptions !== undefined) checkType(inspectOptions, "options.inspectOptions", "object");
  if (inspectOptions?.colors !== undefined && options.colorMode !== undefined) {
    const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }

  const optionsFor = stream => ({
    ...inspectOptions,
    colors: inspectOptions?.colors ?? (colorMode === "auto" ? hasColors(stream) : colorMode),
  });
  const hidden = value => ({ value, writable: true, configurable: true });
  Object.defineProperties(this, {
    _stdout: hidden(stdout),
    _stderr: hidden(stderr),
    [functions]: hidden(binding.createConsole(this, optionsFor, groupIndentation, ignoreErrors)),
  });
  for (const name of NAMES) this[name] = named(name, this[name].bind(this));
}

for (const name of NAMES) {
  Object.assign(Console.prototype, {
    [name](...values) {
      (this[functions] ?? console)[name](...values);
    },
  });
}

// The global console counts as an instance.
Object.defineProperty(Console, Symbol.hasInstance, {
  value(object) {
    return (this === Console && object === console) || Function.prototype[Symbol.hasInstance].call(this, object);
  },
});

module.exports = { Console };
