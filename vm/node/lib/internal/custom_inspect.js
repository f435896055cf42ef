// The binding's `inspect` comes here for an object that shows itself.
const { inspect, styleText } = require("util");

exports.showCustom = (object, method, depth, given) => {
  const stylize = (text, style) =>
    options.colors && inspect.styles[style] ? styleText(inspect.styles[style], text, { validateStream: false }) : text;
  const options = { ...inspect.defaultOptions, ...given, stylize };
  return method.call(object, depth, options, inspect);
};
