// The face of `util.inspect`, whose work is done in C++.
const { checkType } = require("internal/errors");
const { customInspect } = require("internal/objects");

const defaultOptions = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

// The old form is (value, showHidden, depth, colors).
function inspect(value, options, ...rest) {
  if (rest.length === 0 && typeof options !== "boolean") return binding.inspect(value, options);
  const [depth = defaultOptions.depth, colors] = rest;
  const given = typeof options === "boolean" ? { showHidden: options } : options;
  return binding.inspect(value, { depth, colors, ...given });
}

inspect.custom = customInspect;
for (const name of ["colors", "styles"]) {
  Object.defineProperty(inspect, name, {
    get: () => require("internal/inspect/styles").tables[name],
    set(table) {
      require("internal/inspect/styles").tables[name] = table;
    },
    enumerable: true,
    configurable: true,
  });
}
// From when a script could change them, C++ reads them.
Object.defineProperty(inspect, "defaultOptions", {
  get() {
    binding.setInspectDefaults(defaultOptions);
    return defaultOptions;
  },
  set(options) {
    Object.assign(inspect.defaultOptions, checkType(options, "options", "object"));
  },
});

const leavePlain = text => text;

// C++ comes here for an object that shows itself.
function showCustom(object, method, depth, given, colors) {
  if (method === inspect) return object;
  const stylize = colors ? require("internal/inspect/styles").stylize : (given?.stylize ?? leavePlain);
  const options = { ...defaultOptions, ...given, colors, stylize };
  return Reflect.apply(method, object, [options.depth === null ? null : depth, options, inspect]);
}

module.exports = { inspect, showCustom };
