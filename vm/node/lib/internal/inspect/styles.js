// `util.inspect.colors` and `util.inspect.styles`. Until this is loaded, C++ uses its own copy of the defaults.

// The codes that turn each on and off.
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
};
const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const background = name => `bg${name[0].toUpperCase()}${name.slice(1)}`;
const bright = hue => (hue === "black" ? "gray" : `${hue}Bright`);

HUES.forEach((hue, index) => (colors[hue] = [30 + index, 39]));
HUES.forEach((hue, index) => (colors[background(hue)] = [40 + index, 49]));
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
HUES.forEach((hue, index) => (colors[bright(hue)] = [90 + index, 39]));
HUES.forEach((hue, index) => (colors[background(bright(hue))] = [100 + index, 49]));

const ALIASES = {
  grey: "gray",
  blackBright: "gray",
  bgGrey: "bgGray",
  bgBlackBright: "bgGray",
  faint: "dim",
  crossedout: "strikethrough",
  strikeThrough: "strikethrough",
  crossedOut: "strikethrough",
  conceal: "hidden",
  swapColors: "inverse",
  swapcolors: "inverse",
  doubleUnderline: "doubleunderline",
};
for (const [alias, name] of Object.entries(ALIASES)) {
  Object.defineProperty(colors, alias, {
    get: () => colors[name],
    set(codes) {
      colors[name] = codes;
    },
    configurable: true,
  });
}

const styles = {
  __proto__: null,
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

// A program may replace either table.
const tables = { colors, styles };

function stylize(text, style) {
  const codes = tables.colors[tables.styles[style]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

module.exports = { stylize, tables };
