// https://url.spec.whatwg.org/#host-parsing. Each function gives null for what is invalid. A name is mapped only by
// NFKC and lower case, without the rest of IDNA's tables.
const { encodeControls, percentDecode } = require("internal/url/percent");

// RFC 3492
function toPunycode(label) {
  const BASE = 36,
    MIN = 1,
    MAX = 26,
    SKEW = 38,
    DAMP = 700;
  const digit = value => "abcdefghijklmnopqrstuvwxyz0123456789"[value];
  const points = Array.from(label, character => character.codePointAt(0));
  const plain = label.replace(/[^\0-\x7f]/g, "");
  let text = plain && `${plain}-`,
    previous = 128,
    delta = 0,
    bias = 72,
    done = plain.length;

  function emitDelta() {
    let rest = delta;
    for (let weight = BASE, limit; rest >= (limit = Math.min(Math.max(weight - bias, MIN), MAX)); weight += BASE) {
      text += digit(limit + ((rest - limit) % (BASE - limit)));
      rest = Math.floor((rest - limit) / (BASE - limit));
    }
    text += digit(rest);
    delta = Math.floor(delta / (done === plain.length ? DAMP : 2));
    delta += Math.floor(delta / ++done);
    for (bias = 0; delta > ((BASE - MIN) * MAX) / 2; bias += BASE) delta = Math.floor(delta / (BASE - MIN));
    bias += Math.floor((BASE * delta) / (delta + SKEW));
    delta = 0;
  }

  for (const next of [...new Set(points)].filter(point => point >= 128).sort((left, right) => left - right)) {
    delta += (next - previous) * (done + 1);
    for (const point of points) {
      if (point < next) delta++;
      if (point === next) emitDelta();
    }
    delta++;
    previous = next + 1;
  }
  return `xn--${text}`;
}

function parseIPv4(labels) {
  const numbers = labels.map(label =>
    /^0x[\da-f]*$/.test(label)
      ? parseInt(`0${label.slice(2)}`, 16)
      : /^0[0-7]*$/.test(label)
        ? parseInt(label, 8)
        : /^[1-9]\d*$/.test(label)
          ? Number(label)
          : NaN,
  );
  const last = numbers.pop();
  if (numbers.length > 3 || !numbers.every(number => number < 256) || !(last < 256 ** (4 - numbers.length)))
    return null;
  return [0, 1, 2, 3].map(index => numbers[index] ?? (last >>> (8 * (3 - index))) & 0xff).join(".");
}

function parseIPv6(text) {
  const asPieces = (...bytes) =>
    `:${((bytes[1] << 8) | bytes[2]).toString(16)}:${((bytes[3] << 8) | bytes[4]).toString(16)}`;
  const halves = text
    .replace(/:(\d+)\.(\d+)\.(\d+)\.(\d+)$/, asPieces)
    .split("::")
    .map(half => (half ? half.split(":") : []));
  const missing = 8 - halves.flat().length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return null;
  const pieces = [...halves[0], ...Array(missing).fill("0"), ...(halves[1] ?? [])];
  if (!pieces.every(piece => /^[\da-f]{1,4}$/i.test(piece))) return null;
  const full = pieces.map(piece => parseInt(piece, 16).toString(16)).join(":");
  const [zeros] = (full.match(/\b0(?::0)+\b/g) ?? []).sort((left, right) => right.length - left.length);
  return `[${zeros ? full.replace(new RegExp(`:?\\b${zeros}\\b:?`), "::") : full}]`;
}

exports.parseHost = (text, isSpecial) => {
  if (text.startsWith("[")) return text.endsWith("]") ? parseIPv6(text.slice(1, -1)) : null;
  if (!isSpecial) return /[\0\t\n\r #/:<>?@[\\\]^|]/.test(text) ? null : encodeControls(text);
  const name = percentDecode(text).normalize("NFKC").toLowerCase().replaceAll("\u3002", ".");
  if (name === "" || /[\0- #%/:<>?@[\\\]^|\x7f\ufffd]/.test(name)) return null;
  if (/(^|\.)(\d+|0x[\da-f]*)\.?$/.test(name)) return parseIPv4(name.replace(/\.$/, "").split("."));
  return name
    .split(".")
    .map(label => (/[^\0-\x7f]/.test(label) ? toPunycode(label) : label))
    .join(".");
};
