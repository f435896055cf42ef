// RFC 3492, with the names of its constants.
const BASE = 36,
  TMIN = 1,
  TMAX = 26,
  SKEW = 38,
  DAMP = 700,
  INITIAL_BIAS = 72,
  INITIAL_N = 128;
const DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
const PREFIX = "xn--";

const ucs2 = {
  decode: text => Array.from(text, character => character.codePointAt(0)),
  encode: points => points.map(point => String.fromCodePoint(point)).join(""),
};

const threshold = (weight, bias) => Math.min(Math.max(weight - bias, TMIN), TMAX);

function adapt(delta, count, isFirst) {
  delta = Math.floor(delta / (isFirst ? DAMP : 2));
  delta += Math.floor(delta / count);
  let bias = 0;
  for (; delta > ((BASE - TMIN) * TMAX) / 2; bias += BASE) delta = Math.floor(delta / (BASE - TMIN));
  return bias + Math.floor((BASE * delta) / (delta + SKEW));
}

function encodeNumber(rest, bias) {
  let text = "";
  for (let weight = BASE, limit; rest >= (limit = threshold(weight, bias)); weight += BASE) {
    text += DIGITS[limit + ((rest - limit) % (BASE - limit))];
    rest = Math.floor((rest - limit) / (BASE - limit));
  }
  return text + DIGITS[rest];
}

function encode(label) {
  const points = ucs2.decode(label);
  const plain = label.replace(/[^\0-\x7f]/g, "");
  let text = plain && `${plain}-`,
    previous = INITIAL_N,
    delta = 0,
    bias = INITIAL_BIAS,
    done = plain.length;
  for (const next of [...new Set(points)].filter(point => point >= INITIAL_N).sort((left, right) => left - right)) {
    delta += (next - previous) * (done + 1);
    for (const point of points) {
      if (point < next) delta++;
      if (point !== next) continue;
      text += encodeNumber(delta, bias);
      bias = adapt(delta, done + 1, done++ === plain.length);
      delta = 0;
    }
    delta++;
    previous = next + 1;
  }
  return text;
}

function decode(text) {
  const plainLength = Math.max(text.lastIndexOf("-"), 0);
  const points = ucs2.decode(text.slice(0, plainLength));
  let point = INITIAL_N,
    bias = INITIAL_BIAS,
    place = 0;
  for (let index = plainLength && plainLength + 1; index < text.length;) {
    let delta = 0;
    for (let weight = BASE, scale = 1; ; weight += BASE) {
      const digit = index < text.length ? DIGITS.indexOf(text[index++].toLowerCase()) : -1;
      if (digit < 0) throw new RangeError("Invalid input");
      delta += digit * scale;
      if (digit < threshold(weight, bias)) break;
      scale *= BASE - threshold(weight, bias);
    }
    bias = adapt(delta, points.length + 1, place === 0);
    point += Math.floor((place + delta) / (points.length + 1));
    place = (place + delta) % (points.length + 1);
    points.splice(place++, 0, point);
  }
  return ucs2.encode(points);
}

// Converts a domain label by label. Of an email address, only the part after the `@` is converted.
function convertLabels(name, convert) {
  const start = name.indexOf("@") + 1;
  const labels = name.slice(start).split(/[.\u3002\uff0e\uff61]/);
  return name.slice(0, start) + labels.map(convert).join(".");
}

module.exports = {
  version: "2.1.0",
  ucs2,
  decode,
  encode,
  toASCII: name => convertLabels(name, label => (/[^\0-\x7f]/.test(label) ? PREFIX + encode(label) : label)),
  toUnicode: name =>
    convertLabels(name, label => (label.startsWith(PREFIX) ? decode(label.slice(PREFIX.length).toLowerCase()) : label)),
};
