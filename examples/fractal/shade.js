// Turns an area of the plane into one character, from many points that C has followed.
const path = require("path");

const SHADES = " .:-=+*#%@", LIMIT = 60, SAMPLES = 80;

exports.using = file => {
  const { escape } = require(path.resolve(file));
  return function shade(left, top, width, height) {
    let sum = 0;
    for (let i = 0; i < SAMPLES * SAMPLES; i++) {
      const steps = escape(left + (width * (i % SAMPLES)) / SAMPLES, top + (height * i) / SAMPLES ** 2, LIMIT);
      sum += Math.log(steps) / Math.log(LIMIT);
    }
    return SHADES[Math.floor((sum / SAMPLES ** 2) ** 2 * (SHADES.length - 0.5))];
  };
};
